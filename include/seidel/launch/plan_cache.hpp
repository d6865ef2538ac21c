// The process's launch settings, and the plans made under them.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <seidel/launch/request.hpp>
#include <seidel/launch/settings.hpp>
#include <seidel/support/detail/integers.hpp>
#include <string>
#include <tuple>
#include <vector>

namespace seidel::launch {

struct CachedPlan {
  std::string label;
  std::int64_t size = 0;  ///< the work, or else the league size, rounded up to a power of two
  Plan plan;
};

}  // namespace seidel::launch

namespace seidel::detail {

/// One object for each combination of types: its address names a kernel, without RTTI. It is not
/// const, so that no linker folds two into one.
template <class... Types>
inline char type_token = 0;

/// All that a plan depends on, but for the settings: changing those empties the cache.
struct PlanKey {
  PlanKey(const void* kernel, const std::string& label, const launch::Request& request, int device,
          int concurrency)
      : fields(reinterpret_cast<std::uintptr_t>(kernel), std::hash<std::string>{}(label),
               ceil_log2(request.league_size), request.work == 0 ? -1 : ceil_log2(request.work),
               request.team_size, request.tuned_team_size, request.vector_length, request.scratch_per_team,
               request.scratch_per_thread, device, concurrency) {}

  bool operator<(const PlanKey& other) const { return fields < other.fields; }

  std::tuple<std::uintptr_t, std::size_t, int, int, int, int, int, std::size_t, std::size_t, int, int> fields;
};

class PlanCache {
 public:
  static constexpr std::size_t capacity = 4096;

  /// Never destroyed, since a static object's destructor may still launch.
  static PlanCache& instance() {
    static PlanCache& cache = *new PlanCache;
    return cache;
  }

  /// On a miss, `make(settings)` gives the CachedPlan, and the oldest plan makes room for it.
  template <class Make>
  launch::Shape find_or_make(const PlanKey& key, const Make& make) {
    const std::lock_guard<std::mutex> lock(mutex_);
    auto found = plans_.find(key);
    if (found == plans_.end()) {
      found = plans_.emplace(key, make(current_settings())).first;
      oldest_first_.push_back(found);
      if (plans_.size() > capacity) {
        plans_.erase(oldest_first_.front());
        oldest_first_.pop_front();
      }
    }
    return found->second.plan.shape;
  }

  std::vector<launch::CachedPlan> plans() {
    const std::lock_guard<std::mutex> lock(mutex_);
    std::vector<launch::CachedPlan> all;
    all.reserve(oldest_first_.size());
    for (const auto& entry : oldest_first_) all.push_back(entry->second);
    return all;
  }

  launch::Settings settings() {
    const std::lock_guard<std::mutex> lock(mutex_);
    return current_settings();
  }

  void configure(const launch::Settings& settings) {
    const std::lock_guard<std::mutex> lock(mutex_);
    settings_ = settings;
    oldest_first_.clear();
    plans_.clear();
  }

 private:
  using Plans = std::map<PlanKey, launch::CachedPlan>;

  const launch::Settings& current_settings() {
    if (!settings_) settings_ = settings_from_environment();
    return *settings_;
  }

  std::mutex mutex_;
  std::optional<launch::Settings> settings_;
  Plans plans_;
  std::deque<Plans::iterator> oldest_first_;
};

}  // namespace seidel::detail

namespace seidel::launch {

/// The settings in force: those last configured, or else those of the environment.
inline Settings settings() { return detail::PlanCache::instance().settings(); }

/// Replaces the settings and forgets every plan.
inline void configure(const Settings& settings) {
  if (settings.team_size < 0) {
    detail::fail("seidel::launch::configure", "team_size is ", settings.team_size, "; use 0 for none");
  }
  detail::PlanCache::instance().configure(settings);
}

/// The cached plans, oldest first.
inline std::vector<CachedPlan> plans() { return detail::PlanCache::instance().plans(); }

}  // namespace seidel::launch
