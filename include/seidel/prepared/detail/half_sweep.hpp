// What the rows of a stage do in one half of a sweep.
#pragma once

#include <seidel/launch/detail/memory_hints.hpp>
#include <seidel/prepared/detail/ordered_rows.hpp>
#include <seidel/prepared/detail/vectors.hpp>

namespace seidel::detail {

/// How a half gets the product of the triangle ahead, which has not changed since it began.
enum class Ahead {
  zero,      // x is zero
  multiply,  // it reads that triangle too
  kept,      // b minus that product has been kept, usually by the half before, in the other direction
  implied    // the half before began from zero, so it left x_i = omega * dinv_i * (b_i - that product)
};

struct HalfSweep {
  Side behind = lower;
  Ahead ahead = Ahead::zero;
  bool keeps = false;  // b minus the product behind, for the next half or the residual
  bool turns = false;  // the rows also begin the next half, which `keeps` and `stores_result` then describe
  bool b_is_gathered = false;      // it lies where a kept vector would
  bool stores_result = false;      // in the caller's x
  bool takes_ahead_first = false;  // the stage itself keeps what Ahead::kept reads

  KOKKOS_FUNCTION AheadProduct ahead_product() const {
    if (ahead == Ahead::multiply) return AheadProduct::with_row;
    return takes_ahead_first ? AheadProduct::first : AheadProduct::skipped;
  }

  KOKKOS_FUNCTION bool rest_is_b() const { return ahead == Ahead::zero || ahead == Ahead::multiply; }
  KOKKOS_FUNCTION bool reads_b() const { return rest_is_b() ? !b_is_gathered : keeps; }
};

/// Without an order, the caller's vectors lie by position.
template <class Space, class Ordinal>
KOKKOS_FORCEINLINE_FUNCTION Ordinal number_at(const Ordinal* order, Index p) {
  return order == nullptr ? static_cast<Ordinal>(p) : load_once<Space>(order + p);
}

}  // namespace seidel::detail
