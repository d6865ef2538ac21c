// What every method holds: the split matrix, and the order that it reports.
//
// A method derives from Method, and adds a constructor (call, space, A, options) that reads no
// values, set_values(call, space, A, inverses, workspace), which changes nothing if it throws, num_vectors(),
// and sweep(space, call, workspace). Engine calls these, and those of Method's members that the method hides.
#pragma once

#include <seidel/smoother/detail/triangles.hpp>
#include <seidel/smoother/detail/workspace.hpp>
#include <seidel/sparse/row_kernels.hpp>
#include <seidel/sparse/validate.hpp>

namespace seidel::detail {

template <class Split>
struct Method {
  using Scalar = typename Split::scalar_type;
  using Ordinal = typename Split::ordinal_type;
  using Space = typename Split::execution_space;
  using Memory = typename Split::memory_space;
  using Inverses = std::optional<Array<const Scalar, Memory>>;
  using NarrowWork = WorkVectors<Pack<Scalar, 1>, Memory>;

  Split split;
  std::vector<LongRow> long_rows;  // the host's copy
  Array<const Ordinal, Memory> order;
  std::vector<Index> color_offsets;
  Index depth = 0;      // the steps of a half sweep that must follow one another
  Index mailboxes = 0;  // the length of one more work vector, for wavefronts

  template <class Options>
  static Options options_for(const char* /*call*/, const Options& options, Index /*matrix_block_size*/) {
    return options;
  }

  void check_sweep(const char* /*call*/, Direction /*direction*/, const Scalar& /*omega*/) const {}
  bool is_symmetric() const { return true; }
  std::optional<Triangles<Split>> triangles(const Scalar& /*omega*/, const NarrowWork& /*work*/) const {
    return std::nullopt;
  }
  std::size_t scratch_values() const { return FoldFor<Space>::lanes; }  // the most that a team asks for
  std::size_t bytes() const {
    return split.bytes() + (order.data() == split.order.data() ? 0 : bytes_of(order));
  }

  /// Readies the long rows among the positions [begin, end) for a product with x.
  template <class X>
  void multiply_long_rows(const Space& space, Side side, Index begin, Index end, const X& x) const {
    multiply_pieces(space, split.long_rows, pieces_between(long_rows, side, begin, end), x);
  }
};

template <class Matrix, class Options>
SplitFormat format_for(const char* call, const Matrix& A, const Options& options) {
  if (options.long_row_threshold < 0) {
    fail(call, "long_row_threshold is ", options.long_row_threshold, "; use 0 to have it chosen");
  }
  return {options.long_row_threshold > 0 ? options.long_row_threshold
                                         : automatic_long_row_threshold(A.num_rows, length(A.entries)),
          options.precision == Precision::single};
}

template <class Split, class Value, class Update>
struct RowProducts {
  static constexpr bool is_lean = sizeof(Value) <= 8;
  typename Split::Triangle triangle[2];
  Array<Value, typename Split::memory_space> x[2];
  Update update;

  template <int count>
  KOKKOS_FUNCTION void run(Index first) const {
    Value sums[count] = {};
    SEIDEL_UNROLL(2)
    for (int side = lower; side <= upper; ++side) {
      if (x[side].data() != nullptr) triangle[side].template multiply<count, 0>(first, x[side], sums);
    }
    for (int r = 0; r < count; ++r) update(first + r, sums[r]);
  }
};

/// The vectors that L and U multiply. An empty one leaves its triangle out.
template <class Vector>
struct Multiplicands {
  Vector by_side[2];

  static Multiplicands only(Side side, const Vector& x) {
    Multiplicands factors;
    factors.by_side[side] = x;
    return factors;
  }
};

/// Calls update(p, sum) with the product of each row at the positions [begin, end).
template <class Space, class Split, class Vector, class Update>
void multiply_rows(const Space& space, const std::string& label, const Method<Split>& method, Index begin,
                   Index end, const Multiplicands<Vector>& x, const Update& update) {
  for (const Side side : {lower, upper}) {
    if (x.by_side[side].data() != nullptr)
      method.multiply_long_rows(space, side, begin, end, x.by_side[side]);
  }
  const auto& triangle = method.split.triangle;
  launch_rows(space, label, begin, end,
              RowProducts<Split, typename Vector::value_type, Update>{
                  {triangle[lower], triangle[upper]}, {x.by_side[lower], x.by_side[upper]}, update});
}

}  // namespace seidel::detail
