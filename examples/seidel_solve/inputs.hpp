#pragma once

#include <filesystem>
#include <optional>
#include <seidel/io/matrix_market_reader.hpp>
#include <seidel/io/model_problems.hpp>
#include "arguments.hpp"

/// The files that the arguments name. They are read first, since they decide the scalar type.
struct Inputs {
  std::optional<seidel::MatrixMarketFile> matrix;  // empty for a model problem
  std::optional<seidel::MatrixMarketFile> rhs;
  std::optional<seidel::MatrixMarketFile> x0;

  explicit Inputs(const Arguments& arguments) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(arguments.matrix, ignored) ||
        !seidel::is_model_problem(arguments.matrix)) {
      matrix.emplace(arguments.matrix);
    }
    if (!arguments.rhs.empty()) rhs.emplace(arguments.rhs);
    if (!arguments.x0.empty()) x0.emplace(arguments.x0);
  }

  bool is_complex() const {
    return (matrix && matrix->is_complex()) || (rhs && rhs->is_complex()) || (x0 && x0->is_complex());
  }
};
