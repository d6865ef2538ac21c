#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <seidel/multigrid/detail/level_table.hpp>
#include <string>
#include <vector>

struct LaunchNote {
  std::string kernel;
  std::int64_t size;
  std::string explanation;
};

struct Report {
  std::string matrix;
  std::int64_t rows = 0;
  std::int64_t nonzeros = 0;
  bool is_complex = false;
  std::string rhs;
  std::string backend;
  int concurrency = 1;
  std::string method;
  std::int64_t colors = 0;
  std::int64_t levels = 0;
  std::int64_t long_rows = 0;
  std::size_t smoother_bytes = 0;
  std::vector<seidel::detail::LevelPlan> hierarchy;  // of multigrid
  std::string solver;
  std::string message;
  std::string warning;  // for stderr
  std::string hint;
  int iterations = 0;
  bool converged = false;
  bool succeeded = false;  // converged, or swept to a finite x if that was all that was asked
  double relative_residual = 0;
  double setup_seconds = 0;
  double solve_seconds = 0;
  std::vector<LaunchNote> launches;
};

void print_summary(std::ostream& out, const Report& report);
void print_json(std::ostream& out, const Report& report);
