#pragma once

#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <vector>

// Apart from Kokkos, so that the parser compiles on its own.
struct Arguments {
  std::string matrix;
  std::string solver = "auto";
  std::string preconditioner = "seidel";
  std::string method = "auto";
  std::string direction = "symmetric";
  int sweeps = 1;
  double omega = 1;
  std::string zero_diagonal = "error";
  std::string rhs;
  std::string x0;
  std::string null_vectors;
  std::string near_null_vectors;
  std::string coordinates;
  double tolerance = 1e-8;
  int max_iterations = 10000;
  std::string write_x;
  std::string write_order;
  std::string write_graph;
  bool explain = false;
  bool json = false;
  std::vector<std::string> settings;
  std::vector<std::string> for_kokkos;
  std::map<std::string, std::string> smoother;  // the keys that all of these come to
  bool chose_smoother = false;                  // or any of its options

  bool uses_multigrid() const { return method == "multigrid"; }
};

enum class Executable { solve, solve_mpi };

/// Empty once it has printed the help. Throws on bad usage.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv, Executable executable,
                                         std::ostream& help);

/// A mistyped name should not cost a whole solve.
void require_writable_outputs(const Arguments& given);
