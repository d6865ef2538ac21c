// How large each equation is, so that a residual can be judged in any scaling of the rows and unknowns.
//
// The size of an equation's terms, s_i = (|A| |x| + |b|)_i, follows the row's scale and ignores the units of
// the unknowns. But it also falls where the solution merely decays, and nobody wants eight digits there. So a
// row's scale is s_i, but no less than a floor: the largest s_j of a row in which b is not 0, converted to
// row i's units.
//
// The matrix tells how to convert. Its diagonal d is the product of the rows' and the unknowns' scales. The
// rows' share is d^p, for p = 0, 1/2 or 1, if dividing that out of the rows and the rest out of the columns
// leaves no large entry. The floor is the lowest that any such p gives, and lower yet where none fits well. p
// = 1 always counts, since it measures the error of x in the caller's own units.
#pragma once

#include <limits>
#include <seidel/reduce/shares.hpp>
#include <seidel/reduce/vectors.hpp>
#include <seidel/sparse/csr.hpp>

namespace seidel::detail {

/// Within a factor of 1.5 of the modulus, and far quicker for complex numbers.
template <class Scalar>
KOKKOS_FUNCTION real_t<Scalar> rough_magnitude(const Scalar& x) {
  if constexpr (is_complex<Scalar>) {
    return math::fabs(x.real()) + math::fabs(x.imag());
  } else {
    return math::fabs(x);
  }
}

/// A number for each p.
struct BySplit {
  static constexpr int count = 3;
  double at[count];

  /// d^p.
  KOKKOS_FUNCTION static BySplit powers(double d) { return {{1, math::sqrt(d), d}}; }
};

struct LargestBySplit {
  using value_type = BySplit;
  KOKKOS_FUNCTION BySplit identity() const { return {}; }
  KOKKOS_FUNCTION BySplit result(const BySplit& largest) const { return largest; }
  KOKKOS_FUNCTION void join(BySplit& largest, const BySplit& other) const { add(largest, other); }
  KOKKOS_FUNCTION void add(BySplit& largest, const BySplit& term) const {
    for (int p = 0; p < BySplit::count; ++p) largest.at[p] = larger(largest.at[p], term.at[p]);
  }
};

template <class Scalar>
struct RowSummary {
  Scalar diagonal;
  real_t<Scalar> largest;

  /// The d of this row: its largest entry stands in for a zero diagonal.
  KOKKOS_FUNCTION double size() const {
    const double size = rough_magnitude(diagonal);
    return size > 0 ? size : (largest > 0 ? largest : 1);
  }
};

template <class Scalar>
struct SummarizeRow {
  using value_type = RowSummary<Scalar>;
  KOKKOS_FUNCTION value_type identity() const { return {}; }
  KOKKOS_FUNCTION void join(value_type& row, const value_type& other) const { add(row, other); }
  KOKKOS_FUNCTION void add(value_type& row, const value_type& entry) const {
    row = {row.diagonal + entry.diagonal, larger(row.largest, entry.largest)};
  }
};

template <class Matrix, class Scalar = typename Matrix::scalar_type>
struct SummaryOfEntry {
  Matrix A;
  KOKKOS_FUNCTION RowSummary<Scalar> operator()(Index k) const {
    return {is_on_diagonal(A, k) ? A.values(k) : Scalar(0), rough_magnitude(A.values(k))};
  }
};

template <class Values>
struct StoreAt {
  Values values;
  KOKKOS_FUNCTION void operator()(Index i, const typename Values::value_type& value) const {
    values(i) = value;
  }
};

struct MatrixSummary {
  double trace, least_diagonal, largest_entry;
};

struct JoinMatrixSummaries {
  KOKKOS_FUNCTION MatrixSummary operator()(const MatrixSummary& a, const MatrixSummary& b) const {
    return {a.trace + b.trace, smaller(a.least_diagonal, b.least_diagonal),
            larger(a.largest_entry, b.largest_entry)};
  }
};

template <class Rows>
struct SummaryOfRow {
  Rows rows;
  KOKKOS_FUNCTION MatrixSummary operator()(Index i) const {
    return {real_part(rows(i).diagonal), rows(i).size(), rows(i).largest};
  }
};

/// |a_ij| / d_j^(1 - p).
template <class Matrix, class Rows>
struct EntryOverColumnScale {
  Matrix A;
  Rows rows;
  KOKKOS_FUNCTION BySplit operator()(Index k) const {
    const double size = rough_magnitude(A.values(k));
    const BySplit scale = BySplit::powers(rows(A.entries(k)).size());
    return {{size / scale.at[2], size / scale.at[1], size}};
  }
};

/// A row's numbers, over d_i^p.
template <class Rows, class Numbers>
struct OverRowScale {
  Rows rows;
  Numbers numbers;

