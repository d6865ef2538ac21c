// One level of a cycle: its smoother or its inverse, its transfers, and its vectors in its own numbering.
#pragma once

#include <seidel/multigrid/detail/dense_solve.hpp>
#include <seidel/multigrid/detail/transfer.hpp>
#include <seidel/smoother/detail/engine.hpp>

namespace seidel::detail {

/// `rest` is b, less any product that the last sweep has kept.
template <class Scalar>
struct StoreLevelResidual {
  DiagonalBlocks<Scalar> diagonal;
  PermutedVector<Scalar> x, rest, residual;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index p, const Scalar& product) const {
    residual(p) = rest(p) - (product + diagonal.times(p, x));
  }

  KOKKOS_FUNCTION bool is_plain() const { return diagonal.size == 1; }

  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void store_plainly(Index first, const Scalar* products) const {
    Scalar left[count];
    for (int r = 0; r < count; ++r)
      left[r] = rest(first + r) - (products[r] + diagonal.values[first + r] * x(first + r));
    for (int r = 0; r < count; ++r) residual(first + r) = left[r];
  }
};

template <class Stored>
struct Level {
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Memory = typename Stored::memory_space;
  using Vector = PermutedVector<Scalar>;

  Index rows = 0;
  Index corrected_rows = 0;                // the first positions, which alone the transfers read and write
  std::unique_ptr<Engine<Stored>> engine;  // null if the level is solved
  Array<Scalar, Memory> inverse;
  Sweep before, after;
  Transfer<Stored> prolongator, restriction;

  Vector b;
  /// Where x lies, and what else the last sweep has left. Each cycle passes through the same values.
  Swept<Scalar> swept;

  Numbering<typename Stored::ordinal_type> numbering() const {
    if (!engine || engine->layout().keeps_numbering) return {};
    return {engine->layout().order.data(), engine->layout().position.data()};
  }

  /// A forward sweep with an omega of 1 leaves no residual in its last color, and a backward one overwrites
  /// that color first. So the transfers can leave it out, which on two colors is half of them.
  Index rows_to_correct() const {
    const auto solves = [](const Sweep& sweep, Direction direction) {
      return sweep.direction == direction && sweep.count > 0 && sweep.omega == 1;
    };
    if (!engine || engine->splitting() != Splitting::sor || !solves(before, Direction::forward) ||
        !solves(after, Direction::backward))
      return rows;
    const auto& layout = engine->layout();
    const Diagonal<Scalar>& diagonal = engine->matrix().values.diagonal;
    if (layout.stages.empty() || layout.format.node_size > 1 || !diagonal.are_reciprocal || diagonal.may_skip)
      return rows;
    const Stage& last = layout.stages.back();
    return last.kind == StageKind::level && last.end == rows ? last.begin : rows;
  }

  void allocate_vectors(const Space& space) {
    const auto add = [&] { return pool_.add_slots(space, engine ? engine->layout().slots() : rows); };
    b = add();
    spare_ = add();
    if (!engine) swept.x = spare_;
    if (!engine || engine->sweeps_in_place()) return;
    swept.x = add();
    by_row_ = add();
  }

  std::size_t bytes() const {
    return (engine ? engine->bytes() : 0) + bytes_of(inverse) + prolongator.bytes() + restriction.bytes() +
           pool_.bytes();
  }

  void solve(const Space& space) const {
    if (rows > 0)
      launch_job(space, "seidel::Multigrid::solve", rows, 0,
                 DenseProduct<Space, Scalar>{inverse.data(), rows, swept.x, b});
  }

  /// With `keeps`, a method may keep one triangle's product with the result.
  void smooth(const Space& space, Start start, const Sweep& sweep, bool keeps) {
    const auto columns = [&](const Vector& vector) { return as_columns<Scalar>(vector, rows, 1); };
    SweepArguments<Scalar> given{
        "seidel::Multigrid", start,           columns(swept.x), columns(b).as_input(),
        std::nullopt,        sweep.direction, sweep.count,      static_cast<real_t<Scalar>>(sweep.omega)};
    if (engine->sweeps_in_place()) {
      given.in_place = keeps ? InPlace::keeping : InPlace::yes;
      swept = engine->sweep_in_place(space, given);
      return;
    }
    given.x = columns(by_row_);
    given.b = columns(spare_).as_input();
    scatter(space, engine->layout(), columns(spare_), b);
    if (start == Start::from_x) scatter(space, engine->layout(), given.x, swept.x);
    engine->sweep(space, given);
    gather(space, engine->layout(), swept.x, given.x);
  }

  /// Finds only the part of the residual that the restriction reads.
  void restrict_residual(const Space& space, const Vector& coarse_b) const {
    static const std::string label = "seidel::Multigrid::residual";
    const Index size = engine->layout().format.node_size;
    const Vector residual = swept.kept ? swept.kept : spare_;
    StageRunner(space, engine->matrix())
        .run_unordered(label, restriction.first_read() / size * size,
                       divide_up(restriction.end_read(), size) * size, unknown_products(swept),
                       StoreLevelResidual<Scalar>{engine->matrix().diagonal_blocks(), swept.x,
                                                  swept.kept ? swept.kept : b, residual});
    restriction.multiply(space, coarse_b, residual, 0);
  }

 private:
  typename Stored::template Pool<Scalar> pool_;
  Vector spare_, by_row_;
};

}  // namespace seidel::detail
