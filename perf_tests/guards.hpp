// Matrices that guard against tuning to the six workloads.
#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <seidel/io/matrix_market_reader.hpp>
#include <seidel/io/model_problems.hpp>
#include "checks.hpp"
#include "workloads.hpp"

/// Builds a square matrix row by row, each sorted.
class RowWriter {
 public:
  void add(int column, double value) { row_.emplace_back(column, value); }

  void end_row() {
    std::sort(row_.begin(), row_.end());
    for (const auto& [column, value] : row_) {
      entries_.push_back(column);
      values_.push_back(value);
    }
    row_map_.push_back(static_cast<int>(entries_.size()));
    row_.clear();
  }

  seidel::CsrMatrix<> matrix() const {
    const auto rows = static_cast<std::int64_t>(row_map_.size()) - 1;
    return seidel::csr(rows, rows, on_device(row_map_), on_device(entries_), on_device(values_));
  }

 private:
  std::vector<std::pair<int, double>> row_;
  std::vector<int> row_map_{0}, entries_;
  std::vector<double> values_;
};

/// Under a random symmetric permutation.
inline seidel::CsrMatrix<> shuffled(const seidel::CsrMatrix<>& device_A) {
  const auto A = matrix_on_host(device_A);
  std::vector<int> old_row(A.num_rows), new_row(A.num_rows);
  std::iota(old_row.begin(), old_row.end(), 0);
  std::shuffle(old_row.begin(), old_row.end(), std::mt19937(1));
  for (int row = 0; row < A.num_rows; ++row) new_row[old_row[row]] = row;
  RowWriter writer;
  for (const int row : old_row) {
    for (int k = A.row_map(row); k < A.row_map(row + 1); ++k) writer.add(new_row[A.entries(k)], A.values(k));
    writer.end_row();
  }
  return writer.matrix();
}

/// The graph Laplacian + 1e-3 I of the same pattern, with a random weight from 0.5 to 1.5 on each edge.
inline seidel::CsrMatrix<> weighted(const seidel::CsrMatrix<>& device_A) {
  const auto A = matrix_on_host(device_A);
  RowWriter writer;
  for (int row = 0; row < A.num_rows; ++row) {
    double diagonal = 1e-3;
    for (int k = A.row_map(row); k < A.row_map(row + 1); ++k) {
      const int column = A.entries(k);
      if (column == row) continue;
      const std::uint64_t bits = seidel::detail::mix(std::min(row, column), std::max(row, column));
      const double weight = 0.5 + std::ldexp(static_cast<double>(bits), -64);
      writer.add(column, -weight);
      diagonal += weight;
    }
    writer.add(row, diagonal);
    writer.end_row();
  }
  return writer.matrix();
}

inline seidel::CsrMatrix<> tridiagonal(int rows) {
  RowWriter writer;
  for (int row = 0; row < rows; ++row) {
    for (int j = std::max(row - 1, 0); j <= std::min(row + 1, rows - 1); ++j)
      writer.add(j, j == row ? 2.1 : -1);
    writer.end_row();
  }
  return writer.matrix();
}

/// The first row and column are full.
inline seidel::CsrMatrix<> arrow(int rows) {
  RowWriter writer;
  for (int row = 0; row < rows; ++row) {
    if (row > 0) writer.add(0, -1);
    writer.add(row, row == 0 ? rows : 2);
    for (int j = 1; row == 0 && j < rows; ++j) writer.add(j, -1);
    writer.end_row();
  }
  return writer.matrix();
}

inline seidel::CsrMatrix<> dense(int rows) {
  if (rows > 46340) throw seidel::Error("a dense matrix with 32-bit offsets has at most 46340 rows");
  RowWriter writer;
  for (int row = 0; row < rows; ++row) {
    for (int j = 0; j < rows; ++j) writer.add(j, j == row ? rows : -1);
    writer.end_row();
  }
  return writer.matrix();
}

/// A model problem, a file, tridiagonal:ROWS, arrow:ROWS or dense:ROWS, or any of these after shuffled: or
/// weighted:.
inline seidel::CsrMatrix<> matrix_named(const std::string& name) {
  const std::string kind = name.substr(0, name.find(':') + 1);
  const bool is_changed = kind == "shuffled:" || kind == "weighted:";
  const std::string base = is_changed ? name.substr(kind.size()) : name;
  const std::map<std::string, seidel::CsrMatrix<> (*)(int)> shapes{
      {"tridiagonal:", tridiagonal}, {"arrow:", arrow}, {"dense:", dense}};
  seidel::CsrMatrix<> A;
  if (const auto shape = shapes.find(base.substr(0, base.find(':') + 1)); shape != shapes.end()) {
    const std::string rows = base.substr(base.find(':') + 1);
    if (rows.empty() || rows.size() > 8 || rows.find_first_not_of("0123456789") != std::string::npos) {
      throw seidel::Error(name + ": the number of rows must have 1 to 8 digits");
    }
    A = shape->second(std::stoi(rows));
  } else {
    A = seidel::is_model_problem(base) ? seidel::model_problem(Space(), base)
                                       : seidel::MatrixMarketFile(base).sparse(Space());
  }
  if (A.num_rows != A.num_cols) throw seidel::Error(name + ": the matrix is not square");
  return !is_changed ? A : kind == "shuffled:" ? shuffled(A) : weighted(A);
}

inline std::vector<std::string> guard_workloads() {
  std::vector<std::string> names = standard_workloads();
  const std::string mesh = names[3];
  for (std::string& name : names) name.insert(0, "shuffled:");
  names.push_back("weighted:" + mesh);
  names.emplace_back(runs_on_host ? "tridiagonal:2000000" : "tridiagonal:10000000");
  return names;
}
