// All of a prepared matrix that depends on its pattern alone.
#pragma once

#include <seidel/ordering/detail/schedule.hpp>
#include <seidel/prepared/detail/bundles.hpp>
#include <seidel/prepared/detail/long_rows.hpp>
#include <seidel/prepared/detail/slices.hpp>

namespace seidel::detail {

/// A reordered pattern as its two strict triangles. A kernel can take a copy.
///
/// Its columns are the slots of a PermutedVector: the rows by position, then the ghosts, then one slot that
/// stays zero for padding to read, then the long rows' pieces.
template <class Ordinal, class Offset, class Device>
struct StoredPattern {
  using Memory = typename Device::memory_space;
  static constexpr int height = Backend<typename Device::execution_space>::slice_height;

  Index num_rows = 0;
  Index num_cols = 0;
  StorageFormat format;
  Array<Ordinal, Memory> order;                 // the row at each position
  Array<Ordinal, Memory> position;              // the position of each row; empty for whole rows
  Slices<Ordinal, Memory, height> triangle[2];  // by Side
  LongRows<Ordinal, Offset, Memory> long_rows;
  /// By position, where the diagonal lies in its row of the input, or no_source if it must be searched for.
  Array<std::uint8_t, Memory> diagonal_sources;

  KOKKOS_FUNCTION Index zero_slot() const { return num_cols; }
  Index slots() const { return long_rows.first_slot + long_rows.pieces(); }
};

/// It never changes after setup, so any number of value sets can share one.
template <class Ordinal, class Offset, class Device>
struct Layout : StoredPattern<Ordinal, Offset, Device> {
  using Memory = typename Device::memory_space;

  std::vector<LongRow> long_rows_on_host;
  bool keeps_numbering = false;  // whether each row is known to lie at the position of its number

  /// The order that a sweep equals. It lists the rows at the first positions, perhaps in another order.
  Array<const Ordinal, Memory> sweep_order;
  std::vector<Index> color_offsets;
  Index num_levels = 0;

  /// The schedule, which counts nodes if there are any. Its offsets are on the device only if a stage reads
  /// them.
  std::vector<Stage> stages;
  Array<Index, Memory> level_begin, chain_begin;
  Array<SliceKind, Memory> slice_kinds;
  Array<Bundle, Memory> bundles;
  std::vector<BundledStage> bundled;
  int bundle_threads = 0;
  Array<Panel, Memory> panels;
  std::vector<Panel> panels_on_host;
  bool is_sync_free = false;  // whether a bundle may wait for others of its launch

  /// Each color would touch most of a large vector of the caller's for a few of its entries. These move x
  /// out, and b in, in one pass each, not along with the rows.
  bool scatters_apart = false, gathers_apart = false;

  Index panel_rows() const { return rows_in(panels_on_host); }
  Index num_swept() const { return length(sweep_order); }

  std::size_t bytes() const {
    return bytes_of(this->order, this->position, this->diagonal_sources, level_begin, chain_begin,
                    slice_kinds, bundles, panels) +
           (sweep_order.data() == this->order.data() ? 0 : bytes_of(sweep_order)) +
           this->triangle[lower].bytes() + this->triangle[upper].bytes() + this->long_rows.bytes();
  }
};

}  // namespace seidel::detail
