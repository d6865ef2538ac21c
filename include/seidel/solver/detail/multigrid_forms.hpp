// CG and GMRES around a multigrid cycle for the very matrix A. Their vectors stay in the numbering of the
// cycle's first level, and its last sweep gives most of the product with A.
#pragma once

#include <seidel/multigrid/detail/numbering.hpp>
#include <seidel/solver/detail/cg_iteration.hpp>

namespace seidel::detail {

template <class Sys, class Driver, class SomeMatrix>
bool can_keep_numbering(const Sys& system, const Driver& driver, const SomeMatrix& A) {
  return !system.remove_null_vectors && A.print && driver.plans()[0].rows == system.A.num_rows &&
         driver.multiplies_by(*A.print);
}

template <class Sys, class Driver>
class MultigridCg {
 public:
  using Scalar = typename Sys::Scalar;
  using Space = typename Sys::Space;
  using Vector = typename Sys::Vector;

  MultigridCg(const Sys& system, Driver& driver) : system_(system), space_(system.space), driver_(driver) {}

  CycleEnd run(Cycle<Sys>& cycle) {
    const auto hold = driver_.call_order.hold("seidel::cg", space_);
    driver_.refuse_during_cg("seidel::cg");
    const std::shared_ptr<bool> in_cg(&driver_.is_in_cg, [](bool* flag) { *flag = false; });
    *in_cg = true;
    cycle_ = &cycle;
    vectors_ = driver_.begin_cg(space_, columns_of<const Scalar, Space>(cycle.r), system_.row_scales.sign());
    return CgIteration(system_, *this, cycle).run();
  }

  CgStep step() {
    const auto scalars = driver_.step_cg(space_);
    alpha_ = scalars.curvature.factor;
    if (length(cycle_->scales) == 0) return {scalars.rho.sum, scalars.curvature.sum, scalars.norm};
    store(cycle_->r, vectors_.r);
    return {scalars.rho.sum, scalars.curvature.sum, system_.norm(cycle_->r, cycle_->scales)};
  }

  double estimate(Index /*k*/, const CgStep& step) const { return step.size; }

  void store(const Vector& e) const { store(e, vectors_.e); }

  void store_before(const Vector& e) const {
    store(e, vectors_.e);
    store(cycle_->r, vectors_.p);
    add_scaled(space_, e, e, -alpha_, cycle_->r);
  }

 private:
  void store(const Vector& by_row, const PermutedVector<Scalar>& by_position) const {
    move_rows(space_, driver_.numbering(), columns_of<Scalar, Space>(by_row), by_position);
  }

  const Sys& system_;
  const Space& space_;
  Driver& driver_;
  const Cycle<Sys>* cycle_ = nullptr;
  decltype(std::declval<Driver&>().begin_cg(std::declval<const Space&>(), {}, 1)) vectors_{};
  typename Sys::Real alpha_ = 0;
};

/// `Method` is Gmres, which it runs on a copy of the system whose vectors lie by position.
template <class Sys, class Driver, class Method>
class MultigridGmres {
 public:
  using Scalar = typename Sys::Scalar;
  using Space = typename Sys::Space;
  using Vector = typename Sys::Vector;

  MultigridGmres(const Sys& system, Driver& driver, Index restart)
      : system_(system),
        driver_(driver),
        method_(system_, restart),
        spare_(system.new_vector("seidel::gmres::spare")) {
    system_.preconditioner = [this](const Vector& z, const Vector& r) { system_.with_product(z, {}, r); };
    system_.with_product = [this](const Vector& z, const Vector& y, const Vector& r) {
      driver_.precondition_in_place(system_.space, {z.data()}, {y.data()}, {r.data()});
    };
  }

  MultigridGmres(const MultigridGmres&) = delete;
  MultigridGmres& operator=(const MultigridGmres&) = delete;

  CycleEnd run(Cycle<Sys>& cycle) const {
    const Space& space = system_.space;
    const auto hold = driver_.call_order.hold("seidel::gmres", space);
    driver_.refuse_during_cg("seidel::gmres");
    Cycle<Sys> inner = cycle;
    inner.r = spare_;
    inner.e = cycle.r;
    move_rows(space, driver_.numbering(), columns_of<const Scalar, Space>(cycle.r),
              PermutedVector<Scalar>{inner.r.data()});
    if (length(cycle.scales) > 0) {
      using Real = typename Sys::Real;
      inner.scales = system_.new_reals("seidel::gmres::scales");
      move_rows(space, driver_.numbering(), columns_of<const Real, Space>(cycle.scales),
                PermutedVector<Real>{inner.scales.data()});
    }
    const CycleEnd end = method_.run(inner);
    const auto store = [&](const Vector& by_row, const Vector& by_position) {
      move_rows(space, driver_.numbering(), columns_of<Scalar, Space>(by_row),
                PermutedVector<Scalar>{by_position.data()});
    };
    store(cycle.e, inner.e);
    if (length(inner.earlier_e) > 0)
      store(cycle.earlier_e = system_.new_vector("seidel::gmres::earlier_e"), inner.earlier_e);
    return end;
  }

 private:
  Sys system_;
  Driver& driver_;
  Method method_;
  Vector spare_;
};

}  // namespace seidel::detail
