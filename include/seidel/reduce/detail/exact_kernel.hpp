// Each team adds one block of terms to one of a few accumulators; the last to finish merges those.
#pragma once

#include <algorithm>
#include <seidel/reduce/detail/exact_bins.hpp>
#include <seidel/reduce/detail/exact_window.hpp>
#include <seidel/reduce/detail/team_job.hpp>
#include <seidel/reduce/detail/terms.hpp>
#include <seidel/reduce/detail/workspace.hpp>
#include <string>

namespace seidel::detail::exact {

template <class Scalar>
inline constexpr int parts_of = is_complex<Scalar> ? 2 : 1;

using Factors = detail::Factors<double>;

/// The real terms of a sum. A complex column is two real ones.
template <class X>
struct Summands {
  using Scalar = typename X::scalar_type;
  static constexpr bool multiplies = false;
  X x;

  Extents extents() const { return {x.columns.rows, x.columns.count * parts_of<Scalar>}; }
  bool reads(const Columns<Scalar>& other) const { return overlap(other, x.columns); }

  KOKKOS_FUNCTION Factors operator()(Index i, Index j) const {
    if constexpr (is_complex<Scalar>) {
      return {j % 2 == 0 ? x(i, j / 2).real() : x(i, j / 2).imag(), 1};
    } else {
      return {x(i, j), 1};
    }
  }
};

/// The real terms of a dot. Each part of conj(x) * y has two products for each row.
template <class X, class Y>
struct Products {
  using Scalar = typename X::scalar_type;
  static constexpr bool multiplies = true;
  X x;
  Y y;

  Extents extents() const { return {x.columns.rows * parts_of<Scalar>, x.columns.count * parts_of<Scalar>}; }
  bool reads(const Columns<Scalar>& other) const {
    return overlap(other, x.columns) || overlap(other, y.columns);
  }

  KOKKOS_FUNCTION Factors operator()(Index i, Index j) const {
    if constexpr (is_complex<Scalar>) {
      const Scalar a = x(i / 2, j / 2);
      const Scalar b = y(i / 2, j / 2);
      if (j % 2 == 0) return i % 2 == 0 ? Factors{a.real(), b.real()} : Factors{a.imag(), b.imag()};
      return i % 2 == 0 ? Factors{a.real(), b.imag()} : Factors{-a.imag(), b.real()};
    } else {
      return {x(i, j), y(i, j)};
    }
  }
};

/// Where each real column's sum goes: its words, or else its rounded value.
template <class Scalar>
struct Output {
  Word* sums;
  Columns<Scalar> rounded;

  /// Destroys the sum.
  KOKKOS_FUNCTION void store(Index j, Word* sum) const {
    if (sums != nullptr) {
      for (int w = 0; w < words; ++w) sums[j * words + w] = sum[w];
    } else {
      auto* const parts = reinterpret_cast<real_t<Scalar>*>(&rounded(j / parts_of<Scalar>));
      parts[j % parts_of<Scalar>] = round<real_t<Scalar>>(sum);
    }
  }
};

template <class Space, class Terms>
struct AddBlocks {
  static constexpr std::size_t scratch_size = 0;

  Terms terms;
  Output<typename Terms::Scalar> output;
  Index rows;
  Index block_size;
  Index blocks;
  Index first_column;
  int columns;
  int accumulators;  // for each column, with one more for their total
  Word* zeros;
  int* arrivals;

  template <class Threads>
  KOKKOS_FUNCTION void operator()(const Threads& threads, Index rank) const {
    const int column = static_cast<int>(rank) % columns;
    const Index block = static_cast<int>(rank) / columns;
    Word* const sums = zeros + Index{column} * (accumulators + 1) * words;
    using Local = std::conditional_t<Backend<Space>::sums_in_integers, Bins<Terms::multiplies>,
                                     Window<Terms::multiplies>>;
    Local local(SharedSum{sums + block % accumulators * words});
    add_terms(local, first_column + column, block * block_size + threads.rank(),
              smaller(rows, (block + 1) * block_size), threads.size());
    Kokkos::memory_fence();
    // icpx 2025.3 drops a barrier that directly follows a fence, so a load stands between them.
    [[maybe_unused]] const Word unused = static_cast<const volatile Word*>(sums)[Index{accumulators} * words];
    threads.sync();
    if (threads.agree(threads.leads() && is_last_to_arrive(arrivals + column, blocks)))
      finish(threads, first_column + column, sums);
  }

  template <class Local>
  KOKKOS_FUNCTION void add_terms(Local& local, Index j, Index i, Index end, Index stride) const {
    const Terms read = terms;  // a copy, which no store to `local` can be feared to change
    while (i < end) {
      const Index stop = smaller(end, i + Local::capacity * stride);
      // A GPU loads four terms before adding any, to keep them in flight together.
      for (; Backend<Space>::loads_in_flight > 1 && i + 3 * stride < stop; i += 4 * stride) {
        const Factors next[] = {read(i, j), read(i + stride, j), read(i + 2 * stride, j),
                                read(i + 3 * stride, j)};
        SEIDEL_UNROLL(4)
        for (const Factors& term : next) local.add(term.x, term.y);
      }
      for (; i < stop; i += stride) {
        const Factors term = read(i, j);
        local.add(term.x, term.y);
      }
      local.flush();
    }
  }

  template <class Threads>
  KOKKOS_FUNCTION void finish(const Threads& threads, Index j, Word* sums) const {
    const int size = accumulators * words;
    Word* const total = sums + size;
    for (int w = threads.rank(); w < words; w += threads.size()) {
      Word word = 0;
      for (int first = 0; first < size; first += words) word += carried(sums + first, w);
      total[w] = word;
    }
    threads.sync();
    if (threads.leads()) output.store(j, total);
    threads.sync();
    for (int k = threads.rank(); k < size + words; k += threads.size()) sums[k] = 0;
  }
};

/// Does not wait.
template <class Space, class Terms>
void add_exactly(const Space& space, const std::string& label, const Terms& terms,
                 const Output<typename Terms::Scalar>& output) {
  using Memory = typename Space::memory_space;
  const Extents extents = terms.extents();
  const auto block_size = std::clamp<Index>(ceil_power_of_two(extents.rows / 512), 4096, 65536);
  const auto blocks = larger<Index>(1, divide_up(extents.rows, block_size));
  // More accumulators mean fewer atomics on one word, and room for more terms: 2^37 with all 64.
  const auto accumulators = smaller<Index>(divide_up(blocks, 4), 64);
  const auto batch = smaller<Index>(extents.columns, 64);

  const Workspace<Word, Memory> zeros(space, batch * (accumulators + 1) * words, Contents::zeros);
  const Workspace<int, Memory> arrivals(space, batch, Contents::zeros);
  for (Index first = 0; first < extents.columns; first += batch) {
    const Index columns = smaller(batch, extents.columns - first);
    launch_job(space, label, blocks * columns, extents.rows * columns,
               AddBlocks<Space, Terms>{terms, output, extents.rows, block_size, blocks, first,
                                       static_cast<int>(columns), static_cast<int>(accumulators),
                                       zeros.data(), arrivals.data()});
  }
}

}  // namespace seidel::detail::exact
