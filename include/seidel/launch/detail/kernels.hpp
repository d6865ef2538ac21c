// Adapters that turn each variant of a user's functor into the functor that Kokkos launches.
#pragma once

#include <seidel/launch/request.hpp>
#include <seidel/support/detail/detect.hpp>
#include <seidel/support/detail/kokkos_bridge.hpp>
#include <type_traits>
#include <utility>

namespace seidel::detail {

template <class T, class Value>
using InitCall = decltype(std::declval<const T&>().init(std::declval<Value&>()));
template <class T, class Value>
using JoinCall =
    decltype(std::declval<const T&>().join(std::declval<Value&>(), std::declval<const Value&>()));
template <class T, class Value>
using FinalCall = decltype(std::declval<const T&>().final(std::declval<Value&>()));
template <class T>
using ReducerMember = typename T::reducer;
template <class T>
using ShmemSizeCall = decltype(std::declval<const T&>().team_shmem_size(1));

/// Intel's OpenCL compiler for CPUs turns a test of the rank at a kernel's top into the range of the threads
/// that run. It can get that range wrong, so that none runs, or crash. It looks no further than a first
/// store. A Kokkos that was built for a GPU's architecture never runs there.
KOKKOS_FORCEINLINE_FUNCTION void run_on_every_thread() {
#if defined(__SYCL_DEVICE_ONLY__) && !defined(KOKKOS_ARCH_INTEL_GPU) && \
    !defined(KOKKOS_IMPL_ARCH_NVIDIA_GPU) && !defined(KOKKOS_ARCH_AMD_GPU)
  [[maybe_unused]] volatile int first_store = 0;
#endif
}

/// With scratch, one kernel serves both levels.
template <class Space, class Functor, bool with_scratch>
struct ForKernel {
  Functor functor;
  launch::Scratch scratch;

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    run_on_every_thread();
    if constexpr (with_scratch) {
      functor(team, scratch);
    } else {
      functor(team);
    }
  }
};

/// Stands for the functor's own init, join and final, or for a sum where it has none.
struct NoReducer {};

/// Holds the reducer too, so that Kokkos' two-argument size queries see the kernel that is launched.
template <class Space, class Functor, class Reducer, class Value, bool with_scratch>
struct ReduceKernel {
  using value_type = Value;
  using Rules = std::conditional_t<std::is_same_v<Reducer, NoReducer>, Functor, Reducer>;

  Functor functor;
  Reducer reducer;
  launch::Scratch scratch;

  KOKKOS_FUNCTION const Rules& rules() const {
    if constexpr (std::is_same_v<Reducer, NoReducer>) {
      return functor;
    } else {
      return reducer;
    }
  }

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team, Value& value) const {
    if constexpr (with_scratch) {
      functor(team, scratch, value);
    } else {
      functor(team, value);
    }
  }

  KOKKOS_FUNCTION void init(Value& value) const {
    if constexpr (is_valid<InitCall, Rules, Value>) {
      rules().init(value);
    } else {
      value = Value();
    }
  }

  KOKKOS_FUNCTION void join(Value& into, const Value& from) const {
    if constexpr (is_valid<JoinCall, Rules, Value>) {
      rules().join(into, from);
    } else {
      into += from;
    }
  }
  SEIDEL_VOLATILE_JOIN()

  KOKKOS_FUNCTION void final([[maybe_unused]] Value& value) const {
    if constexpr (is_valid<FinalCall, Rules, Value>) rules().final(value);
  }
};

}  // namespace seidel::detail
