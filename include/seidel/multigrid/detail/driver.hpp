// A cycle as its callers see it, in their own precision: Multigrid's calls, CG and GMRES.
#pragma once

#include <seidel/launch/detail/replay.hpp>
#include <seidel/multigrid/detail/cg_steps.hpp>
#include <seidel/multigrid/detail/cycle.hpp>
#include <seidel/multigrid/detail/exact_copy.hpp>

namespace seidel::detail {

template <class Outer>
class CycleDriver {
 public:
  using Scalar = typename Outer::scalar_type;
  using Space = typename Outer::execution_space;
  using Vector = PermutedVector<Scalar>;

  virtual ~CycleDriver() = default;

  /// Whoever calls the members below holds it.
  const CallOrder<Space> call_order;

  /// CG's vectors lie in the driver, so a monitor must not begin another solve or replace it.
  bool is_in_cg = false;

  void refuse_during_cg(const char* call) const {
    if (is_in_cg) fail(call, "seidel::cg is solving with this Multigrid; give its monitor another");
  }

  virtual const std::vector<LevelPlan>& plans() const = 0;
  virtual std::size_t bytes() const = 0;
  /// Leaves this one as it is.
  virtual std::unique_ptr<CycleDriver> with_values(
      const char* call, const Space& space,
      const std::vector<PlainLevel<typename Outer::Csr>>& levels) const = 0;
  /// For one column in the caller's numbering.
  virtual void precondition(const Space& space, const Columns<Scalar>& z, const Columns<const Scalar>& r) = 0;

  /// Whether the members below can stand for a solver's matrix, which has this fingerprint.
  virtual bool multiplies_by(const Fingerprint& print) const = 0;
  virtual Numbering<typename Outer::ordinal_type> numbering() const = 0;
  /// z = M r and, unless it is empty, y = A z, all by position.
  virtual void precondition_in_place(const Space& space, const Vector& z, const Vector& y,
                                     const Vector& r) = 0;
  /// Begins to solve A e = r from zero. The vectors are allocated once.
  virtual CgVectors<Scalar> begin_cg(const Space& space, const Columns<const Scalar>& r, int sign) = 0;
  /// It waits.
  virtual CgScalars<real_t<Scalar>> step_cg(const Space& space) = 0;

 protected:
  explicit CycleDriver(const CallOrder<Space>& order) : call_order(order) {}
};

template <class Outer, class Stored>
class CycleDriverFor final : public CycleDriver<Outer> {
  using Base = CycleDriver<Outer>;
  using typename Base::Scalar;
  using typename Base::Space;
  using typename Base::Vector;
  using Real = real_t<Scalar>;
  using Inner = typename Stored::scalar_type;
  using Memory = typename Outer::memory_space;
  using Csr = typename Outer::Csr;
  static constexpr bool is_rounded = !std::is_same_v<Outer, Stored>;

 public:
  CycleDriverFor(const char* call, const Space& space, const std::vector<PlainLevel<Csr>>& levels,
                 const CycleChoices<Outer>& choices, const CycleDriverFor* earlier)
      : Base(earlier != nullptr ? earlier->call_order : CallOrder<Space>(space)),
        choices_{choices.shape, choices.solves_last, {}},
        cycle_(call, space, levels, choices, earlier != nullptr ? &earlier->cycle_ : nullptr),
        print_(levels[0].print) {
    if (is_rounded && top().engine)
      exact_ = exact_copy<Outer>(space, top().engine->matrix().layout, levels[0].A);
    run_cycle(space, false);
    fence(space, call);
  }

  const std::vector<LevelPlan>& plans() const override { return cycle_.plans; }

  std::size_t bytes() const override { return cycle_.bytes() + exact_.values.bytes() + pool_.bytes(); }

  std::unique_ptr<Base> with_values(const char* call, const Space& space,
                                    const std::vector<PlainLevel<Csr>>& levels) const override {
    return std::make_unique<CycleDriverFor>(call, space, levels, choices_, this);
  }

