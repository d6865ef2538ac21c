// Any matrix that Seidel takes: as one of its two plain types, or as a CsrMatrix of given types.
#pragma once

#include <seidel/sparse/bsr.hpp>
#include <seidel/sparse/detail/validate.hpp>

namespace seidel::detail {

template <class Matrix, class = std::enable_if_t<is_block_matrix<Matrix>>>
bsr_t<Matrix> as_plain_matrix(const Matrix& A) {
  return as_bsr(A);
}

template <class Matrix, std::enable_if_t<!is_block_matrix<Matrix>, int> = 0>
csr_t<Matrix> as_plain_matrix(const Matrix& A) {
  return as_csr(A);
}

/// A CsrMatrix or a BsrMatrix, for the types of its arrays.
template <class Matrix>
using plain_t = decltype(as_plain_matrix(std::declval<const Matrix&>()));

template <class... Types>
Index rows_of(const CsrMatrix<Types...>& A) {
  return A.num_rows;
}
template <class... Types>
Index cols_of(const CsrMatrix<Types...>& A) {
  return A.num_cols;
}
template <class... Types>
Index rows_of(const BsrMatrix<Types...>& A) {
  return A.num_block_rows * A.block_size;
}
template <class... Types>
Index cols_of(const BsrMatrix<Types...>& A) {
  return A.num_block_cols * A.block_size;
}

/// 0 for a matrix without blocks.
template <class Matrix>
Index block_size_of([[maybe_unused]] const Matrix& A) {
  if constexpr (is_block_matrix<Matrix>) {
    return as_bsr(A).block_size;
  } else {
    return 0;
  }
}

template <class To, class From>
struct Convert {
  To to;
  From from;
  KOKKOS_FUNCTION void operator()(Index i) const { to(i) = static_cast<typename To::value_type>(from(i)); }
};

template <class T, class Memory, class Space, class View>
Array<const T, Memory> copy_as(const Space& space, const View& from) {
  const auto to = allocate<T, Memory>(space, "seidel::copy_as", length(from));
  for_each(space, "seidel::copy_as", length(from), Convert<Array<T, Memory>, View>{to, from});
  return to;
}

template <class T, class Memory, class Space, class View>
Array<const T, Memory> converted([[maybe_unused]] const Space& space, const View& from) {
  if constexpr (std::is_same_v<View, Array<const T, Memory>>) {
    return from;
  } else {
    return copy_as<T, Memory>(space, from);
  }
}

/// The pattern of a matrix, without values, for the checks that read nothing else.
template <class Bsr>
auto block_pattern(const Bsr& A) {
  using Pattern = CsrMatrix<typename Bsr::scalar_type, typename Bsr::ordinal_type, typename Bsr::offset_type,
                            typename Bsr::memory_space>;
  return Pattern{A.num_block_rows, A.num_block_cols, A.row_map, A.entries, {}};
}

template <class Bsr>
void check_block_values(const char* call, const Bsr& A) {
  const Index needed = length(A.entries) * A.block_size * A.block_size;
  if (length(A.values) != needed) {
    fail(call, "the matrix has ", length(A.values), " values, but ", length(A.entries), " blocks of size ",
         A.block_size, " need ", needed);
  }
}

/// As accept_matrix, for a call that takes blocks as they are.
template <class Space, class Matrix>
plain_t<Matrix> accept_plain(const char* call, const Matrix& matrix) {
  if constexpr (is_block_matrix<Matrix>) {
    static_assert(can_access<Space, typename bsr_t<Matrix>::memory_space>,
                  "The execution space of a Seidel call must be able to access its matrix.");
    bsr_t<Matrix> A = as_bsr(matrix);
    check_block_size(call, A.block_size, 0);
    check_shape(call, block_pattern(A));
    check_block_values(call, A);
    return A;
  } else {
    return accept_matrix<Space>(call, matrix);
  }
}

template <class Csr, class Bsr>
struct ExpandBlocks {
  using Memory = typename Csr::memory_space;

