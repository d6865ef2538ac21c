// The kernels for a matrix that is stored in nodes. `Rows` is one of node_rows.hpp.
#pragma once

#include <seidel/ordering/detail/schedule.hpp>
#include <seidel/prepared/detail/node_rows.hpp>
#include <seidel/prepared/detail/node_triangle.hpp>

namespace seidel::detail {

/// The first `count` triangles, and the vectors that they multiply.
template <class SomeTriangle, class Value>
struct NodeFactors {
  NodeTriangle<SomeTriangle> triangle[2];
  PermutedVector<Value> x[2];
  int count;

  KOKKOS_FUNCTION int size() const { return triangle[0].size; }
  KOKKOS_FUNCTION int bands() const { return (size() + band_height - 1) / band_height; }

  template <int nodes>
  KOKKOS_FORCEINLINE_FUNCTION void multiply(int k, Index node, int band,
                                            const typename NodeTriangle<SomeTriangle>::Share& share,
                                            Value (&sums)[band_height][nodes]) const {
    // A GPU would copy the kernel's arguments to memory in order to index them.
    const NodeTriangle<SomeTriangle> chosen = k == 0 ? triangle[0] : triangle[1];
    chosen.template multiply<nodes>(node, band * band_height, share, k == 0 ? x[0] : x[1], sums);
  }
};

/// One thread does all of a node.
template <class Rows, class Sum>
KOKKOS_FORCEINLINE_FUNCTION void finish_alone(const Rows& rows, Index node, int size, int triangles,
                                              const Sum& sum) {
  if constexpr (Rows::by_row) {
    for (int i = 0; i < size; ++i) {
      auto product = rows.stage(node, i);
      for (int k = 0; k < triangles; ++k) product += sum(k, i);
      rows.finish(node * size + i, product);
    }
  } else {
    rows.finish(
        node, sum, [&](int i) { return rows.stage(node, i); }, rows.block(node), rows.part(node));
  }
}

/// For a CPU, as a `Rows` of row_kernels.hpp.
template <class SomeTriangle, class Value, class Rows>
struct NodesOnCpu {
  static constexpr bool is_lean = false;

  NodeFactors<SomeTriangle, Value> factors;
  Rows rows;
  bool descends;

  template <int count>
  KOKKOS_FUNCTION void run(Index first) const {
    Value sums[2][largest_node + band_height][count];
    for (int k = 0; k < factors.count; ++k) {
      for (int band = 0; band < factors.bands(); ++band) {
        Value some[band_height][count] = {};
        factors.multiply(k, first, band, {0, 1, descends}, some);
        for (int i = 0; i < band_height * count; ++i)
          sums[k][band * band_height + i / count][i % count] = some[i / count][i % count];
      }
    }
    for (int r = 0; r < count; ++r)
      finish_alone(rows, first + r, factors.size(), factors.count,
                   [&](int k, int i) { return sums[k][i][r]; });
  }
};

/// As TileStage, for nodes.
template <class Space, class Nodes>
struct NodeTiles {
  static constexpr int height = Backend<Space>::slice_height;

  Nodes nodes;
  const Index* tile_begin;
  const SliceKind* slice_kinds;

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    if (team.team_rank() == 0) run_tile(team.league_rank());
  }

  KOKKOS_FUNCTION void run_tile(Index tile) const {
    const Index begin = tile_begin[tile], end = tile_begin[tile + 1];
    for (Index done = 0; done < end - begin;) {
      const Index node = nodes.descends ? end - 1 - done : begin + done;
      if (slice_kinds[node / height] == SliceKind::at_once) {
        nodes.template run<height>(slice_edge<Space>(node));
        done += height;
      } else {
        nodes.template run<1>(node);
        ++done;
      }
    }
  }
};

/// For a GPU. A team takes a slice. Each band of a node has `lanes` threads for its products, and one more
/// that stages all else in scratch meanwhile, so that finishing waits for no memory.
template <class Space, class Scalar, class SomeTriangle, class Value, class Rows>
struct NodesInTeams {
  using Staged = typename Rows::Staged;
  static constexpr int height = SomeTriangle::height;

  NodeFactors<SomeTriangle, Value> factors;
  Rows rows;
  Index begin, end;
  int lanes;

  KOKKOS_FUNCTION int threads() const { return height * factors.bands() * (lanes + 1); }
  KOKKOS_FUNCTION int slice_rows() const { return height * factors.size(); }
  KOKKOS_FUNCTION int num_sums() const { return slice_rows() * lanes * factors.count; }
  KOKKOS_FUNCTION int num_parts() const { return Rows::by_row ? 0 : slice_rows(); }

