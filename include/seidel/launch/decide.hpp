// The launch decision: a pure function, so that every architecture's rule is testable on any machine.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <seidel/launch/detail/architecture_table.hpp>
#include <seidel/launch/request.hpp>
#include <seidel/launch/settings.hpp>
#include <seidel/support/detail/integers.hpp>
#include <seidel/support/error.hpp>
#include <string>

namespace seidel::detail {

inline constexpr int max_team_threads = 1024;

inline void check_request(const std::string& label, const launch::Request& request) {
  if (request.league_size < 0 || request.league_size >= std::numeric_limits<int>::max()) {
    fail(label, "the league size is ", request.league_size, ", but Kokkos takes 0 to 2^31 - 2 teams");
  }
  if (request.work < 0 || request.team_size < 0 || request.tuned_team_size < 0 || request.vector_length < 1) {
    fail(label, "work (", request.work, "), team_size (", request.team_size, ") and tuned_team_size (",
         request.tuned_team_size, ") must not be negative, and vector_length (", request.vector_length,
         ") must be positive");
  }
}

/// A power of two within the warp. Host backends run a vector range as a plain loop.
inline int fit_vector_length(const launch::Request& request, const launch::Limits& limits) {
  const int warp = facts_of(limits.architecture).warp_size;
  const int most = std::min(limits.max_vector_length, warp > 0 ? warp : max_team_threads);
  return floor_power_of_two(std::clamp(request.vector_length, 1, std::max(1, most)));
}

/// The largest team whose scratch fits in `bytes`, or 0.
inline int team_size_within(const launch::Request& request, std::size_t bytes) {
  if (request.scratch_per_team > bytes) return 0;
  if (request.scratch_per_thread == 0) return max_team_threads;
  const std::size_t threads = (bytes - request.scratch_per_team) / request.scratch_per_thread;
  return static_cast<int>(std::min<std::size_t>(threads, max_team_threads));
}

/// Decides one launch, trying each variant in turn.
class Decision {
 public:
  Decision(launch::Pattern pattern, const launch::Request& request, const launch::Limits& limits,
           const launch::Settings& settings)
      : pattern_(pattern), request_(request), limits_(limits), settings_(settings) {}

  /// Empty if no variant can run at all.
  std::optional<launch::Plan> plan() const {
    using launch::Variant;
    if (!wants_scratch(request_)) return plan_variant(Variant::no_scratch, "");
    if (auto plan = plan_variant(Variant::level0_scratch, "; level-0 scratch")) return plan;
    auto plan = plan_variant(Variant::level1_scratch, "; level-1 scratch, since level 0 is too small");
    if (plan && within_budget(plan->shape)) return plan;
    return plan_variant(Variant::no_scratch,
                        plan ? "; no scratch, since level 0 is too small and level 1 would exceed its budget"
                             : "; no scratch, since both levels are too small");
  }

 private:
  struct Wish {
    launch::Source source;
    int team_size;
    std::string reason;
  };

  std::optional<launch::Plan> plan_variant(launch::Variant variant, const char* scratch_note) const {
    const bool level0 = variant == launch::Variant::level0_scratch;
    const bool level1 = variant == launch::Variant::level1_scratch;
    launch::ThreadCounts threads = limits_.without_scratch;
    if (level0) threads = limits_.with_level0;
    if (level1) threads = limits_.with_level1;
    if (threads.maximum < 1) return std::nullopt;

    // Level-0 counts hold only at the vector length of their query; the others allow a shorter one.
    const int wanted_vector = fit_vector_length(request_, limits_);
    const int vector = level0 ? wanted_vector : std::min(wanted_vector, floor_power_of_two(threads.maximum));
    int most = std::min(threads.maximum, most_threads()) / vector;
    if (level0) most = std::min(most, team_size_within(request_, limits_.level0_bytes));
    if (level1) most = std::min(most, team_size_within(request_, limits_.level1_bytes));
    // SYCL turns a reduction's team of one into a team of two, whose scratch must fit too.
    const bool is_doubled = limits_.architecture == launch::Architecture::sycl && reduces();
    if (most < (is_doubled && (level0 || level1) ? 2 : 1)) return std::nullopt;

    const Wish wish = wish_for(variant, vector, threads.recommended / vector, most);
    const int team_size = fit_team_size(wish.team_size, most);
    std::string text = concat(facts_of(limits_.architecture).name, ": team size ", team_size,
                              ", vector length ", vector, "; ", wish.reason);
    if (team_size != wish.team_size) {
      text += concat("; ", wish.team_size, " was wanted, but the maximum is ", most,
                     needs_power_of_two() ? " and a reduction needs a power of two" : "");
    }
    if (vector != request_.vector_length) {
      text += concat("; vector length ", request_.vector_length, " is not available");
    }
    return launch::Plan{{team_size, vector, wish.source, variant}, text + scratch_note};
  }

