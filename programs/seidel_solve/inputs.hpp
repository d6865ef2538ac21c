#pragma once

#include <cmath>
#include <filesystem>
#include <optional>
#include <seidel/io/matrix_market_reader.hpp>
#include <seidel/io/model_problems.hpp>
#include <seidel/reduce/vectors.hpp>
#include "arguments.hpp"
#include "bare_numbers.hpp"
#include "unpack.hpp"

struct VectorFile : seidel::MatrixMarketFile {
  std::string heading;  // as in MarketText
};

/// The files that the arguments name. They are read first, since they decide the scalar type.
struct Inputs {
  std::optional<seidel::MatrixMarketFile> matrix;  // empty for a model problem
  std::optional<VectorFile> rhs;
  std::optional<VectorFile> x0;
  std::optional<VectorFile> null_vectors;  // empty for the constant one
  std::optional<VectorFile> near_null_vectors;
  std::optional<VectorFile> coordinates;

  explicit Inputs(const Arguments& arguments) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(arguments.matrix, ignored) ||
        !seidel::is_model_problem(arguments.matrix)) {
      auto [name, text] = unpack(arguments.matrix, "", seidel::detail::require_banner);
      matrix.emplace(name, std::move(text));
    }
    if (!arguments.rhs.empty()) rhs = open_vectors(arguments.rhs, "_b");
    if (!arguments.x0.empty()) x0 = open_vectors(arguments.x0, "_x");
    if (!arguments.null_vectors.empty() && arguments.null_vectors != "constant")
      null_vectors = open_vectors(arguments.null_vectors, "_nullspace");
    if (!arguments.near_null_vectors.empty() && arguments.near_null_vectors != "constant")
      near_null_vectors = open_vectors(arguments.near_null_vectors, "_nullspace");
    if (!arguments.coordinates.empty()) coordinates = open_vectors(arguments.coordinates, "_coord");
  }

  bool is_complex() const {
    const auto is = [](const auto& file) { return file && file->is_complex(); };
    return is(matrix) || is(rhs) || is(x0) || is(null_vectors) || is(near_null_vectors);
  }

 private:
  static VectorFile open_vectors(const std::string& path, const std::string& suffix) {
    const auto require_text = [](const std::string& name, std::string beginning) {
      seidel::detail::narrow_if_utf16(beginning);
      seidel::detail::scan_text(name, beginning);
    };
    auto [name, text] = unpack(path, suffix, require_text);
    MarketText market = as_matrix_market(name, std::move(text));
    return {{name, std::move(market.text)}, market.heading};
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

/// A single row serves as a column.
template <class Scalar, class Space>
auto read_columns(const Space& space, const VectorFile& file, const std::string& path, std::int64_t rows,
                  std::int64_t most_columns = 1024) {
  const bool is_row = file.num_rows() == 1 && file.num_cols() == rows;
  if (!is_row && (file.num_rows() != rows || file.num_cols() < 1 || file.num_cols() > most_columns)) {
    throw seidel::Error(
        path + ": it is " + shape(file.num_rows(), file.num_cols()) + ", but the matrix needs " +
        (most_columns == 1 ? shape(rows, 1) : std::to_string(rows) + " rows, with a column for each vector") +
        (file.heading.empty() ? "" : "; " + file.heading + " is not a number, and was taken for a heading"));
  }
  const auto read = file.dense<Scalar>(space);
  std::decay_t<decltype(read)> columns(path, rows, is_row ? 1 : file.num_cols());
  Kokkos::deep_copy(columns, decltype(columns)(read.data(), columns.extent(0), columns.extent(1)));
  for (const double largest : seidel::norm_inf(space, columns)) {
    if (!std::isfinite(largest)) throw seidel::Error(path + ": it holds a NaN or an infinity");
  }
  return columns;
}

template <class Scalar, class Space>
Kokkos::View<Scalar*, typename Space::memory_space> read_vector(const Space& space, const VectorFile& file,
                                                                const std::string& path, std::int64_t rows) {
  return Kokkos::subview(read_columns<Scalar>(space, file, path, rows, 1), Kokkos::ALL, 0);
}
