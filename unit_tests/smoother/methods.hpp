// The methods that the shared tests run, each with its recipe.
#pragma once

#include <ostream>
#include <string>
#include "common/recipes.hpp"
#include "oracle.hpp"

namespace test {

struct MethodCase {
  std::string name, parameters;
  Recipe recipe;
  int rows_multiple = 1;

  bool has_factors() const { return recipe.kind == Recipe::Kind::dilu || recipe.kind == Recipe::Kind::ilu0; }
  bool has_direction() const { return recipe.kind != Recipe::Kind::jacobi && has_omega() && !has_factors(); }
  bool has_omega() const { return recipe.kind != Recipe::Kind::chebyshev; }
  bool inverts_rows() const {
    return recipe.kind != Recipe::Kind::block && recipe.block_size == 1 && !has_factors();
  }

  /// The nearest to `wanted` that the method takes.
  Sweep allowed(const Sweep& wanted) const {
    return {has_direction() ? wanted.direction : Direction::symmetric, wanted.count,
            has_omega() ? wanted.omega : 1};
  }

  template <class Scalar = double>
  seidel::AnySmoother<Scalar> build(const Matrix& A, const std::string& more = "",
                                    const Space& space = Space()) const {
    return {space, to_csr<Scalar>(A), parameters + " " + more};
  }

  template <class Any>
  Recipe recipe_for(const Any& smoother, const Matrix& A, const Sweep& sweep) const {
    Recipe full = recipe;
    const auto order = download(smoother.order());
    full.order.assign(order.begin(), order.end());
    if (full.inverses.empty()) full.inverses = inverse_diagonal(A);
    full.forward = sweep.direction != Direction::backward;
    full.backward = sweep.direction != Direction::forward;
    full.count = sweep.count;
    full.omega = sweep.omega;
    return full;
  }

  friend std::ostream& operator<<(std::ostream& out, const MethodCase& method) { return out << method.name; }
};

inline std::vector<MethodCase> all_methods() {
  using Kind = Recipe::Kind;
  return {{"multicolor", "method=multicolor"},
          {"natural", "method=natural"},
          {"cluster", "method=cluster"},
          {"pointwise_blocks", "method=multicolor block_size=3", {}, 3},
          {"block", "method=block block_size=3", {Kind::block, 3}, 3},
          {"natural_block", "method=block block_size=2 ordering=natural", {Kind::block, 2}, 2},
          {"two_stage", "method=two-stage", {Kind::two_stage}},
          {"damped_two_stage",
           "method=two-stage inner_sweeps=4 outer_sweeps=2 inner_damping=0.75",
           {Kind::two_stage, 1, 4, 2, 0.75}},
          {"no_inner_sweeps",
           "method=two-stage inner_sweeps=0 inner_damping=0.5",
           {Kind::two_stage, 1, 0, 1, 0.5}},
          {"compact",
           "method=two-stage form=compact inner_sweeps=2 inner_damping=0.875",
           {Kind::two_stage, 1, 2, 1, 0.875, true}},
          {"jacobi", "method=jacobi", {Kind::jacobi}},
          {"chebyshev",
           "method=chebyshev degree=3 max_eigenvalue=2 boost=1.25 eigenvalue_ratio=8",
           {Kind::chebyshev, 1, 1, 1, 1, false, 3, 0.25, 2.5}},
          {"block_jacobi", "method=jacobi block_size=3", {Kind::jacobi, 3}, 3},
          {"block_chebyshev",
           "method=chebyshev block_size=2 max_eigenvalue=2 boost=1.25 eigenvalue_ratio=8",
           {Kind::chebyshev, 2, 1, 1, 1, false, 2, 0.25, 2.5},
           2},
          {"dilu", "method=dilu", {Kind::dilu}},
          {"ilu0", "method=ilu0", {Kind::ilu0}},
          {"natural_ilu0", "method=ilu0 ordering=natural", {Kind::ilu0}}};
}

inline MethodCase method_named(const std::string& name) {
  const auto methods = all_methods();
  return *std::find_if(methods.begin(), methods.end(), [&](const MethodCase& m) { return m.name == name; });
}

/// From a random x, and from zero into NaNs; each with and without the residual, which must change no bit of
/// x.
template <template <class...> class Any, class Scalar, class... Rest>
void expect_method(Random& random, const MethodCase& method, const Any<Scalar, Rest...>& smoother,
                   const Matrix& A, const Sweep& wanted = {}) {
  const Sweep sweep = method.allowed(wanted);
  SCOPED_TRACE(testing::Message() << "direction " << static_cast<int>(sweep.direction) << ", count "
                                  << sweep.count);
  const Recipe recipe = method.recipe_for(smoother, A, sweep);
  const Numbers b = random_numbers(random, A.num_rows(), is_complex<Scalar>);
  const auto rhs = to_vector<Scalar>(b);
  for (const bool from_zero : {false, true}) {
    SCOPED_TRACE(from_zero ? "from zero" : "from x");
    const Numbers x0 =
        from_zero ? Numbers(A.num_cols) : random_numbers(random, A.num_cols, is_complex<Scalar>);
    const Numbers start = from_zero ? Numbers(A.num_rows(), test::nan) : x0;
    const auto x = to_vector<Scalar>(start), again = to_vector<Scalar>(start);
    const auto residual = to_vector<Scalar>(Numbers(A.num_rows(), test::nan));
    if (from_zero) {
      smoother.precondition(Space(), x, rhs, sweep);
      smoother.precondition_with_residual(Space(), again, rhs, residual, sweep);
    } else {
      smoother.apply(Space(), x, rhs, sweep);
      smoother.apply_with_residual(Space(), again, rhs, residual, sweep);
    }
    Numbers actual = to_numbers(x);
    EXPECT_TRUE(actual == to_numbers(again));
    actual.resize(A.num_cols);
    // Factors can be exact, and then cancel all of a much larger x0.
    const double leeway = method.has_factors() && !from_zero ? 10 : 1;
    EXPECT_TRUE(near(actual, smooth(recipe, A, x0, b), leeway * tolerance_for<Scalar>));

    // A small residual is a difference of large terms, so compare A x.
    Numbers product = to_numbers(residual);
    for (int i = 0; i < A.num_rows(); ++i) product[i] = b[i] - product[i];
    EXPECT_TRUE(near(product, multiply(A, actual), 100 * tolerance_for<Scalar>));
  }
}

template <class Any>
void expect_every_sweep(Random& random, const MethodCase& method, const Any& smoother, const Matrix& A) {
  for (const Direction direction : {Direction::forward, Direction::backward, Direction::symmetric}) {
    for (const int count : {0, 1, 2}) {
      expect_method(random, method, smoother, A, {direction, count, random_int(random, 3, 10) / 8.0});
    }
  }
}

}  // namespace test
