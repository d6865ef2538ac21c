// The order in which a program runs, what it refuses, and what it leaves alone.
#include <seidel/program/program.hpp>
#include "common/errors.hpp"
#include "common/instances.hpp"
#include "common/tool_events.hpp"
#include "smoother/oracle.hpp"

namespace executor_test {

using namespace test;
using seidel::program::Expression;
using seidel::program::Step;
using Program = seidel::program::Program<>;
using Log = std::vector<std::string>;

/// Copies, and says when. One that `defers` does so when it is waited for.
auto logged(Log& log, const std::string& name, bool defers = false) {
  return [&log, name, defers](const Space& space, const Program::Output& y, const Program::Input& x) {
    log.push_back(name + std::string(x.extent(1) - 1, '+'));
    const auto copy = [=] { Kokkos::deep_copy(space, y, x); };
    if (!defers) return copy(), seidel::program::Future{};
    return seidel::program::Future{[&log, name, copy] {
      log.push_back("wait " + name);
      copy();
    }};
  };
}

constexpr seidel::program::OperatorTraits exchange{true, true};

TEST(Executor, RunsOtherWorkWhileAFutureIsPending) {
  Step step;
  const Expression x = step.vector("x", 2), y = step.vector("y", 2), local = step.vector("local", 2);
  const auto interior = step.function("interior", 2, 2), halo = step.function("halo", 2, 2, exchange);
  step.assign(local, 3 * interior(x));
  step.assign(y, step.function("boundary", 2, 2)(halo(x + 1) + halo(x)));
  Program program(Space(), step);
  const auto ys = to_vector({0, 0}), locals = to_vector({0, 0});
  Log log;
  Numbers seen;
  program.bind("x", to_vector({1, 2}));
  program.bind("y", ys);
  program.bind("local", locals);
  program.bind("interior", logged(log, "interior"));
  program.bind("boundary", logged(log, "boundary"));
  program.bind("halo", [&](const Space& space, const Program::Output& out, const Program::Input& in) {
    EXPECT_EQ(to_numbers(locals), Numbers({0, 0}));
    return seidel::program::Future{[&, inner = logged(log, "halo", true)(space, out, in)] {
      seen = to_numbers(locals);
      inner.wait();
    }};
  });
  program.run(Space());
  EXPECT_EQ(log, Log({"halo+", "interior", "wait halo", "boundary"}));
  EXPECT_EQ(seen, Numbers({3, 6}));
  EXPECT_EQ(to_numbers(ys), Numbers({3, 5}));
}

TEST(Executor, OverlapsWorkThatOverwritesWhatAnExchangeReads) {
  Step step;
  const Expression x = step.vector("x", 1), y = step.vector("y", 1), z = step.vector("z", 1);
  step.assign(z, step.function("work", 1, 1)(y));
  step.assign(x, step.function("halo", 1, 1, exchange)(x + z));
  step.assign(y, step.function("second", 1, 1, exchange)(y));
  Program program(Space(), step);
  Log log;
  const auto xs = to_vector({1}), ys = to_vector({2}), zs = to_vector({4});
  program.bind("x", xs);
  program.bind("y", ys);
  program.bind("z", zs);
  program.bind("halo", logged(log, "halo", true));
  program.bind("second", logged(log, "second", true));
  program.bind("work", [](const Space& /*space*/, const Program::Output& /*y*/, const Program::Input& /*x*/) {
    throw seidel::Error("no work");
  });
  EXPECT_TRUE(refuses([&] { program.run(Space()); }, {"no work"}));
  EXPECT_EQ(log, Log({"halo", "second", "wait halo", "wait second"}));

  log.clear();
  Kokkos::deep_copy(xs, 1.0);
  program.bind("work", logged(log, "work"));
  program.run(Space());
  EXPECT_EQ(log, Log({"halo", "second", "work", "wait halo", "wait second"}));
  EXPECT_EQ(Numbers({to_numbers(xs)[0], to_numbers(ys)[0], to_numbers(zs)[0]}), Numbers({5, 2, 2}));
}

TEST(Executor, RunsReadyInstructionsByPriority) {
  Step step;
  const Expression x = step.vector("x", 1);
  const auto with = [&](const char* name, int priority) {
    return step.function(name, 1, 1, {true, false, false, priority});
  };
  const Expression last = with("last", -1)(x), plain = with("plain", 0)(x), high = with("high", 5)(x);
  step.assign(step.scalar("s"), sum(last + plain + high + with("highest", 9)(with("needed", 0)(x))));
  Program program(Space(), step);
  Log log;
  program.bind("x", to_vector({2}));
  for (const char* name : {"last", "plain", "high", "highest", "needed"})
    program.bind(name, logged(log, name));
  program.run(Space());
  EXPECT_EQ(log, Log({"needed", "highest", "high", "plain", "last"}));
  EXPECT_EQ(program.get(Space(), "s"), 8);
}

/// The starts of a random step's exchanges, on a rank whose vectors have these lengths.
Log starts(int seed, const std::vector<int>& lengths, int max_vectors) {
  Random random(seed);
  Step step;
  std::vector<std::vector<Expression>> values;
  std::vector<seidel::program::Operator> exchanges;
  for (std::size_t k = 0; k < lengths.size(); ++k) {
    values.push_back({step.vector("x" + std::to_string(k), lengths[k])});
    exchanges.push_back(step.function(std::to_string(k), lengths[k], lengths[k],
                                      {true, true, false, random_int(random, 0, 2)}));
  }
  const auto pick = [&](int k) {
    return values[k][random_int(random, 0, static_cast<int>(values[k].size()) - 1)];
  };
  for (int n = 0; n < 60; ++n) {
    const int k = random_int(random, 0, 2), other = random_int(random, 0, 2);
    const Expression a = pick(k), b = pick(other);
    values[k].push_back(n % 2 == 0 ? exchanges[k](a) : values[k].back() + a * sum(b));
  }
  for (const auto& chain : values) step.assign(chain[0], chain.back());
  Program program(Space(), step, {max_vectors});
  Log log;
  for (std::size_t k = 0; k < lengths.size(); ++k) {
    program.bind("x" + std::to_string(k), Vector<double>("x", lengths[k]));
    program.bind(std::to_string(k), logged(log, std::to_string(k)));
  }
  program.run(Space());
  return log;
}

TEST(Executor, StartsExchangesInOneOrderOnEveryRank) {
  for (int seed = 0; seed < 20; ++seed) {
    const Log log = starts(seed, {5, 6, 7}, 16);
    EXPECT_GT(log.size(), 2U);
    EXPECT_EQ(starts(seed, {1, 1, 1}, 16), log);
    EXPECT_EQ(starts(seed, {0, 9, 0}, 4), log);
  }
}

TEST(Executor, NamesWhatIsMissingBeforeItWritesAnything) {
  Step step;
  const Expression x = step.vector("x", 2), y = step.vector("y", 3);
  step.assign(x, x + 1);
  step.assign(y, step.matrix("A", 3, 3)(step.scalar("alpha") * y));
  Program program(Space(), step);
  const auto xs = to_vector({1, 2});
  program.bind("x", xs);
  program.bind("y", to_vector({1, 2, 3}));
  EXPECT_TRUE(refuses([&] { program.run(Space()); },
                      {"nothing is bound to 'alpha', 'A'", "cannot run: ", "(a kernel)", "(A)"}));
  EXPECT_TRUE(refuses([&] { program.get(Space(), "alpha"); }, {"no value yet"}));
  EXPECT_EQ(to_numbers(xs), Numbers({1, 2}));
  program.set("alpha", 2);
  program.bind("A", to_csr(tridiagonal(3, 0, 1, 0)));
  program.run(Space());
  EXPECT_EQ(to_numbers(xs), Numbers({2, 3}));
}

TEST(Executor, RefusesBindingsThatDoNotFit) {
  Step step;
  const Expression x = step.vector("x", 3), b = step.vector("b", 3);
  step.assign(x, step.smoother("M", 3, 3)(b));
  step.scalar("s");
  step.matrix("A", 3, 3);
  Program program(Space(), step);
  const auto three = to_vector({1, 2, 3});
  const Kokkos::View<double**, Kokkos::LayoutRight, Space> wide("wide", 3, 2);
  EXPECT_TRUE(refuses([&] { program.bind("x", to_vector({1})); }, {"'x'", "length 3", "has 1"}));
  EXPECT_TRUE(refuses([&] { program.bind("x", Kokkos::subview(wide, Kokkos::ALL, 0)); }, {"stride 2"}));
  EXPECT_TRUE(refuses([&] { program.bind("x", Vector<const double>(three)); }, {"View of const"}));
  EXPECT_TRUE(refuses([&] { program.bind("z", three); }, {"nothing named 'z'"}));
  EXPECT_TRUE(refuses([&] { program.bind("s", three); }, {"is a scalar"}));
  EXPECT_TRUE(refuses([&] { program.bind("M", three); }, {"is an operator"}));
  EXPECT_TRUE(refuses([&] { program.bind("A", to_csr(tridiagonal(4, 1, 2, 1))); }, {"3 by 3", "4 by 4"}));
  EXPECT_TRUE(
      refuses([&] { program.bind("M", to_csr(tridiagonal(3, 1, 2, 1))); }, {"declared as a smoother"}));
  Smoother smoother(Space(), to_csr(tridiagonal(3, 1, 2, 1)));
  EXPECT_TRUE(refuses([&] { program.bind("M", smoother, {Direction::forward, 1, -1}); }, {"omega"}));
  program.bind("M", smoother);
  program.bind("x", three);
  program.bind("b", three);
  EXPECT_TRUE(refuses([&] { program.run(Space()); }, {"'x' and 'b' overlap"}));
  program.bind("b", to_vector({1, 1, 1}));
  smoother = Smoother(Space(), to_csr(tridiagonal(5, 1, 2, 1)));
  EXPECT_TRUE(refuses([&] { program.run(Space()); }, {"3 by 3", "5 by 5"}));
  EXPECT_EQ(to_numbers(three), Numbers({1, 2, 3}));
  EXPECT_TRUE(refuses([&] { Program().run(Space()); }, {"holds no step"}));
}

TEST(Executor, RefusesAMatrixWithABadPatternUntilItIsReplaced) {
  Step step;
  step.assign(step.vector("y", 2), step.matrix("A", 2, 2)(step.vector("x", 2)));
  Program program(Space(), step);
  const auto y = to_vector({7, 7}), x = to_vector({1, 2});
  program.bind("y", y);
  program.bind("x", x);
  const auto diagonal = [&](const std::vector<int>& columns) {
    return seidel::csr(2, 2, upload<int>({0, 1, 2}), upload(columns), to_vector({3, 4}));
  };
  program.bind("A", diagonal({1, 2}));
  for (int run = 0; run < 2; ++run)
    EXPECT_TRUE(refuses([&] { program.run(Space()); }, {"\"A\"", "row 1 has column 2"}));
  EXPECT_EQ(to_numbers(y), Numbers({7, 7}));
  program.bind("A", diagonal({0, 1}));
  program.run(Space());
  EXPECT_EQ(to_numbers(y), Numbers({3, 8}));
}

TEST(Executor, FollowsNewVectorsValuesAndInstancesAfterItHasReplayed) {
  Random random(73);
  Step step;
  const Expression x = step.vector("x", 50), runs = step.scalar("runs");
  step.assign(x, step.smoother("M", 50, 50)(x + 1));
  step.assign(runs, runs + 1);
  Program program(Space(), step);
  program.set("runs", 0);
  Matrix A = tridiagonal(50, -1, 4, -1);
  Smoother smoother(Space(), to_csr(A));
  const Sweep sweep{Direction::backward, 2, 1.5};
  program.bind("M", smoother, sweep);
  Vector<double> xs;
  Space space;
  for (int run = 0; run < 16; ++run) {
    if (run % 12 == 0) program.bind("x", xs = to_vector(random_numbers(random, 50)));
    if (run == 4) smoother = Smoother(space, to_csr(A = tridiagonal(50, -2, 9, 1)));
#ifdef SEIDEL_TEST_INSTANCES
    if (run == 8) space = two_instances()[1];
#endif
    Numbers b = to_numbers(xs);
    for (Number& entry : b) entry += 1;
    program.run(space);
    EXPECT_EQ(program.get(space, "runs"), run + 1);
    EXPECT_TRUE(near(to_numbers(xs), expected_sweep(smoother, A, Numbers(50), b, sweep))) << run;
  }
}

TEST(Executor, CallsAFunctionInEveryRunWhicheverCopyOfTheInstanceItUses) {
  const Space space;
  Step step;
  seidel::program::OperatorTraits traits;
  traits.replayable = true;
  const Expression x = step.vector("x", 100);
  step.assign(x, step.function("f", 100, 100, traits)(x + 1) + 1);
  Program program(space, step);
  const auto xs = to_vector(Numbers(100));
  program.bind("x", xs);
  program.bind("f", [&](const Space& /*given*/, const Program::Output& to, const Program::Input& from) {
    Kokkos::deep_copy(space, to, from);
  });
  for (int run = 0; run < 5; ++run) program.run(space);
  EXPECT_EQ(to_numbers(xs), Numbers(100, 10));
}

TEST(Executor, NeitherAllocatesNorWaitsOnceItHasRun) {
  Step step;
  const Expression x = step.vector("x", 9000), y = step.matrix("A", 9000, 9000)(x) + x;
  step.assign(x, y / norm2(y));
  Program program(Space(), step);
  program.bind("x", to_vector(Numbers(9000, 1e200)));
  program.bind("A", large_tridiagonal(9000));
  program.run(Space());
  const ToolEvents events;
  program.run(Space());
  EXPECT_EQ(events.allocations, Log());
  EXPECT_EQ(events.fences, Log());
}

TEST(Executor, TakesNormsOfHugeTinyAndEmptyVectorsInSinglePrecisionToo) {
  for (const int length : {0, 1, 2500, 1000000}) {
    for (const double entry : {1e30, 1e-30, 0.5}) {
      Step step;
      step.assign(step.scalar("norm"), norm2(step.vector("x", length)));
      seidel::program::Program<float> program(Space(), step);
      program.bind("x", to_vector<float>(Numbers(length, entry)));
      program.run(Space());
      EXPECT_NEAR(program.get(Space(), "norm") / entry, std::sqrt(length), 1e-5 * std::sqrt(length));
    }
  }
}

}  // namespace executor_test
