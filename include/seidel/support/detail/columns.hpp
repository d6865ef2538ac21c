// A caller's vector or multivector with its View type erased, so that one kernel serves every layout.
#pragma once

#include <cstdint>
#include <numeric>
#include <seidel/support/detail/integers.hpp>
#include <seidel/support/detail/kokkos_bridge.hpp>
#include <seidel/support/error.hpp>

namespace seidel::detail {

template <class Scalar>
struct Columns {
  Scalar* data = nullptr;
  Index rows = 0;
  Index count = 0;
  Index row_stride = 0;
  Index column_stride = 0;

  KOKKOS_FUNCTION Scalar& operator()(Index row, Index column = 0) const {
    return data[row * row_stride + column * column_stride];
  }

  Columns<const Scalar> as_input() const { return {data, rows, count, row_stride, column_stride}; }

  /// At most `width` columns, starting at `first`.
  Columns batch(Index first, Index width) const {
    return {data + first * column_stride, rows, smaller(width, count - first), row_stride, column_stride};
  }
};

/// `Scalar` is const for an input.
template <class Scalar, class Space, class View>
Columns<Scalar> columns_of(const View& view) {
  static_assert(Kokkos::is_view<View>::value, "Seidel takes its vectors as Kokkos::Views.");
  static_assert(rank_of<View> == 1 || rank_of<View> == 2, "Seidel's vectors are Views of rank 1 or 2.");
  static_assert(std::is_same_v<typename View::non_const_value_type, std::remove_const_t<Scalar>>,
                "The vectors of a Seidel call must have the scalar type of its matrix.");
  static_assert(std::is_const_v<Scalar> || !std::is_const_v<typename View::value_type>,
                "The output vector of a Seidel call must not be a View of const.");
  static_assert(can_access<Space, typename View::memory_space>,
                "The execution space of a Seidel call must be able to access its vectors.");
  Columns<Scalar> columns{view.data(), static_cast<Index>(view.extent(0)), 1,
                          static_cast<Index>(view.stride(0))};
  if constexpr (rank_of<View> == 2) {
    columns.count = static_cast<Index>(view.extent(1));
    columns.column_stride = static_cast<Index>(view.stride(1));
  }
  return columns;
}

/// Whether two multivectors share an element. Exact for equal row strides, else it errs towards yes.
template <class A, class B>
bool overlap(const Columns<A>& a, const Columns<B>& b) {
  if (a.rows == 0 || a.count == 0 || b.rows == 0 || b.count == 0) return false;
  const auto address = [](const auto& element) { return reinterpret_cast<std::intptr_t>(&element); };
  const auto apart = [&](const auto& p, const auto& q) {
    return address(p(p.rows - 1, p.count - 1)) < address(q(0)) ||
           address(q(q.rows - 1, q.count - 1)) < address(p(0));
  };
  if (apart(a, b)) return false;
  const Index period = larger<Index>(1, std::gcd(a.row_stride, b.row_stride)) * static_cast<Index>(sizeof(A));
  for (Index i = 0; i < a.count; ++i) {
    for (Index j = 0; j < b.count; ++j) {
      if (!apart(a.batch(i, 1), b.batch(j, 1)) && (address(a(0, i)) - address(b(0, j))) % period == 0)
        return true;
    }
  }
  return false;
}

/// `dimension` is what `expected` counts in the matrix: "rows" or "columns".
template <class Scalar>
void require_rows(const char* call, const char* name, const Columns<Scalar>& vector, Index expected,
                  const char* dimension) {
  if (vector.rows != expected) {
    fail(call, name, " has ", vector.rows, " rows, but the matrix has ", expected, " ", dimension);
  }
}

/// An output must be as wide as its input, and must not overwrite it.
template <class Scalar>
void require_output_for(const char* call, const char* output_name, const Columns<Scalar>& output,
                        const char* input_name, const Columns<const Scalar>& input) {
  if (output.count != input.count) {
    fail(call, output_name, " has ", output.count, " columns, but ", input_name, " has ", input.count);
  }
  if (overlap(output, input)) {
    fail(call, output_name, " and ", input_name, " overlap in memory; pass a copy of ", input_name);
  }
}

}  // namespace seidel::detail
