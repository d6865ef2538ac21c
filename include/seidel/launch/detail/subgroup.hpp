// What the lanes of a subgroup can do together, with no scratch and no barrier.
#pragma once

#include <cstdlib>
#include <seidel/launch/detail/backend.hpp>
#include <seidel/support/detail/scalar.hpp>

namespace seidel::detail {

/// A backend's instructions. There is no fallback, so a kernel that needs them does not compile without them.
template <class Space, int width = Backend<Space>::subgroup_width>
struct LaneInstructions;

template <class Space>
struct LaneInstructions<Space, 1> {
  KOKKOS_FUNCTION bool any(bool holds) const { return holds; }
  KOKKOS_FUNCTION unsigned read(unsigned word, int /*lane*/) const { return word; }
};

#ifdef KOKKOS_ENABLE_CUDA
/// nvcc's pass for the host compiles these functions too, but nothing runs them there.
template <>
struct LaneInstructions<Kokkos::Cuda> {
#ifdef __CUDA_ARCH__
  KOKKOS_FUNCTION LaneInstructions() : lanes(__activemask()) {}
  KOKKOS_FUNCTION bool any(bool holds) const { return __any_sync(lanes, holds) != 0; }
  KOKKOS_FUNCTION unsigned read(unsigned word, int lane) const { return __shfl_sync(lanes, word, lane); }
#else
  KOKKOS_FUNCTION LaneInstructions() : lanes(0) {}
  KOKKOS_FUNCTION bool any(bool /*holds*/) const { std::abort(); }
  KOKKOS_FUNCTION unsigned read(unsigned /*word*/, int /*lane*/) const { std::abort(); }
#endif
  unsigned lanes;
};
#endif

#ifdef KOKKOS_ENABLE_HIP
template <>
struct LaneInstructions<HipSpace> {
  __device__ bool any(bool holds) const { return __any(holds) != 0; }
  __device__ unsigned read(unsigned word, int lane) const { return __shfl(word, lane); }
};
#endif

/// The lanes of a subgroup that construct this together. All of them must make each call together.
template <class Space>
class Subgroup {
 public:
  static constexpr int width = Backend<Space>::subgroup_width;

  /// For a team whose vector length is 1.
  template <class Team>
  KOKKOS_FUNCTION explicit Subgroup(const Team& team) : lane_(team.team_rank() % width) {}

  KOKKOS_FUNCTION int lane() const { return lane_; }
  KOKKOS_FUNCTION bool any(bool holds) const { return instructions_.any(holds); }

  /// The value that another lane has. That lane must take part.
  template <class Value>
  KOKKOS_FUNCTION Value read(const Value& value, int from_lane) const {
    struct Words {
      unsigned word[sizeof(Value) / sizeof(unsigned)];
    };
    auto words = detail::bit_cast<Words>(value);
    for (unsigned& word : words.word) word = instructions_.read(word, from_lane);
    return detail::bit_cast<Value>(words);
  }

  /// The sum over each run of `lanes` lanes, a power of two, by halves. All lanes of a run get the same bits.
  template <class Value>
  KOKKOS_FUNCTION Value sum(Value value, int lanes) const {
    for (int distance = lanes / 2; distance > 0; distance /= 2) value += read(value, lane_ ^ distance);
    return value;
  }

 private:
  LaneInstructions<Space> instructions_;
  int lane_;
};

}  // namespace seidel::detail
