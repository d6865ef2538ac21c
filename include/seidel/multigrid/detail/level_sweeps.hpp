// The sweeps before and after a correction: their symmetry, and their names.
#pragma once

#include <seidel/multigrid/options.hpp>

namespace seidel::detail {

inline Sweep mirrored(Sweep sweep) {
  if (sweep.direction != Direction::symmetric)
    sweep.direction = sweep.direction == Direction::forward ? Direction::backward : Direction::forward;
  return sweep;
}

inline bool is_mirror_image(const Sweep& before, const Sweep& after) {
  return before.count == after.count &&
         (before.count == 0 ||
          (mirrored(before).direction == after.direction && before.omega == after.omega));
}

inline std::string describe(const Sweep& sweep) {
  const std::string kind = std::array{" forward", " backward", ""}[static_cast<int>(sweep.direction)];
  return concat(sweep.count, kind, sweep.omega == 1 ? "" : concat(" at ", sweep.omega));
}

template <class Outer, class Smoothing>
std::string describe(const Smoothing& smoothing, const Sweep& after) {
  std::string name;
  AllMethods::for_each([&](auto tag) {
    using Some = typename decltype(tag)::template For<Outer>;
    if (std::holds_alternative<typename Some::Options>(smoothing.method))
      name = Some::name + sizeof("seidel:");
  });
  using Chebyshev = typename ChebyshevMethod<Outer>::Options;
  if (const auto* options = std::get_if<Chebyshev>(&smoothing.method))
    name += concat(" of degree ", options->degree);
  return concat(name, ", ", describe(smoothing.before), " + ", describe(after));
}

}  // namespace seidel::detail
