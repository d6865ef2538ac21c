// What a matrix says about the scales of its rows and unknowns.
//
// Its diagonal d is the product of the two. The rows' share is d^p, for p = 0, 1/2 or 1. A p fits if dividing
// d^p out of the rows, and the rest out of the columns, leaves no entry much larger than the best p does.
#pragma once

#include <limits>
#include <seidel/reduce/detail/partitions.hpp>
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
  real_t<Scalar> largest_other;

  /// The d of this row: its largest entry stands in for a zero diagonal.
  KOKKOS_FUNCTION double size() const {
    const double size = rough_magnitude(diagonal);
    return size > 0 ? size : (largest_other > 0 ? largest_other : 1);
  }
};

template <class Scalar>
struct SummarizeRow {
  using value_type = RowSummary<Scalar>;
  KOKKOS_FUNCTION value_type identity() const { return {}; }
  KOKKOS_FUNCTION void join(value_type& row, const value_type& other) const { add(row, other); }
  KOKKOS_FUNCTION void add(value_type& row, const value_type& entry) const {
    row = {row.diagonal + entry.diagonal, larger(row.largest_other, entry.largest_other)};
  }
};

template <class Matrix, class Scalar = typename Matrix::scalar_type>
struct SummaryOfEntry {
  Matrix A;
  KOKKOS_FUNCTION RowSummary<Scalar> operator()(Index k) const {
    if (is_on_diagonal(A, k)) return {A.values(k), 0};
    return {Scalar(0), rough_magnitude(A.values(k))};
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
    return {real_part(rows(i).diagonal), rows(i).size(),
            larger<double>(rows(i).size(), rows(i).largest_other)};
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

template <class Rows, class Vector>
struct SolveLoneRow {
  Rows rows;
  Vector x, b;
  KOKKOS_FUNCTION void operator()(Index i) const {
    if (rows(i).largest_other == 0 && rough_magnitude(rows(i).diagonal) > 0)
      x(i) = b(i) * reciprocal(rows(i).diagonal);
  }
};

template <class Rows, class Vector>
struct ScaleByRowSize {
  Rows rows;
  Vector x;
  bool divides;
  KOKKOS_FUNCTION void operator()(Index i) const {
    const auto size = static_cast<real_t<typename Vector::value_type>>(rows(i).size());
    x(i) = divides ? divided(x(i), size) : size * x(i);
  }
};

template <class Space, class Matrix>
class RowScales {
 public:
  using Scalar = typename Matrix::scalar_type;
  using Memory = typename Matrix::memory_space;
  using Rows = Array<RowSummary<Scalar>, Memory>;

  /// Rows whose entries are not known count as even.
  explicit RowScales(int sign) : sign_(sign) {}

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
    using Over = OverRowScale<Rows, Array<BySplit, Memory>>;
    const UsersTerms<BySplit, Over, 1> terms{{length(rows_), 1}, {rows_, by_row}};
    misfit_ = std::get<0>(reduce_as(space, label, make_reduction(LargestBySplit{}, terms)));
  }

  /// That of A's trace, which is that of its eigenvalues if it is definite.
  int sign() const { return sign_; }

  /// Whether all rows have one scale.
  bool are_even() const { return length(rows_) == 0; }

  /// Whether the matrix says enough for the scales to be good before x is near the solution.
  bool are_known_early() const { return best_misfit() <= even_within || !fits(0); }

  /// Whether the rows differ in scale, and the unknowns do not. A Hermitian, definite matrix is never like
  /// that.
  bool are_rows_alone_scaled() const { return !are_even() && fits(2) && !fits(1); }

  /// The rest is only for uneven rows.
  const Rows& rows() const { return rows_; }
  bool fits(int p) const { return misfit_.at[p] / even_within <= best_misfit(); }

  /// How far the scales may lie from those of a p that fits. The misfit compares neighbors, and scales drift
  /// further over several steps.
  double doubt() const { return best_misfit() <= even_within ? 1 : best_misfit() * best_misfit(); }

  /// Meets the equations that have only a diagonal.
  template <class Vector>
  void solve_lone_rows(const Space& space, const Vector& x, const Vector& b) const {
    for_each(space, label, length(x), SolveLoneRow<Rows, Vector>{rows_, x, b});
  }

  /// Calls `work` while each entry of x is divided by its row's d.
  template <class Vector, class Work>
  void while_divided(const Space& space, const Vector& x, const Work& work) const {
    for_each(space, label, length(x), ScaleByRowSize<Rows, Vector>{rows_, x, true});
    work(x);
    for_each(space, label, length(x), ScaleByRowSize<Rows, Vector>{rows_, x, false});
  }

 private:
  static constexpr const char* label = "seidel::solver::row_scales";
  static constexpr double even_within = 10;

  double best_misfit() const { return smaller(misfit_.at[0], smaller(misfit_.at[1], misfit_.at[2])); }

  Rows rows_;  // empty if they are even
  int sign_ = 1;
  BySplit misfit_{};  // the largest |a_ij| / (d_i^p d_j^(1 - p))
};

}  // namespace seidel::detail
