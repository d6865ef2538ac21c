#pragma once

#include <seidel/launch/plan_cache.hpp>
#include <seidel/launch/query.hpp>

namespace seidel::detail {

/// Whether a thread may spin until another that has started, even in its own warp, writes a value. NVIDIA
/// guarantees that progress from Volta on. A pretended device must guarantee it too.
template <class Space>
bool threads_may_wait(const Space& space) {
  const auto guarantees = [](launch::Architecture architecture) {
    return architecture >= launch::Architecture::volta && architecture <= launch::Architecture::blackwell;
  };
  const launch::Settings settings = launch::settings();
  return can_wait<Space> && guarantees(architecture_of(space)) &&
         (!settings.limits || guarantees(settings.limits->architecture));
}

}  // namespace seidel::detail
