// Vectors in a prepared matrix's numbering.
#pragma once

#include <seidel/prepared/detail/posted.hpp>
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

/// The first slots as `count` columns.
template <class Scalar, class Value>
Columns<Scalar> as_columns(const PermutedVector<Value>& vector, Index rows, Index count) {
  constexpr Index whole = sizeof(Value), one = sizeof(Scalar);
  return {reinterpret_cast<Scalar*>(vector.slots), rows, count, whole / one, 1};
}

template <class Value>
struct ClearPost {
  Value* posts;
  KOKKOS_FUNCTION void operator()(Index i) const { Posted<Value>::clear(posts + i); }
};

/// Allocates and owns the vectors of a workspace, so that the workspace itself is a struct of names.
template <class Value, class Space, class Memory>
class VectorPool {
 public:
  /// Its slots begin as zero.
  template <class SomeLayout>
  PermutedVector<Value> add_vector(const Space& space, const SomeLayout& layout) {
    return add_slots(space, layout.slots());
  }

  PermutedVector<Value> add_slots(const Space& space, Index slots) {
    const PermutedVector<Value> vector{add(space, "seidel::Workspace::vector", slots)};
    fill_with(space, "seidel::Workspace::clear", vector.slots, slots, Value{});
    return vector;
  }

  /// A pool has one set.
  template <class SomeLayout>
  BundleBuffers<Value> add_bundle_buffers(const Space& space, const SomeLayout& layout) {
    const auto stages = static_cast<Index>(layout.is_sync_free ? layout.bundled.size() : 0);
    const Index guesses = PostSets<Value>::sets * layout.panel_rows();
    const Index posts = stages == 0 ? 0
                                    : PostSets<Value>::sets *
                                          (layout.bundled.back().rows_before + layout.bundled.back().rows);
    if (guesses + posts == 0) return {};
    Value* const all = add(space, "seidel::Workspace::posts", guesses + posts);
    counters_ = allocate<std::uint64_t, Memory>(space, "seidel::Workspace::counters", stages);
    for_each(space, "seidel::Workspace::clear", guesses + posts, ClearPost<Value>{all});
    fill_with(space, "seidel::Workspace::clear", counters_.data(), stages, std::uint64_t{0});
    return {all, stages == 0 ? nullptr : all + guesses, counters_.data()};
  }

  /// In the order in which they were added.
  PermutedVector<Value> vector(std::size_t k) const { return {arrays_[k].data()}; }

  std::size_t bytes() const {
    std::size_t total = bytes_of(counters_);
    for (const auto& array : arrays_) total += bytes_of(array);
    return total;
  }

 private:
  Value* add(const Space& space, const char* label, Index size) {
    return arrays_.emplace_back(allocate<Value, Memory>(space, label, size)).data();
  }

  std::vector<Array<Value, Memory>> arrays_;
  Array<std::uint64_t, Memory> counters_;
};

}  // namespace seidel::detail