  void precondition(const Space& space, const Columns<Scalar>& z, const Columns<const Scalar>& r) override {
    const auto cycle = [&] {
      move_rows(space, numbering(), r, top().b);
      move_rows(space, numbering(), z, run_cycle(space, false).x);
    };
    if (!this->is_in_cg) return cycle();
    // CG's residual lies in the cycle's input, and its diagnosis of a slow solve comes here.
    const auto saved = allocate<Inner, Memory>(space, "seidel::cg::residual", top().rows);
    const auto residual = columns_of<Inner, Space>(saved);
    move_rows(space, numbering(), residual, top().b);
    cycle();
    move_rows(space, numbering(), residual.as_input(), top().b);
    fence(space, "seidel::cg::residual");
  }

  bool multiplies_by(const Fingerprint& print) const override {
    return top().engine && print_.matches(print) && !top().engine->matrix().values.are_rounded;
  }

  Numbering<typename Outer::ordinal_type> numbering() const override { return top().numbering(); }

  void precondition_in_place(const Space& space, const Vector& z, const Vector& y, const Vector& r) override {
    const Numbering<typename Outer::ordinal_type> same;
    move_rows(space, same, as_columns<Scalar>(r, top().rows, 1).as_input(), top().b);
    const Swept<Inner> swept = run_cycle(space, !is_rounded);
    move_rows(space, same, as_columns<Scalar>(z, top().rows, 1), swept.x);
    if (!y) return;
    if constexpr (is_rounded) {
      add_cg_vectors(space);
      move_rows(space, same, as_columns<Scalar>(cg_.p, top().rows, 1), swept.x);
      multiply(space, exact_, {cg_.p}, y);
    } else {
      multiply(space, top().engine->matrix(), swept, y);
    }
  }

  CgVectors<Scalar> begin_cg(const Space& space, const Columns<const Scalar>& r, int sign) override {
    static const std::string label = "seidel::Multigrid::clear";
    add_cg_vectors(space);
    for (const Vector& vector : std::array{cg_.e, cg_.p, cg_.q})
      fill_with(space, label, vector.slots, top().rows, Scalar(0));
    fill_with(space, label, cg_.scalars, 1, CgScalars<Real>{{}, {}, 0, static_cast<Real>(sign)});
    move_rows(space, numbering(), r, top().b);
    if (is_rounded) move_rows(space, numbering(), r, cg_.r);
    return cg_;
  }

  CgScalars<Real> step_cg(const Space& space) override {
    cg_graph_.run(space, [this](const Space& on) { launch_cg_step(on); });
    fence(space, "seidel::cg");
    return scalars_on_host_(0);
  }

 private:
  const Level<Stored>& top() const { return cycle_.top(); }

  /// A replay does not pass through the levels, so what they would say is kept with it.
  Swept<Inner> run_cycle(const Space& space, bool keeps) {
    auto& [graph, swept] = cycles_[keeps ? 1 : 0];
    graph.run(space, [this, keeps, &result = swept](const Space& on) { result = cycle_.run(on, keeps); });
    return swept;
  }

  void add_cg_vectors(const Space& space) {
    if (cg_.scalars != nullptr) return;
    typename Outer::template Pool<Scalar> pool;
    const auto add = [&] { return pool.add_vector(space, top().engine->layout()); };
    CgVectors<Scalar> fresh{add(), {}, add(), add(), nullptr};
    if constexpr (is_rounded) {
      fresh.r = add();
    } else {
      fresh.r = top().b;
    }
    scalars_ = allocate<CgScalars<Real>, Memory>(space, "seidel::cg::scalars", 1);
    scalars_on_host_ = decltype(scalars_on_host_)("seidel::cg::scalars", 1);
    fresh.scalars = scalars_.data();
    cg_ = fresh;
    pool_ = std::move(pool);
  }

