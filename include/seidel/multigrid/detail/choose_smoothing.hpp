// A level's smoother by default: from the matrices, and never from a time.
//
// A polynomial's step costs about as much as half of a Gauss-Seidel sweep from x, and waits for nothing. So
// Gauss-Seidel pays only where it converges much better: where the spectrum may be complex, and on two
// colors, whose most oscillatory error Jacobi's steps barely damp. That holds on CPUs as on GPUs.
#pragma once

#include <seidel/multigrid/detail/hierarchy.hpp>
#include <seidel/multigrid/detail/symmetry.hpp>
#include <seidel/multigrid/options.hpp>

namespace seidel::detail {

template <class Outer>
using SmoothingFor =
    LevelSmoothing<typename Outer::scalar_type, typename Outer::ordinal_type, typename Outer::device_type>;

/// Longer rows hardly ever have, and are not worth coloring to find out.
template <class Outer, class Space>
bool has_two_colors(const char* call, const Space& space, const typename Outer::Csr& A) {
  if (!has_short_rows(A)) return false;
  const typename GaussSeidelMethod<Outer>::Options first_fit{Ordering::multicolor};
  const Index threshold = automatic_long_row_threshold(A.num_rows, length(A.entries));
  return order_rows<Outer>(call, space, A, first_fit, threshold).color_offsets.size() <= 3;
}

template <class Outer>
struct ChosenSmoothing {
  SmoothingFor<Outer> smoothing;
  std::string reason;
  double largest_eigenvalue = 0;  // of dinv A, if the choice took it
};

template <class Outer, class Space>
ChosenSmoothing<Outer> choose_smoothing(const char* call, const Space& space,
                                        const std::vector<PlainLevel<typename Outer::Csr>>& levels,
                                        std::size_t k) {
  const auto& A = levels[k].A;
  typename GaussSeidelMethod<Outer>::Options sweeps;
  typename ChebyshevMethod<Outer>::Options polynomial;
  sweeps.zero_diagonal = polynomial.zero_diagonal = ZeroDiagonal::skip;
  if (!(levels[k].is_hermitian ? *levels[k].is_hermitian : is_hermitian(space, A)))
    return {{sweeps}, "the matrix is not Hermitian"};
  if (k == 0 && has_two_colors<Outer>(call, space, A))
    return {{sweeps, {Direction::forward}}, "it has two colors"};
  const bool coarsens_gently = levels.size() > 1 && 5 * levels[1].A.num_rows > levels[0].A.num_rows;
  const double largest =
      levels[k].largest_eigenvalue > 0 ? levels[k].largest_eigenvalue : largest_scaled_eigenvalue(space, A);
  const auto of_degree = [&](int degree, double ratio, const char* reason) {
    polynomial.degree = degree;
    polynomial.eigenvalue_ratio = ratio;
    polynomial.boost = 1.05;
    polynomial.estimate_steps = lanczos_steps_for_a_level;
    return ChosenSmoothing<Outer>{{polynomial}, reason, largest};
  };
  if (coarsens_gently) return of_degree(1, 10, "gentle coarsening needs little smoothing");
  // Diagonal dominance keeps it below 2. The polynomial must reach down as far, however high it begins.
  if (largest > 3.5) return of_degree(3, 30, "its spectrum is wide");
  return of_degree(2, 10,
                   levels.size() > 1 ? "steep coarsening needs more smoothing" : "it is the only level");
}

}  // namespace seidel::detail
