// The diagonal blocks, and their inverses by Gauss-Jordan elimination with partial pivoting.
#pragma once

#include <limits>
#include <seidel/launch/detail/scratch.hpp>
#include <seidel/prepared/detail/input_reader.hpp>

namespace seidel::detail {

/// One block after another, by position, each column by column.
template <class Scalar, class Memory>
struct DiagonalBlocks {
  Index size = 1;
  Array<Scalar, Memory> values, inverses;

  /// Where the row at position p begins. Its entries lie `size` apart.
  KOKKOS_FUNCTION Index row_begin(Index p) const { return p / size * size * size + p % size; }

  /// Row p of the blocks or of their inverses, times its block's part of a vector.
  template <class Value>
  KOKKOS_FUNCTION Value row_times(const Array<Scalar, Memory>& matrix, Index p, const Value* part) const {
    const Scalar* const row = &matrix(row_begin(p));
    Value sum{};
    for (Index j = 0; j < size; ++j) sum += row[j * size] * part[j];
    return sum;
  }

  template <class X>
  KOKKOS_FUNCTION typename X::value_type times(Index p, const X& x) const {
    return row_times(values, p, &x(p - p % size));
  }
};

template <class Stored>
struct ExtractBlocks {
  using Scalar = typename Stored::scalar_type;

  InputReader<Stored> reader;
  DiagonalBlocks<Scalar, typename Stored::memory_space> blocks;

  KOKKOS_FUNCTION void operator()(Index p) const {
    const auto row = static_cast<Index>(reader.pattern.order(p));
    const Index size = blocks.size;
    Scalar* const values = &blocks.values(blocks.row_begin(p));
    for (Index j = 0; j < size; ++j) values[j * size] = 0;
    const auto range = reader.around_diagonal(p);
    for (Index k = range.first; k < range.second; ++k) {
      const Index j = static_cast<Index>(reader.A.entries(k)) - (row - row % size);
      if (j >= 0 && j < size) values[j * size] += reader.A.values(k);
    }
  }
};

/// A team inverts each block: in scratch if that fits, else where the inverse is to lie.
template <class Space, class Scalar, class Memory>
struct InvertBlocks {
  using Team = launch::Team<Space>;
  using Real = real_t<Scalar>;

  DiagonalBlocks<Scalar, Memory> blocks;
  Array<int, Memory> pivots;   // by position: the row that was swapped with it
  Array<Real, Memory> scales;  // by position: the largest magnitude in the row

  KOKKOS_FUNCTION void operator()(const Team& team) const { invert(team, inverse_of(team)); }

  KOKKOS_FUNCTION void operator()(const Team& team, launch::Scratch scratch) const {
    const auto entries = static_cast<int>(blocks.size * blocks.size);
    auto* const a = take_scratch<Scalar>(team, scratch, entries);
    invert(team, a);
    each(team, entries, [&](int k) { inverse_of(team)[k] = a[k]; });
  }

  KOKKOS_FUNCTION Scalar* inverse_of(const Team& team) const {
    return &blocks.inverses(team.league_rank() * blocks.size * blocks.size);
  }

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
    const auto n = static_cast<int>(blocks.size);
    const Scalar* const given = &blocks.values(team.league_rank() * blocks.size * blocks.size);
    int* const pivot = &pivots(team.league_rank() * blocks.size);
    Real* const scale = &scales(team.league_rank() * blocks.size);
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
template <class Scalar, class Memory, class Ordinal>
struct IsSingular {
  using Real = real_t<Scalar>;

  DiagonalBlocks<Scalar, Memory> blocks;
  Array<Ordinal, Memory> position;
  Real epsilon = std::numeric_limits<Real>::epsilon();

  KOKKOS_FUNCTION bool operator()(Index block) const {
    const Index n = blocks.size;
    const Index first = blocks.row_begin(static_cast<Index>(position(block * n)));
    for (Index i = 0; i < n; ++i) {
      Real sum = 0;
      for (Index k = 0; k < n; ++k) {
        sum += magnitude(blocks.inverses(first + i + k * n)) * magnitude(blocks.values(first + k + i * n));
      }
      if (!is_finite(sum) || sum * epsilon * static_cast<Real>(4 * n) >= 1) return true;
    }
    return false;
  }
};

/// Fills new arrays, so that a failure loses nothing.
template <class Stored, class Space>
auto invert_diagonal_blocks(const char* call, const Space& space, const typename Stored::Pattern& pattern,
                            const typename Stored::Csr& A) {
  using Scalar = typename Stored::scalar_type;
  using Memory = typename Stored::memory_space;
  const Index size = pattern.format.block_size;
  const Index count = A.num_rows / size;
  DiagonalBlocks<Scalar, Memory> blocks{
      size, allocate<Scalar, Memory>(space, "seidel::DiagonalBlocks::values", A.num_rows * size),
      allocate<Scalar, Memory>(space, "seidel::DiagonalBlocks::inverses", A.num_rows * size)};
  for_each(space, "seidel::DiagonalBlocks::extract", A.num_rows, ExtractBlocks<Stored>{{pattern, A}, blocks});

  launch::Request request;
  request.league_size = count;
  request.tuned_team_size = static_cast<int>(std::clamp<Index>(
      ceil_power_of_two(size * size), Backend<Space>::subgroup_width, Backend<Space>::cooperating_team_size));
  request.scratch_per_team = scratch_bytes<Scalar>(size * size);
  launch::parallel_for(
      space, "seidel::DiagonalBlocks::invert", request,
      InvertBlocks<Space, Scalar, Memory>{
          blocks, allocate<int, Memory>(space, "seidel::DiagonalBlocks::pivots", A.num_rows),
          allocate<real_t<Scalar>, Memory>(space, "seidel::DiagonalBlocks::scales", A.num_rows)});

  const IsSingular<Scalar, Memory, typename Stored::ordinal_type> is_singular{blocks, pattern.position};
  const Index first = find_first(space, "seidel::DiagonalBlocks::find_singular", count, is_singular);
  if (first < count) {
    fail(call, "diagonal block ", first, " (rows ", first * size, " to ", (first + 1) * size - 1,
         ", counting from 0) is singular to working precision; ",
         sum_integers(space, "seidel::DiagonalBlocks::count_singular", count, is_singular), " of the ", count,
         " blocks are like that. Choose another block size, or sweep row by row with GaussSeidel");
  }
  return blocks;
}

}  // namespace seidel::detail
