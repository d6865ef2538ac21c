// Compares a smoother with sequential SOR in the order that it reports.
#pragma once

#include <algorithm>
#include <numeric>
#include <seidel/prepared/prepared_matrix.hpp>
#include <seidel/smoother/any_smoother.hpp>
#include <seidel/smoother/triangular_solver.hpp>
#include <set>
#include "common/device.hpp"

namespace test {

using Smoother = seidel::GaussSeidel<>;
using seidel::Direction;
using seidel::Sweep;

template <class AnySmoother>
Numbers expected_sweep(const AnySmoother& smoother, const Matrix& A, const Numbers& x, const Numbers& b,
                       const Sweep& sweep = {}, const Numbers& inverses = {}) {
  const auto order = download(smoother.order());
  std::vector<int> all(A.rows.size());
  std::iota(all.begin(), all.end(), 0);
  EXPECT_TRUE(std::set<int>(order.begin(), order.end()) == std::set<int>(all.begin(), all.end()));
  std::vector<int> rows;
  for (int k = 0; k < sweep.count; ++k) {
    if (sweep.direction != Direction::backward) rows.insert(rows.end(), order.begin(), order.end());
    if (sweep.direction != Direction::forward) rows.insert(rows.end(), order.rbegin(), order.rend());
  }
  return relax(A, x, b, rows, sweep.omega, inverses.empty() ? inverse_diagonal(A) : inverses);
}

/// From a random x, and then from zero into a vector full of NaN.
template <class Scalar, class... Rest>
void expect_sweep(Random& random, const seidel::GaussSeidel<Scalar, Rest...>& smoother, const Matrix& A,
                  const Sweep& sweep = {}, const Numbers& inverses = {}) {
  SCOPED_TRACE(testing::Message() << "direction " << static_cast<int>(sweep.direction) << ", count "
                                  << sweep.count);
  const Numbers x0 = random_numbers(random, A.num_cols, is_complex<Scalar>);
  const Numbers b = random_numbers(random, A.num_rows(), is_complex<Scalar>);
  const auto x = to_vector<Scalar>(x0);
  smoother.apply(Space(), x, to_vector<Scalar>(b), sweep);
  EXPECT_TRUE(
      near(to_numbers(x), expected_sweep(smoother, A, x0, b, sweep, inverses), tolerance_for<Scalar>));

  const auto z = to_vector<Scalar>(Numbers(A.num_rows(), test::nan));
  smoother.precondition(Space(), z, to_vector<Scalar>(b), sweep);
  Numbers expected = expected_sweep(smoother, A, Numbers(A.num_cols), b, sweep, inverses);
  expected.resize(A.num_rows());
  EXPECT_TRUE(near(to_numbers(z), expected, tolerance_for<Scalar>));
}

template <class AnySmoother>
void expect_all_sweeps(Random& random, const AnySmoother& smoother, const Matrix& A,
                       const Numbers& inverses = {}) {
  for (const Direction direction : {Direction::forward, Direction::backward, Direction::symmetric}) {
    for (const int count : {0, 1, 2, 3}) {
      expect_sweep(random, smoother, A, {direction, count, random_int(random, 2, 12) / 8.0}, inverses);
    }
  }
}

/// Fills the two multivectors, sweeps, and checks each column.
template <class AnySmoother, class X, class B>
void expect_columns(Random& random, const AnySmoother& smoother, const Matrix& A, const X& x, const B& b) {
  using Scalar = typename X::value_type;
  const Sweep sweep{Direction::symmetric, 2, 1.25};
  std::vector<Numbers> x0, rhs;
  for (int j = 0; j < x.extent_int(1); ++j) {
    set_column(x, j, x0.emplace_back(random_numbers(random, A.num_cols, is_complex<Scalar>)));
    set_column(b, j, rhs.emplace_back(random_numbers(random, A.num_rows(), is_complex<Scalar>)));
  }
  smoother.apply(Space(), x, b, sweep);
  for (int j = 0; j < x.extent_int(1); ++j) {
    EXPECT_TRUE(
        near(get_column(x, j), expected_sweep(smoother, A, x0[j], rhs[j], sweep), tolerance_for<Scalar>))
        << j;
  }
  smoother.precondition(Space(), x, b);
  for (int j = 0; j < x.extent_int(1); ++j) {
    Numbers expected = expected_sweep(smoother, A, Numbers(A.num_cols), rhs[j]);
    std::copy(x0[j].begin() + A.num_rows(), x0[j].end(),
              expected.begin() + A.num_rows());  // untouched ghosts
    EXPECT_TRUE(near(get_column(x, j), expected, tolerance_for<Scalar>)) << j;
  }
}

}  // namespace test
