#pragma once

#include <cstdint>
#include <limits>
#include <seidel/support/detail/arrays.hpp>
#include <seidel/support/detail/detect.hpp>
#include <seidel/support/detail/scalar.hpp>
#include <seidel/support/error.hpp>
#include <string>
#include <type_traits>
#include <utility>

namespace seidel {

/// A matrix in compressed row storage. It shares its Views. Columns may be unsorted; duplicates add up.
template <class Scalar = double, class Ordinal = int, class Offset = int,
          class Memory = Kokkos::DefaultExecutionSpace::memory_space>
struct CsrMatrix {
  static_assert(detail::is_supported_scalar<Scalar>,
                "A Seidel matrix holds float, double, or a Kokkos::complex of either.");
  static_assert(std::is_integral_v<Ordinal> && std::is_integral_v<Offset>,
                "A Seidel matrix has integers in its row map and entries.");

  using scalar_type = Scalar;
  using ordinal_type = Ordinal;
  using offset_type = Offset;
  using memory_space = Memory;

  std::int64_t num_rows = 0;
  std::int64_t num_cols = 0;
  Kokkos::View<const Offset*, Memory> row_map;
  Kokkos::View<const Ordinal*, Memory> entries;
  Kokkos::View<const Scalar*, Memory> values;
};

namespace detail {

/// For entry k, without knowing its row.
template <class Matrix>
KOKKOS_FUNCTION bool is_on_diagonal(const Matrix& A, Index k) {
  const auto column = static_cast<Index>(A.entries(k));
  return column < A.num_rows && k >= static_cast<Index>(A.row_map(column)) &&
         k < static_cast<Index>(A.row_map(column + 1));
}

template <class Matrix>
void check_shape(const char* call, const Matrix& A) {
  if (A.num_rows < 0 || A.num_cols < 0) {
    fail(call, "the matrix is ", A.num_rows, " by ", A.num_cols, "; sizes must not be negative");
  }
  if (length(A.row_map) != A.num_rows + 1 && !(A.num_rows == 0 && length(A.row_map) == 0)) {
    fail(call, "row_map has ", length(A.row_map), " entries, but ", A.num_rows, " rows need ",
         A.num_rows + 1);
  }
}

/// The checks that read no device memory.
template <class Matrix>
void check_sizes(const char* call, const Matrix& A) {
  check_shape(call, A);
  if (length(A.entries) != length(A.values)) {
    fail(call, "the matrix has ", length(A.entries), " column indices, but ", length(A.values), " values");
  }
}

/// `type` names the template parameter that the user would have to widen.
template <class Integer>
void require_fit(const std::string& where, Index count, const char* what, const char* type) {
  if (static_cast<std::uint64_t>(count) > static_cast<std::uint64_t>(std::numeric_limits<Integer>::max())) {
    fail(where, count, " ", what, " are too many for a ", 8 * sizeof(Integer), "-bit ", type,
         "; use a wider one");
  }
}

template <class T, class Memory, class View>
Array<const T, Memory> contiguous([[maybe_unused]] const char* call, [[maybe_unused]] const char* name,
                                  const View& view) {
  static_assert(rank_of<View> == 1 && std::is_same_v<typename View::memory_space, Memory>,
                "seidel::csr and seidel::bsr take three Views of rank 1 in one memory space.");
  if constexpr (std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>) {
    if (view.stride(0) != 1) {
      fail(call, name, " has stride ", view.stride(0), "; copy it into a contiguous View");
    }
  }
  return view;
}

}  // namespace detail

/// Wraps three contiguous Views without copying them.
template <class RowMap, class Entries, class Values>
auto csr(std::int64_t num_rows, std::int64_t num_cols, const RowMap& row_map, const Entries& entries,
         const Values& values) {
  using Scalar = typename Values::non_const_value_type;
  using Ordinal = typename Entries::non_const_value_type;
  using Offset = typename RowMap::non_const_value_type;
  using Memory = typename Values::memory_space;
  CsrMatrix<Scalar, Ordinal, Offset, Memory> A{
      num_rows, num_cols, detail::contiguous<Offset, Memory>("seidel::csr", "row_map", row_map),
      detail::contiguous<Ordinal, Memory>("seidel::csr", "entries", entries),
      detail::contiguous<Scalar, Memory>("seidel::csr", "values", values)};
  detail::check_sizes("seidel::csr", A);
  return A;
}

namespace detail {

template <class Matrix>
using BlockDimCall = decltype(std::declval<const Matrix&>().blockDim());

template <class Scalar, class Ordinal, class Offset, class Memory>
CsrMatrix<Scalar, Ordinal, Offset, Memory> as_csr(const CsrMatrix<Scalar, Ordinal, Offset, Memory>& A) {
  return A;
}

/// A KokkosSparse::CrsMatrix, known by its members so that Seidel need not include Kokkos Kernels.
template <class Matrix, class = decltype(std::declval<const Matrix&>().graph.row_map)>
auto as_csr(const Matrix& A) {
  static_assert(!is_valid<BlockDimCall, Matrix>, "This Seidel call takes no BsrMatrix; pass a CrsMatrix.");
  return csr(A.numRows(), A.numCols(), A.graph.row_map, A.graph.entries, A.values);
}

template <class Matrix>
using csr_t = decltype(as_csr(std::declval<const Matrix&>()));

/// What every public call does first with its matrix.
template <class Space, class Matrix>
csr_t<Matrix> accept_matrix(const char* call, const Matrix& matrix) {
  static_assert(can_access<Space, typename csr_t<Matrix>::memory_space>,
                "The execution space of a Seidel call must be able to access its matrix.");
  csr_t<Matrix> A = as_csr(matrix);
  check_sizes(call, A);
  return A;
}

}  // namespace detail
}  // namespace seidel
