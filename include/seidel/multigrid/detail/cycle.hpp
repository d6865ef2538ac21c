// The levels in the precision of the cycle, and the recursion through them.
#pragma once

#include <seidel/multigrid/detail/choose_smoothing.hpp>
#include <seidel/multigrid/detail/floating_parts.hpp>
#include <seidel/multigrid/detail/hierarchy.hpp>
#include <seidel/multigrid/detail/level.hpp>
#include <seidel/multigrid/detail/level_smoother.hpp>
#include <seidel/multigrid/detail/level_sweeps.hpp>
#include <seidel/multigrid/detail/level_table.hpp>

namespace seidel::detail {

template <class Outer>
struct CycleChoices {
  CycleShape shape;
  bool solves_last;
  std::vector<std::optional<SmoothingFor<Outer>>> smoothings;  // what the caller chose for each level
};

/// `Outer` has the caller's scalar, and `Stored` the cycle's.
template <class Outer, class Stored>
class MultigridCycle {
 public:
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Memory = typename Stored::memory_space;
  using Plain = PlainLevel<typename Outer::Csr>;

  std::vector<LevelPlan> plans;

  /// With an `earlier` cycle, it takes that one's smoothers and layouts.
  MultigridCycle(const char* call, const Space& space, const std::vector<Plain>& given,
                 const CycleChoices<Outer>& choices, const MultigridCycle* earlier)
      : plans(earlier != nullptr ? earlier->plans : std::vector<LevelPlan>(given.size())),
        levels_(given.size()),
        shape_(choices.shape) {
    for (std::size_t k = 0; k < given.size(); ++k) {
      const std::string name = level_name(call, k);
      Level<Stored>& level = levels_[k];
      level.rows = plans[k].rows = given[k].A.num_rows;
      plans[k].entries = length(given[k].A.entries);
      if (k + 1 == given.size() && choices.solves_last) {
        invert(name.c_str(), space, given[k].A, k == 0 ? nullptr : &given[k - 1]);
      } else {
        const auto A = rounded(level_name(call, k, "A").c_str(), space, given[k].A);
        if (earlier != nullptr) {
          take_smoother(space, level, earlier->levels_[k]);
        } else {
          add_smoother(name.c_str(), space, k, given, A, choices.smoothings[k]);
        }
        level.engine->set_values(name.c_str(), space, A, std::nullopt);
      }
      level.allocate_vectors(space);
      if (k > 0)
        add_transfers(call, space, k - 1, given[k - 1],
                      earlier != nullptr ? &earlier->levels_[k - 1] : nullptr);
    }
    for (std::size_t k = 0; k < given.size(); ++k) plans[k].asymmetry = find_asymmetry(space, k, given[k]);
  }

  const Level<Stored>& top() const { return levels_[0]; }

  std::size_t bytes() const {
    std::size_t total = 0;
    for (const Level<Stored>& level : levels_) total += level.bytes();
    return total;
  }

  /// From top().b. With `keeps`, the result may hold a product for A x.
  Swept<Scalar> run(const Space& space, bool keeps) {
    visit(space, 0, Start::from_zero, keeps);
    return top().swept;
  }

 private:
  // NOLINTNEXTLINE(misc-no-recursion): no deeper than there are levels
  void visit(const Space& space, std::size_t k, Start start, bool keeps) {
    Level<Stored>& level = levels_[k];
    if (!level.engine) return level.solve(space);
    const bool is_last = k + 1 == levels_.size();
    level.smooth(space, start, level.before, !is_last);
    if (!is_last) {
      Level<Stored>& next = levels_[k + 1];
      level.restrict_residual(space, next.b);
      visit(space, k + 1, Start::from_zero, false);
      if (shape_ == CycleShape::w && next.engine) visit(space, k + 1, Start::from_x, false);
      level.prolongator.multiply(space, level.swept.x, next.swept.x, 1);
    }
    level.smooth(space, Start::from_x, level.after, keeps);
  }

  static typename Stored::Csr rounded([[maybe_unused]] const char* call, [[maybe_unused]] const Space& space,
                                      const typename Outer::Csr& A) {
    if constexpr (std::is_same_v<Outer, Stored>) {
      return A;
    } else {
      check_single_range(call, space, A, Rounded::all);
      return {A.num_rows, A.num_cols, A.row_map, A.entries, copy_as<Scalar, Memory>(space, A.values)};
    }
  }

