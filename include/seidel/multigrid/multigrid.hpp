#pragma once

#include <ostream>
#include <seidel/multigrid/detail/driver.hpp>
#include <seidel/multigrid/detail/given_levels.hpp>
#include <seidel/multigrid/detail/smoothed_aggregation.hpp>
#include <seidel/multigrid/detail/solver_memory.hpp>

namespace seidel {

/// A multigrid cycle as a preconditioner, on levels that it builds from a matrix or that the caller gives.
/// docs/multigrid.md describes it.
///
/// It keeps its own copy of the matrices. Cycles do not wait for the device, and calls on one Multigrid run
/// in turn. A call that throws changes neither it nor the caller's vectors.
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class Multigrid {
  using Stored = detail::StoredMatrix<Scalar, Ordinal, Offset, detail::plain_device<Device>>;
  using Hierarchy = detail::Hierarchy<typename Stored::Csr>;

 public:
  using execution_space = typename Device::execution_space;
  using memory_space = typename Device::memory_space;
  using Level = MultigridLevel<Scalar, Ordinal, Offset, detail::plain_device<Device>>;
  using Options = MultigridOptions<Scalar, Ordinal, detail::plain_device<Device>>;

  /// Holds no levels until another is moved into it.
  Multigrid() = default;

  /// Builds the levels by smoothed aggregation. Waits until setup is done.
  template <class Matrix, class = detail::plain_t<Matrix>>
  Multigrid(const execution_space& space, const Matrix& A, const Options& options = {}) {
    set_up(space, {}, options, [&](const char* call) {
      return detail::aggregated_hierarchy<Stored>(call, space, A, options, nullptr);
    });
  }

  /// The finest level comes first. Waits until setup is done.
  Multigrid(const execution_space& space, const std::vector<Level>& levels, const Options& options = {}) {
    set_up(space, levels, options, [&](const char* call) {
      if (options.near_null_vectors || options.block_size != 0 ||
          options.strength_threshold != Options().strength_threshold) {
        detail::fail(call,
                     "near_null_vectors, block_size and strength_threshold are for building levels from a "
                     "matrix, but the levels are given");
      }
      return detail::given_hierarchy<Stored>(call, space, levels, nullptr);
    });
  }

  /// One cycle from zero, for Views of rank 1 or 2. Never reads z.
  template <class Z, class R>
  void precondition(const execution_space& space, const Z& z, const R& r) const {
    const char* const call = "seidel::Multigrid::precondition";
    const auto output = detail::columns_of<Scalar, execution_space>(z);
    const auto input = detail::columns_of<const Scalar, execution_space>(r);
    detail::require_rows(call, "z", output, num_rows(), "rows");
    detail::require_rows(call, "r", input, num_rows(), "rows");
    detail::require_output_for(call, "z", output, "r", input);
    const auto hold = order_->hold(call, space);
    for (detail::Index j = 0; j < input.count; ++j)
      driver_->precondition(space, output.batch(j, 1), input.batch(j, 1));
  }

  /// Takes new values for the matrices that setup was given, and forms the others again. The smoothers stay
  /// as they were chosen. Waits until it is done.
  void update_values(const execution_space& space, const std::vector<Level>& levels) {
    update(space,
           [&](const char* call) { return detail::given_hierarchy<Stored>(call, space, levels, &origin_); });
  }

  /// The same for a Multigrid that has built its levels. It keeps their prolongators.
  template <class Matrix, class = detail::plain_t<Matrix>>
  void update_values(const execution_space& space, const Matrix& A) {
    update(space, [&](const char* call) {
      return detail::aggregated_hierarchy<Stored>(call, space, A, {}, &origin_);
    });
  }

  std::int64_t num_levels() const { return static_cast<std::int64_t>(impl_driver().plans().size()); }
  std::int64_t num_rows() const {
    require_levels();
    return rows_;
  }

  /// The entries of all levels' matrices, divided by those of the first.
  double operator_complexity() const { return detail::operator_complexity(impl_driver().plans()); }

  /// Whether the cycle is a Hermitian operator if every A is one, as CG needs.
  bool is_symmetric() const { return impl_asymmetry().empty(); }

  /// Why aggregation may not suit the matrix that the levels were built from. It is empty if nothing says so.
  const std::string& warning() const { return origin_.warning; }

  /// The memory that it holds in memory_space, workspace included.
  std::size_t bytes() const {
    return impl_driver().bytes() + origin_.bytes() + (solver_memory_ ? solver_memory_->bytes() : 0);
  }

  /// Prints a table of the levels, their smoothers, and the reasons for those.
  friend std::ostream& operator<<(std::ostream& out, const Multigrid& multigrid) {
    out << detail::table_of(multigrid.impl_driver().plans());
    return multigrid.warning().empty() ? out : out << "warning: " << multigrid.warning() << '\n';
  }

  /// Not part of the interface.
  using impl_multigrid = Multigrid;
  detail::CycleDriver<Stored>& impl_driver() const {
    require_levels();
    return *driver_;
  }
  std::shared_ptr<detail::SolverMemory> impl_exchange_memory(
      const char* call, const execution_space& space, std::shared_ptr<detail::SolverMemory> memory) const {
    require_levels();
    const auto hold = order_->hold(call, space);
    return std::exchange(solver_memory_, std::move(memory));
  }
  std::string impl_asymmetry() const {
    const auto& plans = impl_driver().plans();
    for (std::size_t k = 0; k < plans.size(); ++k) {
      if (!plans[k].asymmetry.empty()) return detail::concat("on level ", k, ", ", plans[k].asymmetry);
    }
    return "";
  }

 private:
  template <class Build>
  void set_up(const execution_space& space, const std::vector<Level>& given, const Options& options,
              const Build& build) {
    const char* const call = "seidel::Multigrid";
    const detail::Region region(call);
    detail::refuse_capture(call, space);
    detail::require_threads(space, call);
    if (options.direct_rows < 0)
      detail::fail(call, "direct_rows is ", options.direct_rows, "; it must not be negative");
    detail::naming_memory_errors(call, [&] {
      Hierarchy hierarchy = build(call);
      const bool smooths_last = !given.empty() && given.back().smoothing;
      detail::CycleChoices<Stored> choices{
          options.cycle, !smooths_last && hierarchy.levels.back().A.num_rows <= options.direct_rows, {}};
      for (std::size_t k = 0; k < hierarchy.levels.size(); ++k)
        choices.smoothings.push_back(k < given.size() && given[k].smoothing ? given[k].smoothing
                                                                            : options.smoothing);
      driver_ = detail::make_cycle<Stored>(call, space, hierarchy.levels, choices, options.precision);
      origin_ = std::move(hierarchy.origin);
    });
    rows_ = driver_->plans()[0].rows;
    order_ = std::make_unique<const detail::CallOrder<execution_space>>(driver_->call_order);
  }

  template <class Build>
  void update(const execution_space& space, const Build& build) {
    const char* const call = "seidel::Multigrid::update_values";
    const detail::Region region(call);
    detail::refuse_capture(call, space);
    require_levels();
    const auto hold = order_->hold(call, space);
    driver_->refuse_during_cg(call);
    driver_ = detail::naming_memory_errors(
        call, [&] { return driver_->with_values(call, space, build(call).levels); });
  }

  void require_levels() const {
    if (!order_)
      detail::fail("seidel", "the Multigrid holds no levels: it was default-constructed or moved from");
  }

  // update_values replaces the driver, so a call takes its turn before it reads that.
  std::unique_ptr<const detail::CallOrder<execution_space>> order_;
  std::int64_t rows_ = 0;
  detail::Origin<typename Stored::Csr> origin_;
  std::unique_ptr<detail::CycleDriver<Stored>> driver_;
  mutable std::shared_ptr<detail::SolverMemory> solver_memory_;
};

template <class Space, class Scalar, class Ordinal, class Offset, class Device>
Multigrid(const Space&, const std::vector<MultigridLevel<Scalar, Ordinal, Offset, Device>>&,
          const std::common_type_t<MultigridOptions<Scalar, Ordinal, Device>>& = {})
    -> Multigrid<Scalar, Ordinal, Offset, Device>;

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
Multigrid(const Space&, const Matrix&,
          const MultigridOptions<typename Plain::scalar_type, typename Plain::ordinal_type,
                                 detail::device_for<Space, Matrix>>& = {})
    -> Multigrid<typename Plain::scalar_type, typename Plain::ordinal_type, typename Plain::offset_type,
                 detail::device_for<Space, Matrix>>;

}  // namespace seidel
