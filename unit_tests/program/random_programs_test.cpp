// Seeded random steps, against an evaluator that computes each expression on the host as it is stated.
#include <seidel/program/program.hpp>
#include "common/launch_settings.hpp"
#include "common/recipes.hpp"
#include "smoother/oracle.hpp"

namespace random_programs_test {

using namespace test;
using seidel::program::Expression;

/// A value both ways. A scalar has one number.
struct Twin {
  Expression expression;
  Numbers numbers;
  bool is_scalar;
};

template <class Scalar>
class RandomStep {
 public:
  using Program = seidel::program::Program<Scalar>;

  /// Vectors have `rows` entries, or three more.
  RandomStep(Random& random, int rows)
      : random_(random),
        rows_(rows),
        square_(random_matrix(random, {rows, 0, 4, {}, is_complex<Scalar>})),
        wide_(random_matrix(random, {rows, 3, 4, {}, is_complex<Scalar>})),
        smoother_(Space(), to_csr<Scalar>(square_)),
        A_(step_.matrix("A", rows, rows + 3)),
        M_(step_.smoother("M", rows, rows)),
        halo_(step_.function("halo", rows + 3, rows, {random_int(random, 0, 1) == 0, true})),
        twice_(step_.function("twice", 1, 1, {true, true, false, random_int(random, -1, 1)})) {
    for (int v = 0; v < 9; ++v) {
      const std::string name = "v" + std::to_string(v);
      const int length = v < 2 ? 1 : v < 7 ? rows : rows + 3;
      values_.push_back({v < 2 ? step_.scalar(name) : step_.vector(name, length),
                         random_numbers(random, length, is_complex<Scalar>), v < 2});
    }
    const std::vector<Twin> variables = values_;
    for (int k = random_int(random, 0, 60); k > 0; --k) add_value();
    for (const Twin& variable : variables) {
      before_.push_back(variable.numbers);
      after_.push_back(variable.numbers);
      if (random_int(random, 0, 4) == 0) continue;
      const Twin value =
          variable.is_scalar ? pick_scalar() : pick(variable.numbers.size(), random_int(random, 0, 9) == 0);
      step_.assign(variable.expression, value.expression);
      after_.back() = value.is_scalar ? Numbers(variable.numbers.size(), value.numbers[0]) : value.numbers;
    }
  }

  /// Four runs from the same values, so that some are replays.
  void check(int max_vectors) {
    Program program(Space(), step_, {max_vectors});
    program.bind("A", to_csr<Scalar>(wide_));
    program.bind("M", smoother_);
    program.bind("halo", deferred([](const Numbers& x) { return with_ghosts(x); }));
    program.bind("twice", deferred([](const Numbers& x) { return Numbers{2.0 * x[0]}; }));
    std::vector<Vector<Scalar>> vectors;
    for (const Numbers& numbers : before_) vectors.push_back(to_vector<Scalar>(numbers));
    const auto name = [](std::size_t v) { return "v" + std::to_string(v); };
    for (std::size_t v = 2; v < vectors.size(); ++v) program.bind(name(v), vectors[v]);
    for (int run = 0; run < 4; ++run) {
      for (std::size_t v = 0; v < vectors.size(); ++v) {
        v < 2 ? program.set(name(v), narrow<Scalar>(before_[v][0]))
              : Kokkos::deep_copy(vectors[v], to_vector<Scalar>(before_[v]));
      }
      program.run(Space());
      for (std::size_t v = 0; v < vectors.size(); ++v) {
        const Numbers actual = v < 2 ? Numbers{widen(program.get(Space(), name(v)))} : to_numbers(vectors[v]);
        ASSERT_EQ(actual.size(), after_[v].size());
        for (std::size_t i = 0; i < actual.size(); ++i)
          ASSERT_LE(std::abs(actual[i] - after_[v][i]), 1e-9) << name(v) << " in run " << run << " of\n"
                                                              << program.listing();
      }
    }
  }

