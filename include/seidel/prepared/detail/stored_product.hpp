// y = alpha A x + beta y, for a stored matrix and the caller's vectors.
#pragma once

#include <seidel/prepared/detail/permute.hpp>
#include <seidel/prepared/detail/stage_runner.hpp>
#include <seidel/sparse/detail/product_arguments.hpp>

namespace seidel::detail {

template <class Stored, class Value>
struct StoreProduct {
  using Scalar = typename Stored::scalar_type;

  const typename Stored::ordinal_type* order;  // null if positions are rows
  DiagonalBlocks<Scalar> diagonal;
  PermutedVector<Value> x;
  UpdateY<Scalar> update;
  // Only for whole rows:
  SliceOffsets<Stored::Pattern::height> slices;
  const std::uint8_t* sources;
  int node_size;
  bool only_stores;  // or adds, for whole rows

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index p, Value product) const {
    if (diagonal.values != nullptr) {
      product += diagonal.times(p, x);
    } else if (!is_finite(product) && is_empty(p / node_size)) {
      product = Value{};
    }
    update(order == nullptr ? p : static_cast<Index>(order[p]), product);
  }

  KOKKOS_FUNCTION bool is_plain() const { return std::is_same_v<Value, Scalar> && only_stores; }

  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void store_plainly(Index first, const Value* sums) const {
    Value total = sums[0];
    for (int r = 1; r < count; ++r) total += sums[r];
    auto* const y = reinterpret_cast<Value*>(update.y.data);
    const bool adds = update.beta != Scalar(0);
    if (!is_finite(total)) {
      for (int r = 0; r < count; ++r) (*this)(first + r, sums[r]);
    } else if (order == nullptr) {
      for (int r = 0; r < count; ++r) y[first + r] = adds ? y[first + r] + sums[r] : sums[r];
    } else {
      for (int r = 0; r < count; ++r) y[order[first + r]] = adds ? y[order[first + r]] + sums[r] : sums[r];
    }
  }

  /// A whole row's padding reads one of its own columns. An empty row has none, and must not catch another's
  /// NaN.
  KOKKOS_FUNCTION bool is_empty(Index node) const { return sources[slices.row_begin(node)] == no_source; }
};

template <class Scalar, class Ordinal, class Value>
struct AddLongRow {
  const LongRow* rows;
  const Ordinal* order;
  PermutedVector<Value> pieces;
  UpdateY<Scalar> update;

  KOKKOS_FUNCTION void operator()(Index i) const {
    Value sum{};
    for (Index k = rows[i].pieces_begin[upper]; k < rows[i].pieces_end[upper]; ++k) sum += pieces(k);
    update(static_cast<Index>(order[rows[i].position]), sum);
  }
};

template <class Scalar, class Ordinal, class Value>
struct LoadColumn {
  const Ordinal* position;
  Index positions;
  ReadX<Scalar> input;
  PermutedVector<Value> x;

  KOKKOS_FUNCTION void operator()(Index column) const {
    x(column < positions ? static_cast<Index>(position[column]) : column) = input.template at<Value>(column);
  }
};

/// Whether a product can read the caller's x where it lies.
template <class SomeLayout, class Scalar>
bool reads_in_place(const SomeLayout& layout, const ReadX<Scalar>& input) {
  return layout.format.is_whole() && input.x.count == 1 && (input.x.row_stride == 1 || input.x.rows <= 1) &&
         !(is_complex<Scalar> && input.conjugates);
}

/// `copy` has the layout's slots, and is used unless x is read in place. `pieces` has a value for each piece
/// of a long row.
template <class Stored, class Scalar, class Value>
void multiply_stored(const StageRunner<Stored>& runner, const ProductArguments<Scalar>& given,
                     const PermutedVector<Value>& copy, const PermutedVector<Value>& pieces) {
  using Ordinal = typename Stored::ordinal_type;
  static const std::string label = "seidel::PreparedMatrix::multiply", load = "seidel::PreparedMatrix::load";
  const auto& layout = runner.layout;
  PermutedVector<Value> x = copy;
  if (reads_in_place(layout, given.input)) {
    // Nothing writes to the slots of whole rows.
    if constexpr (std::is_same_v<Value, Scalar>) x.slots = const_cast<Scalar*>(given.input.x.data);
  } else if (!layout.format.is_whole() && layout.num_rows == layout.num_cols && !given.input.conjugates) {
    gather(runner.space, layout, x, given.input.x);
  } else {
    for_each(
        runner.space, load, layout.num_cols,
        LoadColumn<Scalar, Ordinal, Value>{layout.position.data(), length(layout.position), given.input, x});
  }
  const bool is_whole = layout.format.is_whole();
  runner.run_unordered(
      label, 0, layout.num_rows,
      is_whole ? Multiplicands<Value>::only(upper, x) : Multiplicands<Value>::both(x),
      StoreProduct<Stored, Value>{
          layout.keeps_numbering ? nullptr : layout.order.data(), runner.matrix.diagonal_blocks(), x,
          given.output, layout.triangle[upper], layout.triangle[upper].sources.data(),
          static_cast<int>(layout.format.node_size), is_whole && given.output.only_stores_or_adds()});
  if (!is_whole || layout.long_rows_on_host.empty()) return;
  const auto long_rows = runner.matrix.long_rows();
  sum_pieces(runner.space, "seidel::LongRows::multiply", layout.long_rows, {0, layout.long_rows.pieces()},
             LongEntryTimesX<Scalar, Ordinal, PermutedVector<Value>>{long_rows.columns, long_rows.values, x},
             pieces);
  UpdateY<Scalar> add = given.output;
  add.beta = 1;
  for_each(runner.space, "seidel::LongRows::add", length(layout.long_rows.rows),
           AddLongRow<Scalar, Ordinal, Value>{long_rows.rows, layout.order.data(), pieces, add});
}

}  // namespace seidel::detail
