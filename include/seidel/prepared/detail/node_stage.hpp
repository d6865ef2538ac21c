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

  /// Out of line, all operations share it, which halves the time to compile them.
  template <int nodes>
  [[gnu::noinline]] KOKKOS_FUNCTION void multiply_all(
      Index first, bool descends, Value (&sums)[2][largest_node + band_height][nodes]) const {
    for (int k = 0; k < count; ++k) {
      for (int band = 0; band < bands(); ++band) {
        Value some[band_height][nodes] = {};
        multiply(k, first, band, {0, 1, descends}, some);
        for (int i = 0; i < band_height; ++i) {
          for (int r = 0; r < nodes; ++r) sums[k][band * band_height + i][r] = some[i][r];
        }
      }
    }
  }
};

/// One thread does all of a node. It is a `Rows` of row_kernels.hpp.
template <class SomeTriangle, class Value, class Rows>
struct WholeNodes {
  static constexpr bool is_lean = false;

  NodeFactors<SomeTriangle, Value> factors;
  Rows rows;
  bool descends;

  template <int count>
  KOKKOS_FUNCTION void run(Index first) const {
    Value sums[2][largest_node + band_height][count];
    factors.multiply_all(first, descends, sums);
    const int size = factors.size();
    for (int r = 0; r < count; ++r) {
      const Index node = first + r;
      typename Rows::Cell storage[largest_node];
      typename Rows::Cell* const cells = storage;
      const typename SomeTriangle::scalar_type* block = nullptr;
      if constexpr (Rows::has_block) block = rows.block(node);
      for (int i = 0; i < size; ++i) cells[i] = rows.stage(rows.load(node, i));
      for (int i = 0; i < size; ++i)
        rows.take(node, i, cells, block, factors.count > 0 ? sums[0][i][r] : Value{},
                  factors.count > 1 ? sums[1][i][r] : Value{});
      if constexpr (Rows::is_sequential) rows.solve(cells, block);
      if constexpr (Rows::has_block) {
        for (int i = 0; i < size; ++i) rows.store(node, i, cells, block);
      }
    }
  }
};

/// As TileStage, for nodes.
template <class Space, class Nodes>
struct NodeTiles {
  static constexpr int height = Backend<Space>::slice_height;

  Nodes nodes;
  const Index* tile_begin;
  const SliceKind* slice_kinds;
  Index num_nodes;

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    if (team.team_rank() == 0) run_tile(team.league_rank());
  }

  KOKKOS_FUNCTION void run_tile(Index tile) const {
    const Index begin = tile_begin[tile], end = tile_begin[tile + 1];
    for (Index done = 0; done < end - begin;) {
      const Index node = nodes.descends ? end - 1 - done : begin + done;
      if (node % height == (nodes.descends ? height - 1 : 0)) prefetch_beyond(slice_edge<Space>(node));
      if (slice_kinds[node / height] == SliceKind::at_once) {
        nodes.template run<height>(slice_edge<Space>(node));
        done += height;
      } else {
        nodes.template run<1>(node);
        ++done;
      }
    }
  }

  /// The values' own stream leaves a CPU's prefetching no room for the small ones beside it.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_beyond(Index first) const {
    const int size = nodes.factors.size(), lead = nodes.descends ? -4 * height : 4 * height;
    if (first + lead < 0 || first + lead + height > num_nodes) return;
    for (int k = 0; k < height * size * size; k += 8) prefetch(nodes.rows.block(first + lead), k);
    for (int k = 0; k < size; ++k)
      nodes.rows.operation.template prefetch_rows<height>((first + lead) * size + Index{k} * height,
                                                          2 * lead * size);
    prefetch(nodes.factors.triangle[0].slices.slice_begin + first / height, 2 * lead);
  }
};

/// For a GPU. A team takes a slice, with `lanes` threads for each band of a node. There are no fewer than the
/// band has rows, so each row has a thread whose loads for it are under way during the products.
template <class Space, class SomeTriangle, class Value, class Rows>
struct NodesInTeams {
  using Scalar = typename SomeTriangle::scalar_type;
  using Cell = typename Rows::Cell;
  static_assert(!Rows::is_sequential);
  static constexpr int height = SomeTriangle::height;

  /// Those of one node.
  struct Cells {
    Cell* first;
    KOKKOS_FUNCTION Cell& operator[](int i) const { return first[Index{i} * height]; }
  };

  NodeFactors<SomeTriangle, Value> factors;
  Rows rows;
  Index begin, end;
  int lanes;

