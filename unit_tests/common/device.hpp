// Moving the reference types to the default execution space and back.
#pragma once

#include <Kokkos_Core.hpp>
#include <limits>
#include <seidel/launch/detail/backend.hpp>
#include <seidel/sparse/csr.hpp>
#include <type_traits>
#include "reference.hpp"

namespace test {

using Space = Kokkos::DefaultExecutionSpace;
template <class T>
using Vector = Kokkos::View<T*, Space::memory_space>;

inline constexpr bool on_host = std::is_same_v<Space::memory_space, Kokkos::HostSpace>;
/// False on a CPU that stands in for a GPU.
inline constexpr bool sweeps_tiles = seidel::detail::Backend<Space>::sweeps_tiles;

inline const double nan = std::numeric_limits<double>::quiet_NaN();
inline const double infinity = std::numeric_limits<double>::infinity();

template <class Scalar>
inline constexpr bool is_complex = !std::is_arithmetic_v<Scalar>;

template <class Scalar>
inline constexpr double tolerance_for = sizeof(Scalar) == (is_complex<Scalar> ? 8 : 4) ? 1e-4 : 1e-13;

template <class Scalar>
Scalar narrow(Number number) {
  if constexpr (is_complex<Scalar>) {
    return Scalar(number.real(), number.imag());
  } else {
    return static_cast<Scalar>(number.real());
  }
}

template <class Scalar>
Number widen(const Scalar& scalar) {
  if constexpr (is_complex<Scalar>) {
    return {scalar.real(), scalar.imag()};
  } else {
    return static_cast<double>(scalar);
  }
}

template <class T>
Vector<T> upload(const std::vector<T>& host) {
  Vector<T> vector("test::vector", host.size());
  Kokkos::deep_copy(vector, Kokkos::View<const T*, Kokkos::HostSpace>(host.data(), host.size()));
  return vector;
}

template <class View>
auto download(const View& view) {
  using T = typename View::non_const_value_type;
  std::vector<T> host(view.extent(0));
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(host.data(), host.size()), view);
  return host;
}

template <class Scalar = double>
Vector<Scalar> to_vector(const Numbers& numbers) {
  std::vector<Scalar> host;
  host.reserve(numbers.size());
  for (const Number number : numbers) host.push_back(narrow<Scalar>(number));
  return upload(host);
}

template <class View>
Numbers to_numbers(const View& view) {
  Numbers numbers;
  for (const auto& scalar : download(view)) numbers.push_back(widen(scalar));
  return numbers;
}

template <class Scalar = double, class Ordinal = int, class Offset = int>
auto to_csr(const Matrix& A) {
  std::vector<Offset> row_map{0};
  std::vector<Ordinal> entries;
  std::vector<Scalar> values;
  for (const Matrix::Row& row : A.rows) {
    for (const auto& [column, value] : row) {
      entries.push_back(column);
      values.push_back(narrow<Scalar>(value));
    }
    row_map.push_back(static_cast<Offset>(entries.size()));
  }
  return seidel::csr(A.num_rows(), A.num_cols, upload(row_map), upload(entries), upload(values));
}

/// Rows (-1, 4, -1), without the cost of a Matrix.
inline seidel::CsrMatrix<> large_tridiagonal(int n) {
  std::vector<int> row_map{0}, entries;
  std::vector<double> values;
  for (int i = 0; i < n; ++i) {
    for (int j = std::max(i - 1, 0); j <= std::min(i + 1, n - 1); ++j) {
      entries.push_back(j);
      values.push_back(i == j ? 4 : -1);
    }
    row_map.push_back(static_cast<int>(entries.size()));
  }
  return seidel::csr(n, n, upload(row_map), upload(entries), upload(values));
}

template <class Csr>
Matrix to_matrix(const Csr& csr) {
  const auto row_map = download(csr.row_map);
  const auto entries = download(csr.entries);
  const Numbers values = to_numbers(csr.values);
  Matrix A{static_cast<int>(csr.num_cols), std::vector<Matrix::Row>(csr.num_rows)};
  for (int i = 0; i < A.num_rows(); ++i) {
    for (auto k = row_map[i]; k < row_map[i + 1]; ++k) A.rows[i].emplace_back(entries[k], values[k]);
  }
  return A;
}

/// Column j of a multivector.
template <class View>
Numbers get_column(const View& view, int j) {
  const Vector<typename View::non_const_value_type> column("test::column", view.extent(0));
  Kokkos::deep_copy(column, Kokkos::subview(view, Kokkos::ALL, j));
  return to_numbers(column);
}

template <class View>
void set_column(const View& view, int j, const Numbers& numbers) {
  Kokkos::deep_copy(Kokkos::subview(view, Kokkos::ALL, j), to_vector<typename View::value_type>(numbers));
}

}  // namespace test