  Wish wish_for(launch::Variant variant, int vector, int recommended, int most) const {
    using launch::Source;
    using launch::Strategy;
    if (request_.team_size > 0) return {Source::user, request_.team_size, "size given in the request"};
    if (settings_.team_size > 0) return {Source::user, settings_.team_size, "size given in the settings"};
    if (request_.tuned_team_size > 0 && settings_.strategy == Strategy::table) {
      const int useful = useful_team_size(vector);
      if (useful < request_.tuned_team_size)
        return {Source::tuned, useful, "tuned size, cut to the little work"};
      return {Source::tuned, request_.tuned_team_size, "tuned size"};
    }

    const Rule rule = rule_for(pattern_, variant, limits_);
    const auto use_recommended = [&](const std::string& why) {
      const int cap = std::max(1, rule.max_threads / vector);
      return Wish{Source::recommended, std::clamp(recommended, 1, cap),
                  concat("team_size_recommended", recommended > cap ? " with a cap" : "", ", since ", why)};
    };
    const bool auto_demanded = settings_.strategy == Strategy::kokkos_auto;
    if (settings_.strategy == Strategy::recommended) return use_recommended("the settings ask for it");
    if (rule.kokkos_auto == AutoIs::unsafe) return use_recommended(rule.reason);
    if (rule.kokkos_auto == AutoIs::valid && !auto_demanded) return use_recommended(rule.reason);
    // Where AUTO is safe it means the recommended size, but knows nothing of our other limits.
    if (recommended < 1 || fit_team_size(recommended, most) != recommended) {
      return use_recommended("AUTO's size would not fit");
    }
    return {Source::kokkos_auto, recommended,
            concat("Kokkos::AUTO, since ", auto_demanded ? "the settings ask for it" : rule.reason)};
  }

  /// Threads beyond the work, or beyond one warp if that is more, would only idle.
  int useful_team_size(int vector) const {
    if (request_.work == 0) return std::numeric_limits<int>::max();
    const Index one_warp = divide_up(facts_of(limits_.architecture).warp_size, vector);
    const Index useful = std::max(ceil_power_of_two(request_.work), one_warp);
    return static_cast<int>(std::min<Index>(useful, std::numeric_limits<int>::max()));
  }

  bool is_host() const { return facts_of(limits_.architecture).family == Family::host; }
  bool reduces() const { return pattern_ == launch::Pattern::parallel_reduce; }
  bool needs_power_of_two() const { return reduces() && !is_host(); }

  /// HIP's arithmetic for a reduction's grid overflows with teams of 1024.
  int most_threads() const {
    return reduces() && facts_of(limits_.architecture).family == Family::hip ? 512 : max_team_threads;
  }

  /// On a GPU a power of two stays one, since a functor may rely on that: team scans do in Kokkos 3.
  int fit_team_size(int wanted, int most) const {
    const int size = std::min(wanted, most);
    const bool rounds = needs_power_of_two() || (!is_host() && wanted == floor_power_of_two(wanted));
    return rounds ? floor_power_of_two(size) : size;
  }

  /// For the largest league that shares this plan in the cache.
  bool within_budget(const launch::Shape& shape) const {
    const std::size_t copies = level1_copies(limits_, ceil_power_of_two(request_.league_size),
                                             shape.team_size * shape.vector_length);
    return shape.team_size <= team_size_within(request_, settings_.scratch_budget / copies);
  }

  launch::Pattern pattern_;
  launch::Request request_;
  launch::Limits limits_;
  launch::Settings settings_;
};

inline launch::Plan decide(const std::string& label, launch::Pattern pattern, const launch::Request& request,
                           const launch::Limits& limits, const launch::Settings& settings) {
  check_request(label, request);
  if (auto plan = Decision(pattern, request, limits, settings).plan()) return *plan;
  if (!wants_scratch(request)) fail(label, "the functor cannot run with even one thread");
  fail(
      label, "scratch of ", request.scratch_per_team, " bytes a team and ", request.scratch_per_thread,
      " bytes a thread fits neither level within the budget, and the functor has no variant without scratch; "
      "add an operator() that takes no seidel::launch::Scratch");
}

}  // namespace seidel::detail

namespace seidel::launch {

/// The plan for `request` under `limits`, which stand in for `settings.limits`.
inline Plan decide(Pattern pattern, const Request& request, const Limits& limits,
                   const Settings& settings = {}) {
  return detail::decide("seidel::launch::decide", pattern, request, limits, settings);
}

}  // namespace seidel::launch
