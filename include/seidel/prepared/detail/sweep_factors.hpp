// The two factors of a symmetric sweep, for a solver that works with them apart.
//
// With E = 1 / (omega * dinv) and K = 2 E - D, a symmetric sweep from zero solves with (E + L) K^-1 (E + U),
// and A = (E + L) + (E + U) - K. DILU has its pivots for E, and solves with (E + L) E^-1 (E + U).
#pragma once

#include <seidel/prepared/detail/compiled.hpp>
#include <seidel/prepared/detail/relaxation.hpp>
#include <seidel/prepared/detail/stage_runner.hpp>

namespace seidel::detail {

/// Which of the two a method's sweep is, with its stored diagonal and schedule.
enum class Splitting { other, sor, dilu };

template <class Scalar>
struct StoreFactorProduct {
  PermutedVector<Scalar> y, x, inverses;
  Scalar omega;

  KOKKOS_FUNCTION void operator()(Index p, const Scalar& product) const {
    y(p) = product + reciprocal(omega * inverses(p)) * x(p);
  }
};

template <class Stored>
struct SweepFactors {
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;

  const Stored& matrix;
  Scalar omega;

  /// y may be b, which needs only the slots of the rows.
  void solve(const Space& space, Side side, const PermutedVector<Scalar>& y,
             const PermutedVector<const Scalar>& b, const BundleBuffers<Scalar>& buffers) const;

  void multiply(const Space& space, Side side, const PermutedVector<Scalar>& y,
                const PermutedVector<Scalar>& x) const;
};

template <class Stored>
SweepFactors<Stored> sweep_factors(const Stored& matrix, double omega) {
  return {matrix, static_cast<real_t<typename Stored::scalar_type>>(omega)};
}

// Not inline, so that an `extern template` of the class keeps their kernels out of a translation unit.
template <class Stored>
void SweepFactors<Stored>::solve(const Space& space, Side side, const PermutedVector<Scalar>& y,
                                 const PermutedVector<const Scalar>& b,
                                 const BundleBuffers<Scalar>& buffers) const {
  const StageRunner runner(space, matrix);
  HalfSweep half{side, Ahead::zero};
  half.b_is_gathered = true;
  const Relaxation<Stored, Scalar> from_zero{nullptr, matrix.values.diagonal, y, b, {}, {}, {}, omega, half};
  const std::vector<Stage>& stages = runner.layout.stages;
  for (std::size_t k = 0; k < stages.size(); ++k)
    runner.run_stage(stages[side == lower ? k : stages.size() - 1 - k], from_zero, buffers);
}

template <class Stored>
void SweepFactors<Stored>::multiply(const Space& space, Side side, const PermutedVector<Scalar>& y,
                                    const PermutedVector<Scalar>& x) const {
  static const std::string label = "seidel::GaussSeidel::triangle";
  StageRunner(space, matrix)
      .run_unordered(label, 0, matrix.layout->num_rows, Multiplicands<Scalar>::only(side, x),
                     StoreFactorProduct<Scalar>{y, x, matrix.values.diagonal.inverses, omega});
}

SEIDEL_FOR_SMOOTHERS(SEIDEL_CLASS, struct SweepFactors);
SEIDEL_FOR_ADAPTERS(SEIDEL_CLASS, struct SweepFactors);

}  // namespace seidel::detail