 private:
  static Numbers with_ghosts(Numbers x) {
    x.insert(x.end(), {x.back(), -x[0], x[0]});
    return x;
  }

  /// Reads its input, and writes its output, only once it is waited for.
  static auto deferred(const std::function<Numbers(const Numbers&)>& function) {
    return [function](const Space& /*space*/, const typename Program::Output& y,
                      const typename Program::Input& x) {
      return seidel::program::Future{[=] {
        for (int j = 0; j < x.extent_int(1); ++j) set_column(y, j, function(get_column(x, j)));
      }};
    };
  }

  /// Recent values are likelier.
  template <class Fits>
  Twin pick_if(const Fits& fits) {
    const int last = static_cast<int>(values_.size()) - 1;
    while (true) {
      const Twin& value =
          values_[random_int(random_, random_int(random_, 0, 1) * std::max(0, last - 4), last)];
      if (fits(value)) return value;
    }
  }
  Twin pick_scalar() {
    return pick_if([](const Twin& value) { return value.is_scalar; });
  }
  Twin pick(std::size_t length, bool or_scalar = false) {
    return pick_if(
        [&](const Twin& value) { return value.is_scalar ? or_scalar : value.numbers.size() == length; });
  }

  template <class Function>
  static Twin entrywise(const Expression& expression, const Twin& a, const Twin& b,
                        const Function& function) {
    Numbers numbers((a.is_scalar ? b : a).numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i)
      numbers[i] = function(a.numbers[a.is_scalar ? 0 : i], b.numbers[b.is_scalar ? 0 : i]);
    return {expression, numbers, a.is_scalar && b.is_scalar};
  }

  Twin arithmetic() {
    const int length = random_int(random_, 0, 3) == 0 ? rows_ + 3 : rows_;
    const Twin a = pick(length, true), b = pick(length, true);
    const Expression x = a.expression, y = b.expression;
    switch (random_int(random_, 0, 7)) {
      case 0: return entrywise(x + y, a, b, std::plus<>());
      case 1: return entrywise(x - y, a, b, std::minus<>());
      case 2: return entrywise(x * y, a, b, std::multiplies<>());
      case 3:
        return entrywise(x / (1 + conj(y) * y), a, b,
                         [](Number u, Number v) { return u / (1 + std::norm(v)); });
      case 4: return entrywise(x - 0.5 * y, a, b, [](Number u, Number v) { return u - 0.5 * v; });
      case 5: return entrywise(x * y + real(-x), a, b, [](Number u, Number v) { return u * v - u.real(); });
      case 6:
        return entrywise(sqrt(2 + x * conj(x)) + y, a, b,
                         [](Number u, Number v) { return std::sqrt(2 + std::norm(u)) + v; });
      default:
        return entrywise(if_positive(x, real(x) * y), a, b,
                         [](Number u, Number v) { return std::max(u.real(), 0.0) * v; });
    }
  }

  Twin reduction() {
    const int length = rows_ + 3 * random_int(random_, 0, 1);
    const Twin a = pick(length), b = pick(length);
    Number total = 0, product = 0, squares = 0;
    for (int i = 0; i < length; ++i) {
      total += a.numbers[i];
      product += std::conj(a.numbers[i]) * b.numbers[i];
      squares += std::norm(a.numbers[i]);
    }
    const Twin choices[] = {{sum(a.expression), {total}, true},
                            {dot(a.expression, b.expression), {product}, true},
                            {norm2(a.expression), {std::sqrt(squares)}, true}};
    return choices[random_int(random_, 0, 2)];
  }

