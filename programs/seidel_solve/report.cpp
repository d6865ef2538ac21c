#include "report.hpp"
#include <iomanip>
#include <nlohmann/json.hpp>
#include <ostream>

void print_summary(std::ostream& out, const Report& report) {
  out << std::setprecision(3);
  out << "matrix    " << report.matrix << ": " << report.rows << " rows, " << report.nonzeros << " nonzeros, "
      << (report.is_complex ? "complex" : "real") << '\n';
  out << "rhs       " << report.rhs << '\n';
  out << "backend   " << report.backend << ", concurrency " << report.concurrency << '\n';
  if (report.hierarchy.empty()) {
    out << "smoother  " << report.method << ": " << report.colors << " colors, " << report.levels
        << " levels, " << report.long_rows << " long rows, ";
  } else {
    out << "multigrid " << report.levels << (report.levels == 1 ? " level" : " levels")
        << ", operator complexity " << seidel::detail::operator_complexity(report.hierarchy) << ", ";
  }
  out << std::fixed << static_cast<double>(report.smoother_bytes) / 1e6 << std::defaultfloat << " MB\n";
  out << "solver    " << report.solver << ": " << report.message << '\n';
  out << "residual  " << report.relative_residual << " (true, relative to b)\n";
  out << "time      " << report.setup_seconds << " s setup, " << report.solve_seconds << " s solve\n";
  if (!report.hint.empty()) out << "hint      " << report.hint << '\n';
  if (!report.hierarchy.empty()) out << '\n' << seidel::detail::table_of(report.hierarchy);
  if (!report.launches.empty()) out << "\nlaunches\n";
  for (const LaunchNote& note : report.launches) {
    out << "  " << note.kernel << ", sizes up to " << note.size << "\n    " << note.explanation << '\n';
  }
}

void print_json(std::ostream& out, const Report& report) {
  nlohmann::ordered_json json = {{"matrix", report.matrix},
                                 {"rows", report.rows},
                                 {"nonzeros", report.nonzeros},
                                 {"rhs", report.rhs},
                                 {"backend", report.backend},
                                 {"concurrency", report.concurrency},
                                 {"method", report.method},
                                 {"colors", report.colors},
                                 {"levels", report.levels},
                                 {"solver", report.solver},
                                 {"iterations", report.iterations},
                                 {"converged", report.converged},
                                 {"message", report.message},
                                 {"relative_residual", report.relative_residual},
                                 {"setup_seconds", report.setup_seconds},
                                 {"solve_seconds", report.solve_seconds}};
  if (!report.hint.empty()) json["hint"] = report.hint;
  for (const auto& level : report.hierarchy) {
    json["hierarchy"].push_back({{"rows", level.rows},
                                 {"entries", level.entries},
                                 {"smoother", level.smoother},
                                 {"reason", level.reason}});
  }
  for (const LaunchNote& note : report.launches) {
    json["launches"].push_back(
        {{"kernel", note.kernel}, {"size", note.size}, {"explanation", note.explanation}});
  }
  // A file's name need not be valid UTF-8.
  out << json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
}
