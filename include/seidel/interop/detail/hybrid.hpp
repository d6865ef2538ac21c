// A smoother across ranks. In each round, the ranks exchange x and then sweep their own rows.
//
// `Exchange` wraps the host library's: is_needed(), which is the same on every rank; begin(), which starts
// sending x; and end(), which waits if an exchange has begun, and returns the ghosts.
#pragma once

#include <limits>
#include <seidel/smoother/any_smoother.hpp>
#include <tuple>

namespace seidel::detail {

/// AnySmoother's keys, whose `sweeps` are the rounds, and `local_sweeps`.
template <class Scalar, class Ordinal, class Device>
struct HybridSettings {
  static constexpr const char* local_key = "local_sweeps";

  AnyOptions<Scalar, Ordinal, Device> options;
  Sweep sweep;
  int local_sweeps = 1;

  HybridSettings() = default;

  HybridSettings(const char* call, Parameters::Map keys) {
    ParameterReader(call, keys).read(local_key, local_sweeps);
    if (local_sweeps < 1) fail(call, local_key, " is ", local_sweeps, "; it must be at least 1");
    keys.erase(local_key);
    std::tie(options, sweep) = read_options<Scalar, Ordinal, Device>(call, keys);
    check_count(call, sweep.count);
    accept_omega<Scalar>(call, sweep.omega);
  }

  /// x has no room for ghosts.
  template <class Exchange>
  SweepArguments<Scalar> first_round(const char* call, Start start, const Columns<Scalar>& x,
                                     const Columns<const Scalar>& b, Exchange& exchange) const {
    return {call,
            start,
            x,
            b,
            std::nullopt,
            sweep.direction,
            local_sweeps,
            accept_omega<Scalar>(call, sweep.omega),
            [&exchange] { return exchange.end(); }};
  }
};

/// Collective. From zero, the first round needs no exchange.
template <class Space, class Smoother, class Scalar, class Exchange>
void sweep_in_rounds(const Space& space, const Smoother& smoother, SweepArguments<Scalar> round, Index rounds,
                     Exchange& exchange) {
  // Sweeps in one call read fewer triangles.
  if (rounds == 0 || (!exchange.is_needed() && rounds <= std::numeric_limits<int>::max() / round.count)) {
    round.count *= static_cast<int>(rounds);
    return smoother.impl_engine().sweep(space, round);
  }
  for (Index k = 0; k < rounds; ++k) {
    if (!round.from_zero() && exchange.is_needed()) exchange.begin();
    smoother.impl_engine().sweep(space, round);
    exchange.end();
    round.start = Start::from_x;
  }
}

}  // namespace seidel::detail