  KOKKOS_FUNCTION BySplit operator()(Index i) const {
    BySplit result = numbers(i);
    const BySplit powers = BySplit::powers(rows(i).size());
    for (int p = 0; p < BySplit::count; ++p) result.at[p] /= powers.at[p];
    return result;
  }
};

template <class Reals, class Vector>
struct EquationSizes {
  Reals terms;
  Vector b;

  KOKKOS_FUNCTION double at(Index i) const { return terms(i) + rough_magnitude(b(i)); }

  /// Only of the rows that drive the solution.
  KOKKOS_FUNCTION BySplit operator()(Index i) const {
    const double size = rough_magnitude(b(i)) > 0 ? at(i) : 0;
    return {{size, size, size}};
  }
};

template <class Rows, class Reals, class Sizes>
struct StoreRowScale {
  using Real = typename Reals::value_type;

  Rows rows;
  Reals scales;
  Sizes sizes;
  BySplit largest;  // of s_j / d_j^p
  bool fits[BySplit::count];
  double depth;
  double least = std::numeric_limits<Real>::min(), most = std::numeric_limits<Real>::max();

  KOKKOS_FUNCTION void operator()(Index i) const {
    const BySplit powers = BySplit::powers(rows(i).size());
    double floor = most;
    for (int p = 0; p < BySplit::count; ++p) {
      if (fits[p]) floor = smaller(floor, largest.at[p] * powers.at[p]);
    }
    // A row whose terms are all 0 has not yet shown its size.
    const double size = sizes.at(i);
    if (size > 0) floor = smaller(floor / depth, largest.at[2] * powers.at[2]);
    scales(i) = static_cast<Real>(larger(size, larger(floor, least)));
  }
};

template <class Space, class Matrix>
class RowScales {
 public:
  using Scalar = typename Matrix::scalar_type;
  using Memory = typename Matrix::memory_space;
  using Reals = Array<real_t<Scalar>, Memory>;

  /// Reads A once, and again if it is unevenly scaled.
  RowScales(const Space& space, const Matrix& A)
      : rows_(allocate<RowSummary<Scalar>, Memory>(space, label, A.num_rows)) {
    store_segments(space, label, A.row_map, length(A.entries), SummarizeRow<Scalar>{},
                   SummaryOfEntry<Matrix>{A}, StoreAt<Rows>{rows_});
    const MatrixSummary all =
        seidel::transform_reduce(space, A.num_rows, MatrixSummary{0, std::numeric_limits<double>::max(), 0},
                                 JoinMatrixSummaries{}, SummaryOfRow<Rows>{rows_});
    sign_ = all.trace < 0 ? -1 : 1;
    if (all.largest_entry <= even_within * all.least_diagonal) {
      rows_ = {};
      return;
    }
    const auto by_row = allocate<BySplit, Memory>(space, label, A.num_rows);
    store_segments(space, label, A.row_map, length(A.entries), LargestBySplit{},
                   EntryOverColumnScale<Matrix, Rows>{A, rows_}, StoreAt<decltype(by_row)>{by_row});
    misfit_ = largest_over_row_scales(space, by_row);
  }

  /// That of A's trace, which is that of its eigenvalues if it is definite.
  int sign() const { return sign_; }

  /// Whether all rows have one scale.
  bool are_even() const { return length(rows_) == 0; }

  /// Whether the matrix says enough for the scales to be good before x is near the solution.
  bool are_known_early() const { return best_misfit() <= even_within || !fits(0); }

  /// From terms = |A| |x|. Only for uneven rows.
  template <class Vector>
  void store(const Space& space, const Reals& scales, const Reals& terms, const Vector& b) const {
    const EquationSizes<Reals, Vector> sizes{terms, b};
    const BySplit largest = largest_over_row_scales(space, sizes);
    // The misfit compares neighbors, and scales drift further over several steps.
    const double depth = best_misfit() <= even_within ? 1 : best_misfit() * best_misfit();
    for_each(space, label, length(terms),
             StoreRowScale<Rows, Reals, decltype(sizes)>{
                 rows_, scales, sizes, largest, {fits(0), fits(1), fits(2)}, depth});
  }

 private:
  using Rows = Array<RowSummary<Scalar>, Memory>;
  static constexpr const char* label = "seidel::solver::row_scales";
  static constexpr double even_within = 10;

  double best_misfit() const { return smaller(misfit_.at[0], smaller(misfit_.at[1], misfit_.at[2])); }
  bool fits(int p) const { return misfit_.at[p] / even_within <= best_misfit(); }

  template <class Numbers>
  BySplit largest_over_row_scales(const Space& space, const Numbers& numbers) const {
    using Over = OverRowScale<Rows, Numbers>;
    const UsersTerms<BySplit, Over, 1> terms{{length(rows_), 1}, {rows_, numbers}};
    return std::get<0>(reduce_as(space, label, make_reduction(LargestBySplit{}, terms)));
  }

  Rows rows_;  // empty if they are even
  int sign_ = 1;
  BySplit misfit_{};  // the largest |a_ij| / (d_i^p d_j^(1 - p))
};

}  // namespace seidel::detail
