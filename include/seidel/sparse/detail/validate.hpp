// Checks of a matrix's contents, on the device and in release builds too.
#pragma once

#include <algorithm>
#include <seidel/sparse/csr.hpp>
#include <seidel/support/detail/loops.hpp>

namespace seidel::detail {

/// Only for error messages: it copies the row map to the host.
template <class Space, class Matrix>
Index row_of_entry(const Space& space, const Matrix& A, Index k) {
  const auto row_map = to_host(space, A.row_map);
  const auto* ends = row_map.data() + 1;
  return std::upper_bound(ends, ends + A.num_rows, static_cast<typename Matrix::offset_type>(k)) - ends;
}

template <class View>
struct Decreases {
  View offsets;
  KOKKOS_FUNCTION bool operator()(Index i) const { return offsets(i + 1) < offsets(i); }
};

template <class Space, class Matrix>
void check_row_map(const char* call, const Space& space, const Matrix& A) {
  const auto row_map = A.row_map;
  const auto offset = [&](Index i) {
    return length(row_map) == 0 ? 0 : static_cast<Index>(read_element(space, row_map, i));
  };
  if (offset(0) != 0) fail(call, "row_map starts at ", offset(0), ", not at 0; Seidel's indices are 0-based");
  const Index row =
      find_first(space, "seidel::validate::row_map", A.num_rows, Decreases<decltype(A.row_map)>{row_map});
  if (row < A.num_rows) {
    fail(call, "row_map decreases at row ", row, ", from ", offset(row), " to ", offset(row + 1));
  }
  if (offset(A.num_rows) != length(A.entries)) {
    fail(call, "row_map ends at ", offset(A.num_rows), ", but the matrix has ", length(A.entries),
         " entries");
  }
}

template <class View>
struct IsOutside {
  View entries;
  Index num_cols;
  KOKKOS_FUNCTION bool operator()(Index i) const {
    const auto column = static_cast<Index>(entries(i));
    return column < 0 || column >= num_cols;
  }
};

template <class Space, class Matrix>
void check_columns(const char* call, const Space& space, const Matrix& A) {
  const auto entries = A.entries;
  const Index num_cols = A.num_cols;
  const Index k = find_first(space, "seidel::validate::columns", length(entries),
                             IsOutside<decltype(A.entries)>{entries, num_cols});
  if (k < length(entries)) {
    fail(call, "row ", row_of_entry(space, A, k), " has column ", read_element(space, entries, k),
         ", outside the matrix's ", num_cols, " columns; Seidel's indices are 0-based");
  }
}

template <class View>
struct IsNotFinite {
  View values;
  KOKKOS_FUNCTION bool operator()(Index i) const { return !is_finite(values(i)); }
};

/// The first index of a NaN or an infinity, or the length.
template <class Space, class View>
Index first_non_finite(const Space& space, const View& values) {
  return find_first(space, "seidel::validate::values", length(values), IsNotFinite<View>{values});
}

/// For a matrix that is known to have such a value.
template <class Space, class Matrix>
[[noreturn]] void refuse_non_finite(const char* call, const Space& space, const Matrix& A) {
  const Index k = first_non_finite(space, A.values);
  fail(call, "row ", row_of_entry(space, A, k), ", column ", read_element(space, A.entries, k),
       " (counting from 0) holds ", read_element(space, A.values, k), "; every value must be finite");
}

/// Which values are rounded to float.
enum class Rounded { off_diagonal, all };

template <class Matrix>
struct OverflowsSingle {
  Matrix A;
  Rounded rounded;
  real_t<typename Matrix::scalar_type> most = std::numeric_limits<float>::max();

  KOKKOS_FUNCTION bool operator()(Index k) const {
    return magnitude(A.values(k)) > most && (rounded == Rounded::all || !is_on_diagonal(A, k));
  }
};

/// Whether rounding would lose more of a row than the precision does.
template <class Matrix>
struct UnderflowsSingle {
  Matrix A;
  Rounded rounded;
  real_t<typename Matrix::scalar_type> least = std::numeric_limits<float>::min();

  KOKKOS_FUNCTION bool operator()(Index row) const {
    bool loses = false;
    for (auto k = A.row_map(row); k < A.row_map(row + 1); ++k) {
      if (magnitude(A.values(k)) >= least) return false;
      if (magnitude(A.values(k)) > 0 && (rounded == Rounded::all || static_cast<Index>(A.entries(k)) != row))
        loses = true;
    }
    return loses;
  }
};

template <class Space, class Matrix>
void check_single_range(const char* call, const Space& space, const Matrix& A, Rounded rounded) {
  const Index k =
      find_first(space, "seidel::validate::overflow", length(A.values), OverflowsSingle<Matrix>{A, rounded});
  const Index row = k < length(A.values) ? row_of_entry(space, A, k)
                                         : find_first(space, "seidel::validate::underflow", A.num_rows,
                                                      UnderflowsSingle<Matrix>{A, rounded});
  if (row < A.num_rows) {
    fail(call, "the values of row ", row,
         " (counting from 0) lie outside the range of a float; scale the matrix, or keep the full precision");
  }
}

template <class Space, class Matrix>
void check_pattern(const char* call, const Space& space, const Matrix& A) {
  check_shape(call, A);
  check_row_map(call, space, A);
  check_columns(call, space, A);
}

}  // namespace seidel::detail