  KOKKOS_FUNCTION int threads() const { return height * factors.bands() * lanes; }
  KOKKOS_FUNCTION int slice_rows() const { return height * factors.size(); }
  KOKKOS_FUNCTION int num_sums() const { return slice_rows() * lanes * factors.count; }
  /// An odd distance keeps the nodes' blocks in different banks of scratch.
  KOKKOS_FUNCTION int block_stride() const {
    return Rows::has_block ? factors.size() * factors.size() | 1 : 0;
  }

  std::size_t scratch_size() const {
    return scratch_bytes<Value>(num_sums()) + scratch_bytes<Cell>(slice_rows()) +
           scratch_bytes<Scalar>(height * block_stride());
  }

  /// Calls body(node, n, t) for t from 0 up to `count`, for the team's nodes, which n counts.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_node(const launch::Team<Space>& team, int count,
                                                 const Body& body) const {
    const Index first = slice_edge<Space>(begin) + Index{team.league_rank()} * height;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, height * count), [&](int thread) {
      const int n = thread & (height - 1);
      if (first + n >= begin && first + n < end) body(first + n, n, thread / height);
    });
  }

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    for_each_node(team, 1, [&](Index node, int /*n*/, int /*t*/) {
      WholeNodes<SomeTriangle, Value, Rows>{factors, rows, false}.template run<1>(node);
    });
  }

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team, launch::Scratch scratch) const {
    const int size = factors.size(), bands = factors.bands();
    Value* const sums = take_scratch<Value>(team, scratch, num_sums());
    Cell* const cells = take_scratch<Cell>(team, scratch, slice_rows());
    Scalar* const blocks = take_scratch<Scalar>(team, scratch, height * block_stride());
    const auto sum_at = [&](int k, int lane, int i, int n) -> Value& {
      return sums[((k * lanes + lane) * size + i) * height + n];
    };

    for_each_node(team, bands * lanes, [&](Index node, int n, int t) {
      const int i = smaller(t, size - 1), band = t % bands, lane = t / bands;
      if constexpr (Rows::has_block) prefetch_on_gpu(rows.block(node) + i * size);
      const auto loaded = rows.load(node, i);
      SEIDEL_UNROLL(1)
      for (int k = 0; k < factors.count; ++k) {
        Value some[band_height][1] = {};
        factors.multiply(k, node, band, {lane, lanes}, some);
        SEIDEL_UNROLL(band_height)
        for (int j = 0; j < band_height; ++j) {
          if (band * band_height + j < size) sum_at(k, lane, band * band_height + j, n) = some[j][0];
        }
      }
      if (t >= size) return;
      if constexpr (Rows::has_block)
        copy_column(blocks + n * block_stride() + i * size, rows.block(node) + i * size);
      Cells{cells + n}[i] = rows.stage(loaded);
    });
    team.team_barrier();
    for_each_node(team, size, [&](Index node, int n, int i) {
      Value first{}, second{};
      for (int lane = 0; lane < lanes && factors.count > 0; ++lane) first += sum_at(0, lane, i, n);
      for (int lane = 0; lane < lanes && factors.count > 1; ++lane) second += sum_at(1, lane, i, n);
      rows.take(node, i, Cells{cells + n}, blocks + n * block_stride(), first, second);
    });
    if constexpr (Rows::has_block) {
      team.team_barrier();
      for_each_node(team, size, [&](Index node, int n, int i) {
        rows.store(node, i, Cells{cells + n}, blocks + n * block_stride());
      });
    }
  }

  /// Issues all of the loads before the first store.
  KOKKOS_FORCEINLINE_FUNCTION void copy_column(Scalar* to, const Scalar* from) const {
    Scalar column[largest_node];
    SEIDEL_UNROLL(largest_node)
    for (int j = 0; j < largest_node; ++j) column[j] = j < factors.size() ? from[j] : Scalar(0);
    SEIDEL_UNROLL(largest_node)
    for (int j = 0; j < largest_node; ++j) {
      if (j < factors.size()) to[j] = column[j];
    }
  }
};

/// A wide level is about one team for each place on the device, and a second wave would double its time.
template <class Space, class SomeTriangle, class Value, class Rows>
struct BoundsFor<NodesInTeams<Space, SomeTriangle, Value, Rows>> {
  using type =
      std::conditional_t<sizeof(Value) <= 8, typename Backend<Space>::HalfOccupancy, Kokkos::LaunchBounds<>>;
};

}  // namespace seidel::detail
