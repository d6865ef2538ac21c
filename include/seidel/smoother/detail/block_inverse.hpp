// The inverses of dense blocks, by Gauss-Jordan elimination with partial pivoting.
#pragma once

#include <limits>
#include <seidel/launch/detail/backend.hpp>
#include <seidel/launch/detail/scratch.hpp>
#include <seidel/prepared/detail/diagonal_blocks.hpp>
#include <seidel/support/detail/arrays.hpp>
#include <seidel/support/detail/scalar.hpp>

namespace seidel::detail {

/// A team inverts each block: in scratch if that fits, else where the inverse is to lie.
template <class Space, class Scalar, class Memory>
struct InvertBlocks {
  using Team = launch::Team<Space>;
  using Real = real_t<Scalar>;

  DiagonalBlocks<Scalar> blocks, inverses;
  Array<int, Memory> pivots;   // by position: the row that was swapped with it
  Array<Real, Memory> scales;  // by position: the largest magnitude in the row

  KOKKOS_FUNCTION void operator()(const Team& team) const { invert(team, inverse_of(team)); }

  KOKKOS_FUNCTION void operator()(const Team& team, launch::Scratch scratch) const {
    const int entries = blocks.size * blocks.size;
    auto* const a = take_scratch<Scalar>(team, scratch, entries);
    invert(team, a);
    each(team, entries, [&](int k) { inverse_of(team)[k] = a[k]; });
  }

  KOKKOS_FUNCTION Scalar* inverse_of(const Team& team) const { return inverses.block(team.league_rank()); }

  template <class Body>
  KOKKOS_FUNCTION static void each(const Team& team, int count, const Body& body) {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), body);
    team.team_barrier();
  }

  KOKKOS_FUNCTION static void swap(Scalar& a, Scalar& b) {
    const Scalar old_a = a;
    a = b;
    b = old_a;
  }

  /// A zero pivot leaves infinities or NaNs, for is_singular to find.
  KOKKOS_FUNCTION void invert(const Team& team, Scalar* a) const {
    const int n = blocks.size;
    const Scalar* const given = blocks.block(team.league_rank());
    int* const pivot = &pivots(Index{team.league_rank()} * n);
    Real* const scale = &scales(Index{team.league_rank()} * n);
    each(team, n * n, [&](int k) { a[k] = given[k]; });
    each(team, n, [&](int i) {
      scale[i] = 0;
      for (int j = 0; j < n; ++j) scale[i] = larger(scale[i], magnitude(a[i + j * n]));
    });
    for (int k = 0; k < n; ++k) {
      each(team, 1, [&](int /*leader*/) {
        int best = k;
        for (int i = k + 1; i < n; ++i) {
          if (magnitude(a[i + k * n]) / scale[i] > magnitude(a[best + k * n]) / scale[best]) best = i;
        }
        pivot[k] = best;
        scale[best] = scale[k];
      });
      each(team, n, [&](int j) { swap(a[k + j * n], a[pivot[k] + j * n]); });
      const Scalar inverse = reciprocal(a[k + k * n]);
      each(team, n, [&](int j) {
        if (j != k) a[k + j * n] *= inverse;
      });
      each(team, n * n, [&](int at) {
        const int i = at % n;
        const int j = at / n;
        if (i != k && j != k) a[at] -= a[i + k * n] * a[k + j * n];
      });
      each(team, n, [&](int i) { a[i + k * n] = i == k ? inverse : -a[i + k * n] * inverse; });
    }
    each(team, n, [&](int i) {
      for (int k = n - 1; k >= 0; --k) swap(a[i + k * n], a[i + pivot[k] * n]);
    });
  }
};

/// Entry i of the diagonal of |inverse| |block|, which no scaling of rows or columns changes, shows how much
/// cancels to give the identity's 1. If rounding errors could make up all of that 1, the block is singular.
template <class Scalar, class Ordinal>
struct IsSingular {
  using Real = real_t<Scalar>;

  DiagonalBlocks<Scalar> blocks, inverses;
  const Ordinal* position;
  Real epsilon = std::numeric_limits<Real>::epsilon();

  KOKKOS_FUNCTION bool operator()(Index block) const {
    const Index n = blocks.size;
    const auto first = static_cast<Index>(position[block * n]);
    const Scalar *const given = blocks.row(first), *const inverse = inverses.row(first);
    for (Index i = 0; i < n; ++i) {
      Real sum = 0;
      for (Index k = 0; k < n; ++k) {
        sum += magnitude(inverse[i + k * n]) * magnitude(given[k + i * n]);
      }
      if (!is_finite(sum) || sum * epsilon * static_cast<Real>(4 * n) >= 1) return true;
    }
    return false;
  }
};

template <class Memory, class Space, class Scalar>
void invert_blocks(const Space& space, const DiagonalBlocks<Scalar>& blocks,
                   const DiagonalBlocks<Scalar>& inverses, Index count) {
  const Index size = blocks.size;
  launch::Request request;
  request.league_size = count;
  request.tuned_team_size = static_cast<int>(std::clamp<Index>(
      ceil_power_of_two(size * size), Backend<Space>::subgroup_width, Backend<Space>::cooperating_team_size));
  request.scratch_per_team = scratch_bytes<Scalar>(size * size);
  const InvertBlocks<Space, Scalar, Memory> kernel{
      blocks, inverses, allocate<int, Memory>(space, "seidel::DiagonalBlocks::pivots", count * size),
      allocate<real_t<Scalar>, Memory>(space, "seidel::DiagonalBlocks::scales", count * size)};
  launch::parallel_for(space, "seidel::DiagonalBlocks::invert", request, kernel);
  fence(space, "seidel::DiagonalBlocks::invert");
}

}  // namespace seidel::detail
