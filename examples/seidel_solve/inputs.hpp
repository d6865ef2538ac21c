#pragma once

#include <cmath>
#include <filesystem>
#include <optional>
#include <seidel/io/matrix_market_reader.hpp>
#include <seidel/io/model_problems.hpp>
#include <seidel/reduce/vectors.hpp>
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

inline std::string shape(std::int64_t rows, std::int64_t columns) {
  return std::to_string(rows) + " by " + std::to_string(columns);
}

template <class Matrix>
void require_square(const std::string& path, const Matrix& A) {
  if (A.num_rows == A.num_cols) return;
  throw seidel::Error(path + ": the matrix is " + shape(A.num_rows, A.num_cols) +
                      "; a solver needs a square one");
}

template <class Scalar, class Space>
auto read_vector(const Space& space, const seidel::MatrixMarketFile& file, const std::string& path,
                 std::int64_t rows) {
  if (file.num_rows() != rows || file.num_cols() != 1) {
    throw seidel::Error(path + ": it is " + shape(file.num_rows(), file.num_cols()) +
                        ", but the matrix needs " + shape(rows, 1));
  }
  Kokkos::View<Scalar*, typename Space::memory_space> vector(path, rows);
  Kokkos::deep_copy(vector, Kokkos::subview(file.dense<Scalar>(space), Kokkos::ALL, 0));
  if (!std::isfinite(seidel::norm_inf(space, vector)))
    throw seidel::Error(path + ": it holds a NaN or an infinity");
  return vector;
}
