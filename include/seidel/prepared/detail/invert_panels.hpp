// The inverses of the panels' own triangles.
//
// Let N be such a triangle, W the inverse diagonal, and y the values that the panel's rows would get without
// N. They really get x = y - W N x, so their products N x are G y, with G = N (I + W N)^-1. This stores G.
#pragma once

#include <seidel/launch/detail/scratch.hpp>
#include <seidel/prepared/detail/stored_matrix.hpp>

namespace seidel::detail {

/// Writes one row of N, on one side, as a column of a dense array.
template <class Stored>
struct SpreadPanelRow {
  using Scalar = typename Stored::scalar_type;

  typename Stored::Triangle triangle[2];
  LongRowEntries<Scalar, typename Stored::ordinal_type> long_rows;
  Index num_long_rows;
  PanelInverses<Scalar> transposed;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const PanelRow own = transposed.locate(i);
    const Side side = own.side;
    const Panel& panel = own.panel;
    const Index p = own.position;
    const auto add = [&](Index slot, const Scalar& value) {
      if (slot >= panel.begin && slot < panel.begin + panel.rows)
        transposed.row(panel, slot)[p - panel.begin] += value;
    };
    if (const LongRow* const row = long_rows.find(p, 0, num_long_rows)) {
      for (Index k = row->entries_begin[side]; k < row->entries_end[side]; ++k)
        add(long_rows.columns[k], long_rows.values[k]);
      return;
    }
    const auto& stored = triangle[side];
    for (Index k = stored.row_begin(p), end = stored.row_end(p); k < end; k += stored.height)
      stored.with_values([&](const auto* values) { add(stored.columns[k], Scalar(values[k])); });
  }
};

/// A team finds one column of G, by substitution.
template <class Space, class Scalar>
struct InvertPanelColumn {
  PanelInverses<Scalar> transposed, inverses;
  PermutedVector<Scalar> weights;

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team, launch::Scratch scratch) const {
    auto* const products = take_scratch<Scalar>(team, scratch, Panel::most_rows);
    const PanelRow own = inverses.locate(team.league_rank());
    const Panel& panel = own.panel;
    const auto column = static_cast<int>(own.position - panel.begin);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, panel.rows), [&](int i) { products[i] = 0; });
    team.team_barrier();
    for (int k = column; k >= 0 && k < panel.rows; k += own.side == lower ? 1 : -1) {
      const Scalar x = k == column ? Scalar(1) : -weights(panel.begin + k) * products[k];
      if (x == Scalar(0)) continue;
      const Scalar* const entries = transposed.row(panel, panel.begin + k);
      Kokkos::parallel_for(
          Kokkos::TeamThreadRange(team, own.side == lower ? k + 1 : 0, own.side == lower ? panel.rows : k),
          [&](int i) { products[i] += entries[i] * x; });
      team.team_barrier();
    }
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, panel.rows), [&](int i) {
      if (own.side == lower ? i > column : i < column)
        inverses.row(panel, panel.begin + i)[column] = products[i];
    });
  }
};

/// An inverse loses as many digits as its rows are large. One measure of those is blind to a scaling of the
/// equations, and one to a symmetric scaling. This counts the rows that fail each, in the two halves of a
/// word.
template <class Scalar>
struct CountLargeRows {
  static constexpr real_t<Scalar> most = 64;

  PanelInverses<Scalar> inverses;
  PermutedVector<Scalar> weights;

  KOKKOS_FUNCTION std::uint64_t operator()(Index i) const {
    const PanelRow own = inverses.locate(i);
    const Scalar* const factors = inverses.row(own.panel, own.position);
    real_t<Scalar> plain = 0, scaled = 0;
    SEIDEL_UNROLL(8)
    for (int k = own.first_behind(); k < own.last_behind(); ++k) {
      plain += magnitude(factors[k]);
      scaled += magnitude(factors[k]) * std::sqrt(magnitude(weights(own.panel.begin + k)));
    }
    const real_t<Scalar> weight = magnitude(weights(own.position));
    const auto fails = [](real_t<Scalar> size) {
      return std::uint64_t{is_finite(size) && size <= most ? 0U : 1U};
    };
    return fails(weight * plain) << 32 | fails(std::sqrt(weight) * scaled);
  }
};

/// Returns whether the inverses are accurate.
template <class Space, class Stored>
bool try_to_invert_panels(const Space& space, const Stored& matrix) {
  using Scalar = typename Stored::scalar_type;
  const Index rows = 2 * matrix.layout->panel_rows();
  const PanelInverses<Scalar> inverses = matrix.panel_inverses();
  PanelInverses<Scalar> transposed = inverses;
  const Index size = matrix.layout->panel_rows() * Panel::most_rows;
  transposed.values += size;
  fill_with(space, "seidel::Panels::clear", transposed.values, size, Scalar(0));
  for_each(space, "seidel::Panels::spread", rows,
           SpreadPanelRow<Stored>{{matrix.triangle(lower), matrix.triangle(upper)},
                                  matrix.long_rows(),
                                  length(matrix.layout->long_rows.rows),
                                  transposed});
  const PermutedVector<Scalar> weights = matrix.values.diagonal.inverses;
  launch::Request request;
  request.league_size = rows;
  request.tuned_team_size = smaller(64, int{Backend<Space>::cooperating_team_size});
  request.scratch_per_team = scratch_bytes<Scalar>(Panel::most_rows);
  launch::parallel_for(space, "seidel::Panels::invert", request,
                       InvertPanelColumn<Space, Scalar>{transposed, inverses, weights});
  const std::uint64_t failures =
      sum_integers(space, "seidel::Panels::check", rows, CountLargeRows<Scalar>{inverses, weights});
  return failures >> 32 == 0 || static_cast<std::uint32_t>(failures) == 0;
}

/// For values that are set, with their diagonal. Those cannot be taken back, so a kernel that finds no
/// scratch only leaves the panels unused.
template <class Space, class Stored>
void invert_panels(const Space& space, Stored& matrix) {
  if (matrix.layout->panel_rows() == 0) return;
  try {
    matrix.values.are_panels_accurate = try_to_invert_panels(space, matrix);
  } catch (const Error&) {
    matrix.values.are_panels_accurate = false;
  }
  const typename Stored::scalar_type verdict = matrix.values.are_panels_accurate ? 1 : 0;
  fill_with(space, "seidel::Panels::verdict", matrix.panel_inverses().verdict, 1, verdict);
  fence(space, "seidel::Panels::verdict");
}

}  // namespace seidel::detail
