// Vectors in a prepared matrix's numbering.
#pragma once

#include <seidel/ordering/detail/schedule.hpp>
#include <seidel/sparse/detail/pack.hpp>
#include <seidel/support/detail/arrays.hpp>
#include <seidel/support/detail/loops.hpp>
#include <vector>

namespace seidel::detail {

/// A `Value` for each of a layout's slots: a scalar, or a Pack for several columns. It owns nothing, and may
/// be empty.
template <class Value>
struct PermutedVector {
  using value_type = std::remove_const_t<Value>;

  Value* slots = nullptr;

  KOKKOS_FUNCTION explicit operator bool() const { return slots != nullptr; }
  KOKKOS_FUNCTION Value& operator()(Index slot) const { return slots[slot]; }
  KOKKOS_FUNCTION PermutedVector<const Value> as_input() const { return {slots}; }
};

/// The first `count` slots as a View, which does not keep them alive.
template <class Memory, class Value>
Array<Value, Memory> view_of(const PermutedVector<Value>& vector, Index count) {
  return Array<Value, Memory>(vector.slots, count);
}

/// Where the rows of a sync-free stage leave their values for each other.
template <class Value>
struct SyncFreeBuffers {
  Value* posted = nullptr;
  Index* next_row = nullptr;
};

/// Allocates and owns the vectors of a workspace, so that the workspace itself is a struct of names.
template <class Value, class Space, class Memory>
class VectorPool {
 public:
  /// Its slots begin as zero.
  template <class SomeLayout>
  PermutedVector<Value> add_vector(const Space& space, const SomeLayout& layout) {
    const PermutedVector<Value> vector{add(space, "seidel::Workspace::vector", layout.slots())};
    for_each(
        space, "seidel::Workspace::clear", layout.slots(),
        KOKKOS_LAMBDA(Index slot) { vector(slot) = Value{}; });
    return vector;
  }

  /// Empty if the layout has no such stage. A pool has one set.
  template <class SomeLayout>
  SyncFreeBuffers<Value> add_sync_free_buffers(const Space& space, const SomeLayout& layout) {
    const Index rows = rows_of_largest_sync_free(layout.stages);
    if (rows == 0) return {};
    next_row_ = allocate<Index, Memory>(space, "seidel::Workspace::next_row", 1);
    return {add(space, "seidel::Workspace::posted", rows), next_row_.data()};
  }

  /// In the order in which they were added.
  PermutedVector<Value> vector(std::size_t k) const { return {arrays_[k].data()}; }

  std::size_t bytes() const {
    std::size_t total = bytes_of(next_row_);
    for (const auto& array : arrays_) total += bytes_of(array);
    return total;
  }

 private:
  Value* add(const Space& space, const char* label, Index size) {
    return arrays_.emplace_back(allocate<Value, Memory>(space, label, size)).data();
  }

  std::vector<Array<Value, Memory>> arrays_;
  Array<Index, Memory> next_row_;
};

}  // namespace seidel::detail
