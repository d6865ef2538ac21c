// How large each equation is, so that a residual can be judged in any scaling of the rows and unknowns.
//
// The size of an equation's terms, s_i = (|A| |x| + |b|)_i, follows the row's scale and ignores the units of
// the unknowns. But it also falls where the solution merely decays, and nobody wants eight digits there. So a
// row's scale is s_i, but no less than a floor: the largest s_j of a source, converted to row i's units. A
// source is a row in which b is not 0. A row whose diagonal alone balances b, as a penalty does, says nothing
// of the others' sizes; the rows that read its unknown are sources in its place.
//
// Each conversion is the lowest that any fitting p of row_scales.hpp gives, and lower yet where none fits
// well. p = 1 always counts, since it measures the error of x in the caller's own units.
#pragma once

#include <seidel/solver/detail/row_scales.hpp>

namespace seidel::detail {

/// s_i, or |b_i| if there are no terms.
template <class Reals, class Vector>
struct EquationSizes {
  Reals terms;
  Vector b;

  KOKKOS_FUNCTION double operator()(Index i) const {
    return (length(terms) > 0 ? terms(i) : 0) + rough_magnitude(b(i));
  }
};

/// Reduces each row to the number of its entries that read a penalized unknown, and stores s_i if it is a
/// source.
template <class Matrix, class Rows, class Sizes, class Reals, class Vector>
struct FindSources {
  Matrix A;
  Rows rows;
  Sizes sizes;
  Vector x;
  Reals sources;

  KOKKOS_FUNCTION bool is_penalized(Index i) const {
    return rough_magnitude(sizes.b(i)) > 0 &&
           sizes.terms(i) < 1.01 * rough_magnitude(rows(i).diagonal * x(i));
  }

  KOKKOS_FUNCTION double operator()(Index k) const {
    return rough_magnitude(A.values(k)) > 0 && is_penalized(A.entries(k)) ? 1 : 0;
  }

  KOKKOS_FUNCTION void operator()(Index i, double count) const {
    const bool is_source = !is_penalized(i) && (count > 0 || rough_magnitude(sizes.b(i)) > 0);
    sources(i) = is_source ? static_cast<typename Reals::value_type>(sizes(i)) : 0;
  }
};

template <class Find>
struct IsPenalized {
  Find find;
  KOKKOS_FUNCTION bool operator()(Index i) const { return find.is_penalized(i); }
};

template <class Find>
struct StoreSourceWithoutPenalties {
  Find find;
  KOKKOS_FUNCTION void operator()(Index i) const { find(i, 0); }
};

/// Rows whose d have the same exponent, but for its last two bits, form a class and convert alike. This finds
/// the largest s_j / d_j^p of each class. Positive doubles are ordered as their bits are.
template <class Rows, class Sources>
struct RecordSource {
  static constexpr Index classes = 512;

  Rows rows;
  Sources sources;  // 0 for other rows
  Array<std::uint64_t, typename Rows::memory_space> largest;

  KOKKOS_FUNCTION void operator()(Index j) const {
    if (sources(j) == 0) return;
    const BySplit powers = BySplit::powers(rows(j).size());
    std::uint64_t* const of_class =
        &largest(BySplit::count * (detail::bit_cast<std::uint64_t>(rows(j).size()) >> 54));
    for (int p = 0; p < BySplit::count; ++p) {
      const auto bits = detail::bit_cast<std::uint64_t>(sources(j) / powers.at[p]);
      if (bits > *static_cast<volatile std::uint64_t*>(of_class + p))
        Kokkos::atomic_fetch_max(of_class + p, bits);
    }
  }
};

template <class Rows, class Reals, class Sizes>
struct StoreEquationScale {
  using Real = typename Reals::value_type;

  Rows rows;
  Reals scales;
  Sizes sizes;
  Array<BySplit, typename Rows::memory_space> sources;  // one for each class that has any
  bool fits[BySplit::count];
  double doubt;
  double least = std::numeric_limits<Real>::min(), most = std::numeric_limits<Real>::max();