  /// Into y, or else into CG's directions.
  void multiply(const Space& space, const Outer& A, const Swept<Scalar>& z, const Vector& y) const {
    static const std::string label = "seidel::Multigrid::multiply";
    Vector b;
    if constexpr (!is_rounded) b = top().b;
    StageRunner(space, A).run_unordered(label, 0, top().rows, unknown_products(z),
                                        MultiplyResult<Scalar>{A.diagonal_blocks(), z.x, b, z.kept, y, cg_});
  }

  void launch_cg_step(const Space& space) {
    static const std::string label = "seidel::Multigrid::direction";
    const Index rows = top().rows;
    const Swept<Inner> z = cycle_.run(space, !is_rounded);
    store_inner_product<Memory>(space, rows, SumForBeta<Real>{{}, cg_.scalars}, &cg_.scalars->rho, cg_.r,
                                z.x);
    if constexpr (is_rounded) {
      for_each(space, label, rows, AdvanceDirection<Scalar, Inner>{cg_, z.x});
      multiply(space, exact_, {cg_.p}, cg_.q);
    } else {
      multiply(space, top().engine->matrix(), z, {});
    }
    store_inner_product<Memory>(space, rows, SumForAlpha<Real>{{}, cg_.scalars}, &cg_.scalars->curvature,
                                cg_.p, cg_.q);
    using Advance = UsersTerms<int, AdvanceSolution<Scalar, Inner>, 1>;
    reduce_as(space, "seidel::Multigrid::advance", Update<Advance>{{{rows, 1}, {cg_, top().b}}},
              op::norm2(view_of<Memory>(cg_.r, rows)).into(Kokkos::View<Real, Memory>(&cg_.scalars->norm)));
    for_each(space, "seidel::Multigrid::report", 1,
             ReportScalars<Real>{cg_.scalars, scalars_on_host_.data()});
  }

  CycleChoices<Outer> choices_;
  MultigridCycle<Outer, Stored> cycle_;
  Fingerprint print_;
  Outer exact_;  // the first A in the solver's precision, if the cycle's is another
  std::pair<ReplayedLaunches<Space>, Swept<Inner>> cycles_[2];  // by whether it keeps a product

  typename Outer::template Pool<Scalar> pool_;
  CgVectors<Scalar> cg_{};
  Array<CgScalars<Real>, Memory> scalars_;
  Array<CgScalars<Real>, ResultMemory<Space>> scalars_on_host_;
  ReplayedLaunches<Space> cg_graph_;
};

/// All of a cycle's kernels are instantiated from here, so an `extern template` of this function keeps them
/// out of a translation unit.
template <class Outer>
std::unique_ptr<CycleDriver<Outer>> make_cycle(const char* call, const typename Outer::execution_space& space,
                                               const std::vector<PlainLevel<typename Outer::Csr>>& levels,
                                               const CycleChoices<Outer>& choices, Precision precision) {
  using Single = StoredMatrix<single_t<typename Outer::scalar_type>, typename Outer::ordinal_type,
                              typename Outer::offset_type, typename Outer::device_type>;
  if (precision == Precision::single)
    return std::make_unique<CycleDriverFor<Outer, Single>>(call, space, levels, choices, nullptr);
  return std::make_unique<CycleDriverFor<Outer, Outer>>(call, space, levels, choices, nullptr);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SEIDEL_CYCLE(linkage, Stored)                                                             \
  linkage template std::unique_ptr<CycleDriver<compiled::Stored>> make_cycle<compiled::Stored>(   \
      const char*, const compiled::Space&, const std::vector<PlainLevel<compiled::Stored::Csr>>&, \
      const CycleChoices<compiled::Stored>&, Precision)
// NOLINTEND(bugprone-macro-parentheses)

#ifdef SEIDEL_COMPILED_MULTIGRID
SEIDEL_CYCLE(extern, Real);
SEIDEL_CYCLE(extern, Complex);
#endif

}  // namespace seidel::detail