  Bsr A;
  Array<typename Csr::offset_type, Memory> row_map;
  Array<typename Csr::ordinal_type, Memory> entries;
  Array<typename Csr::scalar_type, Memory> values;  // empty for none

  KOKKOS_FUNCTION void operator()(Index row) const {
    const Index size = A.block_size;
    const Index i = row % size;
    const auto begin = static_cast<Index>(A.row_map(row / size));
    const auto end = static_cast<Index>(A.row_map(row / size + 1));
    Index k = (begin * size + i * (end - begin)) * size;
    if (row == 0) row_map(0) = 0;
    for (Index block = begin; block < end; ++block) {
      for (Index j = 0; j < size; ++j, ++k) {
        entries(k) = static_cast<typename Csr::ordinal_type>(static_cast<Index>(A.entries(block)) * size + j);
        if (length(values) > 0) values(k) = A.values((block * size + i) * size + j);
      }
    }
    row_map(row + 1) = static_cast<typename Csr::offset_type>(k);
  }
};

enum class Expand { pattern, pattern_and_values };

template <class Csr, class Space, class Bsr>
Csr expand_blocks(const char* call, const Space& space, const Bsr& A, Expand what) {
  using Scalar = typename Csr::scalar_type;
  using Ordinal = typename Csr::ordinal_type;
  using Offset = typename Csr::offset_type;
  using Memory = typename Csr::memory_space;
  const Index size = A.block_size;
  check_block_size(call, size, 0);
  check_pattern(concat(call, " (counting blocks)").c_str(), space, block_pattern(A));
  const Index entries = length(A.entries) * size * size;
  const bool has_values = what == Expand::pattern_and_values;
  if (has_values) check_block_values(call, A);
  require_fit<Ordinal>(call, A.num_block_cols * size, "columns", "Ordinal");
  require_fit<Offset>(call, entries, "entries", "Offset");

  const Index rows = A.num_block_rows * size;
  const ExpandBlocks<Csr, Bsr> expand{
      A, allocate<Offset, Memory>(space, "seidel::expand_blocks::row_map", rows == 0 ? 0 : rows + 1),
      allocate<Ordinal, Memory>(space, "seidel::expand_blocks::entries", entries),
      allocate<Scalar, Memory>(space, "seidel::expand_blocks::values", has_values ? entries : 0)};
  for_each(space, "seidel::expand_blocks", rows, expand);
  return {rows, A.num_block_cols * size, expand.row_map, expand.entries, expand.values};
}

/// Copies only the arrays that are not already as Csr holds them. The values may be missing.
template <class Csr, class Space, class Other>
Csr convert_csr([[maybe_unused]] const char* call, [[maybe_unused]] const Space& space, const Other& A) {
  if constexpr (std::is_same_v<Other, Csr>) {
    return A;
  } else {
    using Memory = typename Csr::memory_space;
    // Narrowing could turn a bad index into a good one.
    check_pattern(call, space, A);
    require_fit<typename Csr::ordinal_type>(call, A.num_cols, "columns", "Ordinal");
    require_fit<typename Csr::offset_type>(call, length(A.entries), "entries", "Offset");
    return {A.num_rows, A.num_cols, converted<typename Csr::offset_type, Memory>(space, A.row_map),
            converted<typename Csr::ordinal_type, Memory>(space, A.entries),
            converted<typename Csr::scalar_type, Memory>(space, A.values)};
  }
}

template <class Csr, class Space, class Matrix>
Csr point_matrix(const char* call, const Space& space, const Matrix& matrix) {
  static_assert(std::is_same_v<typename plain_t<Matrix>::scalar_type, typename Csr::scalar_type>,
                "A Seidel smoother or PreparedMatrix needs a matrix of its own scalar type.");
  static_assert(can_access<Space, typename plain_t<Matrix>::memory_space>,
                "The execution space of a Seidel call must be able to access its matrix.");
  if constexpr (is_block_matrix<Matrix>) {
    return expand_blocks<Csr>(call, space, as_bsr(matrix), Expand::pattern_and_values);
  } else {
    return convert_csr<Csr>(call, space, accept_matrix<Space>(call, matrix));
  }
}

}  // namespace seidel::detail