  KOKKOS_FUNCTION void operator()(Index i) const {
    const BySplit powers = BySplit::powers(rows(i).size());
    // A row whose terms are all 0 has not yet shown its size.
    const bool is_known = sizes(i) > 0 || length(sizes.terms) == 0;
    double scale = larger(sizes(i), least);
    for (Index k = 0; k < length(sources); ++k) {
      double floor = most;
      for (int p = 0; p < BySplit::count; ++p) {
        if (fits[p]) floor = smaller(floor, sources(k).at[p] * powers.at[p]);
      }
      scale = larger(scale, is_known ? smaller(floor / doubt, sources(k).at[2] * powers.at[2]) : floor);
    }
    scales(i) = static_cast<Real>(scale);
  }
};

template <class Space, class Matrix, class Reals, class Sizes, class Sources>
void store_scales_from(const Space& space, const Reals& scales, const RowScales<Space, Matrix>& matrix,
                       const Sizes& sizes, const Sources& source_sizes, double doubt) {
  using Memory = typename Matrix::memory_space;
  using Rows = typename RowScales<Space, Matrix>::Rows;
  using Record = RecordSource<Rows, Sources>;
  const char* const label = "seidel::solver::equation_scales";
  const auto largest =
      to_device<Memory>(space, label, std::vector<std::uint64_t>(Record::classes * BySplit::count));
  for_each(space, label, length(scales), Record{matrix.rows(), source_sizes, largest});

  const auto found = to_host(space, largest);
  std::vector<BySplit> sources;
  for (Index k = 0; k < length(found); k += BySplit::count) {
    if ((found(k) | found(k + 1) | found(k + 2)) != 0)
      sources.push_back(
          {{bit_cast<double>(found(k)), bit_cast<double>(found(k + 1)), bit_cast<double>(found(k + 2))}});
  }
  for_each(space, label, length(scales),
           StoreEquationScale<Rows, Reals, Sizes>{matrix.rows(),
                                                  scales,
                                                  sizes,
                                                  to_device<Memory>(space, label, sources),
                                                  {matrix.fits(0), matrix.fits(1), matrix.fits(2)},
                                                  doubt});
}

/// From terms = |A| |x|.
template <class Space, class Matrix, class Reals, class Vector>
void store_equation_scales(const Space& space, const Reals& scales, const Matrix& A,
                           const RowScales<Space, Matrix>& matrix, const Vector& x, const Reals& terms,
                           const Vector& b) {
  using Sizes = EquationSizes<Reals, Vector>;
  using Find = FindSources<Matrix, typename RowScales<Space, Matrix>::Rows, Sizes, Reals, Vector>;
  const char* const label = "seidel::solver::sources";
  const Find find{A, matrix.rows(), {terms, b}, x, scales};
  if (find_first(space, label, A.num_rows, IsPenalized<Find>{find}) < A.num_rows) {
    store_segments(space, label, A.row_map, length(A.entries), Sum<double>{}, find, find);
  } else {
    for_each(space, label, A.num_rows, StoreSourceWithoutPenalties<Find>{find});
  }
  if (seidel::norm_inf(space, scales) > 0)
    return store_scales_from(space, scales, matrix, find.sizes, scales, matrix.doubt());
  store_scales_from(space, scales, matrix, find.sizes, Sizes{{}, b}, matrix.doubt());
}

/// The scales that b alone accounts for.
template <class Space, class Matrix, class Reals, class Vector>
void store_scales_of_b(const Space& space, const Reals& scales, const RowScales<Space, Matrix>& matrix,
                       const Vector& b) {
  const EquationSizes<Reals, Vector> sizes{{}, b};
  store_scales_from(space, scales, matrix, sizes, sizes, 1);
}

}  // namespace seidel::detail