  void invert(const char* call, const Space& space, const typename Outer::Csr& A, const Plain* above) {
    const DenseInverse<typename Outer::scalar_type> inverse(
        space, A,
        above == nullptr ? HostArray<const double>() : coarse_noise(space, above->R, above->A, above->P));
    const auto exact = inverse.values();
    const std::vector<Scalar> values(exact.begin(), exact.end());
    if (!std::all_of(values.begin(), values.end(), [](const Scalar& value) { return is_finite(value); }))
      fail(call, "the inverse of A lies outside the range of the cycle's precision; scale the matrix");
    levels_.back().inverse = to_device<Memory>(space, "seidel::Multigrid::inverse", values);
    plans.back().smoother = "solved directly";
    plans.back().reason = inverse.rank() == A.num_rows
                              ? "it is small"
                              : concat("it is small, and singular with rank ", inverse.rank());
  }

  void add_smoother(const char* call, const Space& space, std::size_t k, const std::vector<Plain>& given,
                    const typename Stored::Csr& A, const std::optional<SmoothingFor<Outer>>& chosen) {
    const auto [smoothing, reason, largest_eigenvalue] =
        chosen ? ChosenSmoothing<Outer>{*chosen, "as given"} : choose_smoothing<Outer>(call, space, given, k);
    Level<Stored>& level = levels_[k];
    level.engine = level_engine<Outer, Stored>(call, space, A, given[k].block_size, smoothing.method);
    if (largest_eigenvalue > 0) level.engine->take_eigenvalue(largest_eigenvalue);
    level.before = smoothing.before;
    level.after = smoothing.after.value_or(mirrored(smoothing.before));
    for (const Sweep& sweep : std::array{level.before, level.after}) {
      check_count(call, sweep.count);
      level.engine->check_sweep(call, sweep.direction, accept_omega<Scalar>(call, sweep.omega));
    }
    plans[k].smoother = describe<Outer>(smoothing, level.after);
    plans[k].reason = k + 1 == levels_.size() && !chosen ? "too large to solve; " + reason : reason;
  }

  static void take_smoother(const Space& space, Level<Stored>& level, const Level<Stored>& earlier) {
    level.engine = earlier.engine->with_room_for_new_values(space);
    level.before = earlier.before;
    level.after = earlier.after;
  }

  void add_transfers(const char* call, const Space& space, std::size_t k, const Plain& given,
                     const Level<Stored>* earlier) {
    Level<Stored>& level = levels_[k];
    const auto fine = level.numbering(), coarse = levels_[k + 1].numbering();
    const Index rows = level.corrected_rows = level.rows_to_correct(), coarse_rows = levels_[k + 1].rows;
    if (earlier != nullptr && earlier->corrected_rows != rows) earlier = nullptr;
    const std::string P = level_name(call, k, "P"), R = level_name(call, k, "R");
    level.prolongator = {
        P.c_str(), space,
        renumbered(space, rounded(P.c_str(), space, given.P), fine, rows, coarse, coarse_rows),
        earlier != nullptr ? &earlier->prolongator : nullptr};
    level.restriction = {
        R.c_str(), space,
        renumbered(space, rounded(R.c_str(), space, given.R), coarse, coarse_rows, fine, rows),
        earlier != nullptr ? &earlier->restriction : nullptr};
  }

  std::string find_asymmetry(const Space& space, std::size_t k, const Plain& given) const {
    const Level<Stored>& level = levels_[k];
    if (!level.engine) return "";
    if (!level.engine->is_symmetric()) return "its smoother is not symmetric";
    // With no correction between them, symmetric sweeps need not come in equal numbers.
    const bool is_one_run = k + 1 == levels_.size() && level.before.direction == Direction::symmetric &&
                            (level.after.count == 0 || (level.after.direction == Direction::symmetric &&
                                                        level.after.omega == level.before.omega));
    if (!is_one_run && !is_mirror_image(level.before, level.after))
      return "its sweeps after the correction do not mirror those before";
    if (given.is_r_given && !is_scaled_adjoint(space, given.R, given.P)) return "its R is no multiple of P^H";
    return "";
  }

  std::vector<Level<Stored>> levels_;
  CycleShape shape_;
};

}  // namespace seidel::detail
