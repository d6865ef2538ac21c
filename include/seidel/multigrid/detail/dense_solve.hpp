// The direct solve on the last level: a product with its dense inverse.
#pragma once

#include <cmath>
#include <limits>
#include <seidel/launch/detail/host_loops.hpp>
#include <seidel/prepared/detail/vectors.hpp>
#include <seidel/reduce/detail/team_job.hpp>
#include <seidel/sparse/detail/host_pattern.hpp>

namespace seidel::detail {

/// Gauss-Jordan elimination on the host, with complete pivoting after a scaling to a unit diagonal. It stops
/// at pivots that rounding errors could have made, and leaves the unknowns that are left at zero. That solves
/// a singular system if it can be solved, and keeps the inverse of a semidefinite matrix Hermitian.
template <class Scalar>
class DenseInverse {
  using Real = real_t<Scalar>;

 public:
  /// `noise` is empty, or has for each row the size of a diagonal that only rounding errors would make.
  template <class Space, class Csr>
  DenseInverse(const Space& space, const Csr& A, const HostArray<const double>& noise = {})
      : n_(A.num_rows), a_(n_ * n_), best_(n_), row_of_(n_, -1), column_of_(n_, -1) {
    const auto pattern = host_pattern(space, A);
    const auto values = to_host(space, A.values);
    for (Index i = 0; i < n_; ++i) {
      for (Index k = pattern.begin(i); k < pattern.end(i); ++k) at(i, pattern.column(k)) += values(k);
    }
    for (Index i = 0; i < length(noise); ++i) clear_if_noise(i, noise);
    find_scales();
    for (Index i = 0; i < n_; ++i) find_best(i);
    const Real least = std::pow(std::numeric_limits<Real>::epsilon(), Real{2} / 3);
    for (; rank_ < n_; ++rank_) {
      const auto pivot = std::max_element(best_.begin(), best_.end());
      if (pivot->size <= least) break;
      eliminate(space, pivot - best_.begin(), pivot->column);
    }
  }

  Index rank() const { return rank_; }

  /// Row by row.
  std::vector<Scalar> values() const {
    std::vector<Scalar> inverse(a_.size());
    for (Index i = 0; i < n_; ++i) {
      for (Index j = 0; j < n_ && row_of_[i] >= 0; ++j) {
        if (column_of_[j] >= 0)
          inverse[i * n_ + j] = a_[row_of_[i] * n_ + column_of_[j]] * scales_[i] * scales_[j];
      }
    }
    return inverse;
  }

 private:
  struct Candidate {
    Real size;
    Index column;
    bool operator<(const Candidate& other) const { return size < other.size; }
  };

  Scalar& at(Index i, Index j) { return a_[i * n_ + j]; }

  /// The scaling would hide such a row, as when a floating part of the problem has become a single unknown.
  void clear_if_noise(Index i, const HostArray<const double>& noise) {
    for (Index j = 0; j < n_; ++j) {
      if (magnitude(at(i, j)) > std::sqrt(noise(i)) * std::sqrt(noise(j))) return;
    }
    for (Index j = 0; j < n_; ++j) at(i, j) = 0;
  }

  /// A row without a diagonal takes its scale from its largest entry.
  void find_scales() {
    for (Index i = 0; i < n_; ++i) {
      Real size = magnitude(at(i, i));
      for (Index j = 0; j < n_ && at(i, i) == Scalar(0); ++j) size = larger(size, magnitude(at(i, j)));
      scales_.push_back(size > 0 ? 1 / std::sqrt(size) : 1);
    }
    for (Index k = 0; k < n_ * n_; ++k) a_[k] = a_[k] * scales_[k / n_] * scales_[k % n_];
  }

  /// The diagonal counts double, so that it wins in a semidefinite matrix despite rounding.
  void find_best(Index i) {
    best_[i] = {0, 0};
    for (Index j = 0; j < n_ && column_of_[i] < 0; ++j) {
      const Real size = row_of_[j] >= 0 ? 0 : (i == j ? 2 : 1) * magnitude(at(i, j));
      if (size > best_[i].size) best_[i] = {size, j};
    }
  }

  /// Exchanges unknown `column` with the right-hand side of `row`.
  template <class Space>
  void eliminate(const Space& space, Index row, Index column) {
    const Scalar inverse = reciprocal(at(row, column));
    at(row, column) = 1;
    for (Index j = 0; j < n_; ++j) at(row, j) *= inverse;
    row_of_[column] = row;
    column_of_[row] = column;
    for_each_on_host(space, "seidel::Multigrid::invert", Parts::of(n_, n_ * n_), [&](Index i) {
      const Scalar factor = i == row ? Scalar(0) : std::exchange(at(i, column), Scalar(0));
      for (Index j = 0; j < n_ && factor != Scalar(0); ++j) at(i, j) -= factor * at(row, j);
      find_best(i);
    });
  }

  Index n_, rank_ = 0;
  std::vector<Scalar> a_;
  std::vector<Real> scales_;
  std::vector<Candidate> best_;            // by row
  std::vector<Index> row_of_, column_of_;  // of the pivots, or -1
};

template <class Space, class Scalar>
struct DenseProduct {
  static constexpr std::size_t scratch_size = fold_bytes<Space, Scalar>;

  struct Term {
    const Scalar *row, *b;
    KOKKOS_FUNCTION Scalar operator()(Index j) const { return row[j] * b[j]; }
  };

  const Scalar* inverse;
  Index size;
  PermutedVector<Scalar> x, b;

  template <class Threads>
  KOKKOS_FUNCTION void operator()(const Threads& threads, Index row) const {
    const Scalar sum = threads.fold(Sum<Scalar>{}, Term{inverse + row * size, b.slots}, 0, size);
    if (threads.leads()) x(row) = sum;
  }
};

}  // namespace seidel::detail