  Twin application() {
    const Twin x = pick(rows_), b = pick(rows_), wide = pick(rows_ + 3), scalar = pick_scalar();
    const int choice = random_int(random_, 0, 5), first = random_int(random_, 0, 3);
    if (choice == 0) return {A_(wide.expression), multiply(wide_, wide.numbers), false};
    if (choice == 1) return {halo_(x.expression), with_ghosts(x.numbers), false};
    if (choice == 2) return {twice_(scalar.expression), {2.0 * scalar.numbers[0]}, true};
    if (choice == 3)
      return {slice(wide.expression, first, first + rows_),
              Numbers(&wide.numbers[first], &wide.numbers[first] + rows_), false};
    Twin swept{choice == 4 ? M_(b.expression) : M_.apply(x.expression, b.expression),
               expected_sweep(smoother_, square_, choice == 4 ? Numbers(rows_) : x.numbers, b.numbers),
               false};
    if (first == 0)
      keep({M_.residual(swept.expression), residual_of(square_, swept.numbers, b.numbers), false});
    return swept;
  }

  /// Scales a large value down, so that rounding errors stay small.
  void keep(const Twin& value) {
    double largest = 0;
    for (const Number number : value.numbers) largest = std::max(largest, std::abs(number));
    values_.push_back(largest <= 4 ? value
                                   : entrywise(value.expression / largest, value, value,
                                               [&](Number u, Number /*same*/) { return u / largest; }));
  }

  void add_value() {
    const int kind = random_int(random_, 0, 9);
    keep(kind < 5 ? arithmetic() : kind < 7 ? reduction() : application());
  }

  Random& random_;
  int rows_;
  Matrix square_, wide_;
  seidel::GaussSeidel<Scalar> smoother_;
  seidel::program::Step step_;
  seidel::program::Operator A_, M_, halo_, twice_;
  std::vector<Twin> values_;
  std::vector<Numbers> before_, after_;  // by variable
};

template <class Scalar>
void check_random_steps(int count, int seed) {
  Random random(seed);
  for (int trial = 0; trial < count && !testing::Test::HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    const int rows = trial % 20 == 1 ? random_int(random, 5000, 9000) : random_int(random, 1, 200);
    RandomStep<Scalar>(random, rows).check(trial % 3 == 0 ? random_int(random, 4, 7) : 16);
  }
}

TEST(RandomPrograms, EqualANaiveEvaluator) { check_random_steps<double>(400, 70); }
TEST(RandomPrograms, EqualItInComplexArithmetic) { check_random_steps<Kokkos::complex<double>>(100, 71); }

TEST(RandomPrograms, EqualItUnderEveryLaunchSetting) {
  for_each_variant("seidel::Program::kernel", [] { check_random_steps<double>(3, 72); });
}

/// More scalars than a team buffers at once.
void check_chain_of_scalars(int rows) {
  Random random(73);
  const int links = 300;
  const Numbers start = random_numbers(random, rows);
  seidel::program::Step step;
  const Expression x = step.vector("x", rows);
  const Expression first = dot(x, x) / rows;
  double squares = 0;
  for (const Number entry : start) squares += std::norm(entry);
  Expression link = first;
  double expected = squares / rows;
  for (int k = 1; k <= links; ++k) {
    link = 0.99 * link + k;
    expected = 0.99 * expected + k;
  }
  step.assign(x, x * (link / first + dot(x, x)));
  seidel::program::Program program(Space(), step);
  const auto vector = to_vector(start);
  program.bind("x", vector);
  program.run(Space());
  Numbers scaled = start;
  for (Number& entry : scaled) entry *= expected / (squares / rows) + squares;
  EXPECT_TRUE(near(to_numbers(vector), scaled));
}

/// More rows than a GPU's teams take in one chunk each.
TEST(LongPrograms, AChainOfScalarsMayReachBackToItsStart) { check_chain_of_scalars(600000); }

TEST(LongPrograms, AChainOfScalarsIsRightUnderEveryLaunchSetting) {
  for_each_variant("seidel::Program::kernel", [] { check_chain_of_scalars(500); });
}

}  // namespace random_programs_test