  std::size_t scratch_size() const {
    return scratch_bytes<Value>(num_sums() + num_parts()) + scratch_bytes<Staged>(slice_rows()) +
           scratch_bytes<Scalar>(num_parts() * factors.size());
  }

  KOKKOS_FUNCTION Index first_node(const launch::Team<Space>& team) const {
    return slice_edge<Space>(begin) + Index{team.league_rank()} * height;
  }
  KOKKOS_FUNCTION bool holds(Index node) const { return node >= begin && node < end; }

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team, launch::Scratch scratch) const {
    const int size = factors.size(), bands = factors.bands();
    Value* const sums = take_scratch<Value>(team, scratch, num_sums() + num_parts());
    Value* const parts = sums + num_sums();
    auto* const staged = take_scratch<Staged>(team, scratch, slice_rows());
    [[maybe_unused]] auto* const blocks = take_scratch<Scalar>(team, scratch, num_parts() * size);
    const Index first = first_node(team);
    const auto sum_at = [&](int k, int lane, int i, int n) -> Value& {
      return sums[((k * lanes + lane) * size + i) * height + n];
    };

    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, threads()), [&](int thread) {
      const int n = thread % height, band = thread / height % bands, lane = thread / height / bands;
      const int first_row = band * band_height;
      if (!holds(first + n)) return;
      if (lane == lanes)
        return stage(first + n, first_row, staged + n, blocks + n * size * size, parts + n * size);
      SEIDEL_UNROLL(1)
      for (int k = 0; k < factors.count; ++k) {
        Value some[band_height][1] = {};
        factors.multiply(k, first + n, band, {lane, lanes}, some);
        SEIDEL_UNROLL(band_height)
        for (int i = 0; i < band_height; ++i) {
          if (first_row + i < size) sum_at(k, lane, first_row + i, n) = some[i][0];
        }
      }
    });
    team.team_barrier();

    Kokkos::parallel_for(
        Kokkos::TeamThreadRange(team, Rows::by_row ? slice_rows() : height), [&](int thread) {
          const int n = Rows::by_row ? thread / size : thread;
          if (!holds(first + n)) return;
          const auto sum = [&](int k, int i) {
            Value total{};
            for (int lane = 0; lane < lanes; ++lane) total += sum_at(k, lane, i, n);
            return total;
          };
          finish(first + n, thread - n * size, sum, staged + n, blocks + n * size * size, parts + n * size);
        });
  }

  /// Without scratch, a thread multiplies a band again for each of its rows.
  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, int{height}), [&](int n) {
      const Index node = first_node(team) + n;
      if (!holds(node)) return;
      finish_alone(rows, node, factors.size(), factors.count, [&](int k, int i) {
        Value some[band_height][1] = {};
        factors.multiply(k, node, i / band_height, {}, some);
        return i % band_height == 0 ? some[0][0] : i % band_height == 1 ? some[1][0] : some[2][0];
      });
    });
  }

  /// What is staged for a node's rows lies `height` apart.
  KOKKOS_FORCEINLINE_FUNCTION void stage(Index node, int first_row, Staged* staged,
                                         [[maybe_unused]] Scalar* block, [[maybe_unused]] Value* part) const {
    const int size = factors.size(), last_row = smaller(first_row + band_height, size);
    for (int i = first_row; i < last_row; ++i) {
      if constexpr (!Rows::by_row) {
        Scalar column[largest_node];
        SEIDEL_UNROLL(largest_node)
        for (int j = 0; j < largest_node; ++j) column[j] = rows.block(node)[i * size + smaller(j, size - 1)];
        SEIDEL_UNROLL(largest_node)
        for (int j = 0; j < largest_node; ++j) {
          if (j < size) block[i * size + j] = column[j];
        }
        if (rows.reads_part()) part[i] = rows.part(node)[i];
      }
      staged[i * height] = rows.stage(node, i);
    }
  }

  template <class Sum>
  KOKKOS_FORCEINLINE_FUNCTION void finish(Index node, [[maybe_unused]] int i, const Sum& sum,
                                          const Staged* staged, [[maybe_unused]] const Scalar* block,
                                          [[maybe_unused]] Value* part) const {
    if constexpr (Rows::by_row) {
      Value product = staged[i * height];
      for (int k = 0; k < factors.count; ++k) product += sum(k, i);
      rows.finish(node * factors.size() + i, product);
    } else {
      rows.finish(
          node, sum, [&](int row) { return staged[row * height]; }, block, part);
    }
  }
};

}  // namespace seidel::detail
