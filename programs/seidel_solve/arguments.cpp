#include "arguments.hpp"
#include <unistd.h>
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iomanip>
#include <seidel/io/detail/files.hpp>
#include <seidel/smoother/detail/method_list.hpp>
#include <sstream>

namespace {

/// CLI11 would read nothing as 0, and 010 as 8.
std::string as_decimal(std::string text) {
  if (text.empty()) throw CLI::ValidationError("the number is empty");
  const std::size_t at = text[0] == '+' || text[0] == '-' ? 1 : 0;
  while (text[at] == '0' && text[at + 1] >= '0' && text[at + 1] <= '9') text.erase(at, 1);
  return text;
}

void declare_options(CLI::App& app, Arguments& to, Executable executable) {
  app.add_option("MATRIX", to.matrix,
                 "A Matrix Market file, plain or packed, or a model problem: hpcg:M, poisson:M, blocks:M, "
                 "mesh:M, circuit:M or coarse")
      ->required();
  const auto choice = [&](const char* name, std::string& value, const std::vector<std::string>& choices,
                          const char* help) {
    app.add_option(name, value, help)->check(CLI::IsMember(choices))->capture_default_str();
  };
  const auto file = [&](const char* name, std::string& value, const char* help) {
    app.add_option(name, value, help)->type_name("FILE")->check([](const std::string& path) {
      return path.empty() ? "the file name is empty" : "";
    });
  };
  const auto number = [&](const char* name, auto& value, const char* help) {
    app.add_option(name, value, help)->transform(as_decimal)->capture_default_str();
  };
  choice("--solver", to.solver, {"auto", "cg", "gmres", "none"},
         "auto: CG where it applies, else GMRES; none: only sweep");
  std::vector<std::string> methods = seidel::detail::method_keys();
  if (executable == Executable::solve) methods.emplace_back("multigrid");
  choice("--method", to.method, methods, "The preconditioner");
  app.add_option("--set", to.settings,
                 "Any other option of the method, such as degree=3 or diagonal=l1; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  choice("--direction", to.direction, {"forward", "backward", "symmetric"}, "Of each sweep");
  number("--sweeps", to.sweeps, "Sweeps in one application of the smoother");
  number("--omega", to.omega, "The relaxation factor");
  choice("--zero-diagonal", to.zero_diagonal, {"error", "skip", "floor"},
         "For rows whose diagonal is zero or missing");
  file("--rhs", to.rhs,
       "The right-hand side, as Matrix Market or bare numbers (default: A times a vector of ones)");
  file("--x0", to.x0, "The initial guess (default: 0)");
  number("--tolerance", to.tolerance, "For the true residual, relative to the right-hand side");
  number("--max-iterations", to.max_iterations, "For the solver");
  file("--write-x", to.write_x, "Write the solution as a Matrix Market array");
  if (executable == Executable::solve_mpi) {
    choice("--preconditioner", to.preconditioner, {"seidel", "ifpack2"}, "Whose smoother Belos uses");
  } else {
    file("--null-vectors", to.null_vectors, "Those of a singular matrix, as columns; or the word constant");
    file("--near-null-vectors", to.near_null_vectors,
         "For multigrid: vectors that the matrix maps to almost zero, as columns (default: constants)");
    file("--coordinates", to.coordinates, "For multigrid on elasticity: a row of 2 or 3 for each node");
    file("--write-order", to.write_order, "Write the rows in the forward sweep's order, 1-based");
    file("--write-graph", to.write_graph, "Write the dataflow graph of CG's iteration, for Graphviz");
    app.add_flag("--explain", to.explain, "Show each kernel's launch and the reason for it");
  }
  app.add_flag("--json", to.json, "Print the summary as JSON");
  app.footer(
      "Options that start with --kokkos- go to Kokkos.\n"
      "Exit status: 0 done, 1 not converged, 2 bad input or usage.");
}

void require(bool holds, const char* message) {
  if (!holds) throw seidel::Error(message);
}

bool same_file(const std::string& a, const std::string& b) {
  if (a.empty() || b.empty() || a == "/dev/stdout") return false;
  std::error_code error;
  const auto resolved = [&](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
  };
  return resolved(a) == resolved(b) && !error;
}

void require_writable(const std::string& path) {
  namespace fs = std::filesystem;
  const auto refuse_if = [&](bool holds, const std::string& cause) {
    if (holds) throw seidel::Error(path + ": cannot write it: " + cause);
  };
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  refuse_if(!fs::status_known(status), error.message());
  refuse_if(fs::is_directory(status), "it is a folder");
  const auto target = seidel::detail::file_to_replace(path);
  if (!target) return;
  const fs::path folder = target->has_parent_path() ? target->parent_path() : ".";
  refuse_if(!fs::is_directory(folder, error), "there is no folder " + folder.string());
  refuse_if(access(folder.c_str(), W_OK) != 0, folder.string() + " is read-only");
}

void check(const CLI::App& app, const Arguments& given) {
  require(std::isfinite(given.omega) && given.omega > 0, "--omega must be positive and finite");
  require(std::isfinite(given.tolerance) && given.tolerance >= 0,
          "--tolerance must be finite and not negative");
  require(given.max_iterations >= 0, "--max-iterations must not be negative");
  require(given.sweeps >= 0, "--sweeps must not be negative");
  require(given.sweeps > 0 || given.solver == "none", "a solver needs --sweeps of at least 1");
  require(given.solver != "none" || app.count("--max-iterations") == 0,
          "--solver none has no iterations to limit; use --sweeps");
  require(given.solver != "cg" || given.direction == "symmetric",
          "CG needs --direction symmetric; use --solver gmres for a one-way sweep");
  require(given.solver != "cg" || given.omega < 2, "CG needs --omega below 2");
  require(given.solver != "none" || given.null_vectors.empty(),
          "--solver none has no use for --null-vectors");
  const std::vector<std::string> inputs{given.matrix, given.rhs, given.null_vectors, given.near_null_vectors,
                                        given.coordinates};
  const auto is_among = [](const std::string& output, const std::vector<std::string>& others) {
    return std::any_of(others.begin(), others.end(),
                       [&](const std::string& other) { return same_file(output, other); });
  };
  require(!is_among(given.write_x, inputs),
          "--write-x would overwrite the matrix, the right-hand side, the null vectors or the coordinates");
  require(!is_among(given.write_order, inputs) && !is_among(given.write_order, {given.x0, given.write_x}),
          "--write-order would overwrite another of the files");
  require(!is_among(given.write_graph, inputs) &&
              !is_among(given.write_graph, {given.x0, given.write_x, given.write_order}),
          "--write-graph would overwrite another of the files");
}

void check_multigrid(const CLI::App& app, const Arguments& given) {
  if (!given.uses_multigrid()) {
    return require(given.near_null_vectors.empty() && given.coordinates.empty(),
                   "--near-null-vectors and --coordinates need --method multigrid");
  }
  require(given.near_null_vectors.empty() || given.coordinates.empty(),
          "--coordinates makes the near-null vectors, so leave out --near-null-vectors");
  require(given.solver != "none", "--method multigrid is a preconditioner, and needs a solver");
  for (const char* flag : {"--direction", "--sweeps", "--omega", "--zero-diagonal", "--write-order"}) {
    if (app.count(flag) > 0)
      throw seidel::Error(std::string("--method multigrid chooses each level's smoother, and takes no ") +
                          flag);
  }
}

/// Defaults are left out, since not every method has every key.
std::map<std::string, std::string> smoother_parameters(const Arguments& given) {
  std::string text;
  for (const std::string& setting : given.settings) text += setting + ' ';
  std::map<std::string, std::string> parameters = seidel::Parameters(text).map();
  for (const char* key : {"method", "direction", "sweeps", "omega", "zero_diagonal"}) {
    if (parameters.count(key) > 0)
      throw seidel::Error(std::string("--set: ") + key + " has a flag of its own");
  }
  if (given.uses_multigrid()) return parameters;
  std::ostringstream omega;
  omega << std::setprecision(17) << given.omega;
  parameters.insert({{"method", given.method},
                     {"direction", given.direction},
                     {"sweeps", std::to_string(given.sweeps)},
                     {"omega", omega.str()}});
  if (given.zero_diagonal != "error") parameters["zero_diagonal"] = given.zero_diagonal;
  return parameters;
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv, Executable executable,
                                         std::ostream& help) {
  Arguments arguments;
  std::vector<std::string> reversed;  // as CLI11 wants them
  for (int i = 1; i < argc; ++i) {
    const std::string word = argv[i];
    if (word.rfind("--kokkos-", 0) == 0) {
      arguments.for_kokkos.push_back(word);
    } else {
      reversed.insert(reversed.begin(), word);
    }
  }

  CLI::App app("Solves A x = b with one of Seidel's preconditioners, or only sweeps.",
               executable == Executable::solve ? "seidel_solve" : "seidel_solve_mpi");
  declare_options(app, arguments, executable);
  try {
    app.parse(reversed);
  } catch (const CLI::CallForHelp&) {
    help << app.help();
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw seidel::Error(std::string(error.what()) + "; see --help");
  }
  check(app, arguments);
  check_multigrid(app, arguments);
  arguments.smoother = smoother_parameters(arguments);
  arguments.chose_smoother = arguments.smoother != smoother_parameters(Arguments());
  return arguments;
}

void require_writable_outputs(const Arguments& given) {
  for (const std::string& output : {given.write_x, given.write_order, given.write_graph}) {
    if (!output.empty()) require_writable(output);
  }
}
