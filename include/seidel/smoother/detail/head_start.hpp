// The part of a sweep that can be done while its ghosts are on their way.
//
// No row can be updated before them without changing the order. But the first half's product with the
// triangle ahead reads only the old x, and that is one of a symmetric sweep's three triangles.
#pragma once

#include <seidel/smoother/detail/halves.hpp>

namespace seidel::detail {

/// A long row's pieces count, since they may hold ghosts.
template <class Split>
struct ReadsGhosts {
  typename Split::Triangle triangle;
  Index num_rows, zero_slot;

  KOKKOS_FUNCTION Index operator()(Index p) const {
    for (Index k = triangle.row_begin(p); k < triangle.row_end(p); k += Split::height) {
      const auto slot = static_cast<Index>(triangle.columns(k));
      if (slot >= num_rows && slot != zero_slot) return 1;
    }
    return 0;
  }
};

/// The positions of the rows that read a ghost.
template <class Space, class Split, class Ordinal = typename Split::ordinal_type,
          class Memory = typename Split::memory_space>
Array<Ordinal, Memory> find_boundary(const Space& space, const Split& split) {
  static const std::string label = "seidel::GaussSeidel::boundary";
  if (split.num_cols == split.num_rows) return {};
  const auto before = allocate<Ordinal, Memory>(space, label, split.num_rows + 1);
  const Index count = scan_counts(
      space, label, before, ReadsGhosts<Split>{split.triangle[upper], split.num_rows, split.zero_slot()});
  auto boundary = allocate<Ordinal, Memory>(space, label, count);
  for_each(
      space, label, split.num_rows, KOKKOS_LAMBDA(Index p) {
        if (before(p + 1) != before(p)) boundary(before(p)) = static_cast<Ordinal>(p);
      });
  return boundary;
}

template <class Positions, class Rows>
struct RowsAt {
  Positions positions;
  Rows rows;
  KOKKOS_FUNCTION void operator()(Index i) const { rows.template run<1>(static_cast<Index>(positions(i))); }
};

/// Loads the ghosts, and leaves b minus the product ahead in `kept`. Every row takes that product before the
/// wait, and the boundary takes it again afterwards.
template <class Space, class Split, class Positions, class Vector, class Scalar>
void take_head_start(const Space& space, const Method<Split>& method, const Positions& boundary,
                     const Vector& x, const Vector& kept, const SweepCall<Scalar>& call) {
  using Value = typename Vector::value_type;
  using Rows = RowProducts<Split, Value, KeepRest<Split, Value>>;
  static const std::string labels[] = {"seidel::GaussSeidel::head_start", "seidel::GaussSeidel::boundary"};
  const Split& A = method.split;
  const Side ahead = call.is_forward(0) ? upper : lower;
  const KeepRest<Split, Value> keep{A.order, kept, call.b};
  multiply_rows(space, labels[0], method, 0, length(method.order), Multiplicands<Vector>::only(ahead, x),
                keep);
  load_ghosts(space, A, x, call);
  if (ahead == lower) return;
  method.multiply_long_rows(space, upper, 0, A.num_rows, x);
  for_each(space, labels[1], length(boundary),
           RowsAt<Positions, Rows>{boundary, {{{}, A.triangle[upper]}, {{}, x}, keep}});
}

}  // namespace seidel::detail
