// What the compiler makes of a step, as its listing shows.
#include <pthread.h>
#include <seidel/program/program.hpp>
#include "common/device.hpp"
#include "common/errors.hpp"

namespace compiler_test {

using namespace test;
using seidel::program::Expression;
using seidel::program::Program;
using seidel::program::Step;

int count(const std::string& text, const std::string& phrase) {
  int found = 0;
  for (auto at = text.find(phrase); at != std::string::npos; at = text.find(phrase, at + 1)) ++found;
  return found;
}

std::string listing(const Step& step, int max_vectors = 16) {
  return Program(Space(), step, {max_vectors}).listing();
}

TEST(Compiler, SharesEqualExpressionsAndDropsDeadOnes) {
  Step step;
  const auto A = step.matrix("A", 100, 100), unused = step.matrix("B", 100, 100);
  const Expression x = step.vector("x", 100), y = step.vector("y", 100);
  norm2(unused(x));
  step.assign(step.vector("z", 100), A(x + y) * A(y + x));
  const std::string text = listing(step);
  EXPECT_EQ(count(text, "= A("), 1) << text;
  EXPECT_EQ(count(text, " + "), 1);
  EXPECT_EQ(count(text, "B") + count(text, "norm2"), 0);
}

TEST(Compiler, FusesUpdatesAndReductionsAndStoresOnlyWhatOutlivesTheKernel) {
  Step step;
  const Expression x = step.vector("x", 1000), r = step.vector("r", 1000), p = step.vector("p", 1000),
                   alpha = step.scalar("alpha");
  const Expression shared = p * p;
  step.assign(x, x + alpha * shared);
  step.assign(r, r - shared);
  step.assign(step.scalar("ratio"), norm2(r - shared) / dot(p, x));
  const Program program(Space(), step);
  EXPECT_EQ(program.num_instructions(), 1) << program.listing();
  // Three vectors are read and two stored.
  EXPECT_TRUE(
      mentions(program.listing(), {"kernel over 1000; 8000 flops, 40000 bytes", "x' = x + alpha * $"}));
}

TEST(Compiler, HoldsAKernelToItsNumberOfVectors) {
  Step step;
  Expression total = step.vector("x", 10);
  for (int k = 0; k < 11; ++k) total = total + step.vector("x" + std::to_string(k), 10);
  step.assign(step.vector("y", 10), total);
  EXPECT_EQ(count(listing(step, 13), "kernel"), 1);
  EXPECT_EQ(count(listing(step, 12), "kernel"), 2);
  EXPECT_EQ(count(listing(step, 4), "kernel"), 6);
  EXPECT_EQ(count(listing(step, 4), "320 bytes"), 5);
  EXPECT_TRUE(refuses([&] { listing(step, 3); }, {"max_vectors is 3"}));
}

TEST(Compiler, DoesNotFuseAroundAnOperatorOrAReduction) {
  Step step;
  const auto A = step.matrix("A", 10, 10);
  const Expression x = step.vector("x", 10), y = x + 1;
  step.assign(step.vector("z", 10), (y + A(y)) / norm2(y + A(y)));
  EXPECT_TRUE(mentions(listing(step), {"0: kernel", "1: call A", "2: kernel", "3: kernel"}));
}

TEST(Compiler, BatchesIndependentApplicationsInDependencyOrder) {
  Step step;
  const auto A = step.function("A", 10, 10), B = step.function("B", 10, 10),
             single = step.function("S", 10, 10, {false});
  const Expression x = step.vector("x", 10), y = step.vector("y", 10);
  step.assign(step.vector("z", 10), A(x) + A(y) + A(B(y)) + single(x) + single(y));
  EXPECT_EQ(count(listing(step), "call A"), 1);
  EXPECT_EQ(count(listing(step), "call S"), 2);
  step.assign(step.vector("w", 10), A(A(x)));
  EXPECT_EQ(count(listing(step), "call A"), 2);
}

TEST(Compiler, ReusesTheStorageOfDeadTemporaries) {
  const auto bytes = [](int applications) {
    Step step;
    Expression x = step.vector("x", 10000);
    for (int k = 0; k < applications; ++k) x = step.function(std::to_string(k), 10000 - k - 1, 10000 - k)(x);
    step.assign(step.scalar("norm"), norm2(x));
    return Program(Space(), step).bytes();
  };
  EXPECT_LE(bytes(200), bytes(2) + 80000);
}

TEST(Compiler, WritesASweepStraightIntoItsVariable) {
  Step step;
  const Expression x = step.vector("x", 10);
  step.assign(x, step.smoother("M", 10, 10).apply(x, step.vector("b", 10)));
  EXPECT_TRUE(mentions(listing(step), {"0: call M", "x' = M.apply(x, b)\ntotal"}));
}

TEST(Compiler, EscapesTheLabelsOfItsGraph) {
  Step step;
  step.assign(step.vector("y", 1), step.function("a\"b\\N&lt;\nc", 1, 1)(step.vector("x\"", 1) + 1));
  EXPECT_TRUE(mentions(Program(Space(), step).graphviz(),
                       {"digraph", R"(call a\"b\\N&amp;lt;\nc;)", R"(label="x\""])", " -> i0;", "i0 -> i1"}));
}

/// Builds, compiles and destroys the program on a stack of 256 KiB.
std::int64_t instructions_on_a_small_stack(const std::function<void(Step&)>& state) {
  std::int64_t instructions = -1;
  std::function<void()> work = [&] {
    Step step;
    state(step);
    instructions = static_cast<std::int64_t>(seidel::detail::compile(flow_of(step), 16).instructions.size());
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{256} * 1024);
  pthread_t thread;
  const auto run = [](void* job) -> void* {
    (*static_cast<std::function<void()>*>(job))();
    return nullptr;
  };
  if (pthread_create(&thread, &attributes, run, &work) == 0) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return instructions;
}

TEST(Compiler, TakesDeepChainsOnASmallStack) {
  const int depth = 100000;
  EXPECT_EQ(1, instructions_on_a_small_stack([&](Step& step) {
              const Expression x = step.vector("x", 10);
              Expression y = x;
              for (int k = 0; k < depth; ++k) y = x + y / (k + 2);
              step.assign(x, y);
            }));
  EXPECT_EQ(3 * depth, instructions_on_a_small_stack([&](Step& step) {
              const auto exchange = step.function("exchange", 10, 10, {true, true});
              Expression y = step.vector("x", 10);
              for (int k = 0; k < depth; ++k) y = exchange(y) + 1;
              step.assign(step.vector("y", 10), y);
            }));
}

TEST(Compiler, TakesMoreLengthsAndRangesThanInstructionsOnASmallStack) {
  const int lengths = 50000;
  EXPECT_EQ(lengths, instructions_on_a_small_stack([&](Step& step) {
              for (int k = 1; k <= lengths; ++k) {
                const Expression wide = step.vector("x" + std::to_string(k), 2 * lengths + k),
                                 wider = step.vector("y" + std::to_string(k), 4 * lengths + k);
                step.assign(step.vector("z" + std::to_string(k), k),
                            slice(wide, 1, k + 1) + slice(wider, k, std::int64_t{2} * k));
              }
            }));
}

TEST(Step, RefusesWhatCannotBeComputed) {
  Step step, other;
  const Expression x = step.vector("x", 3), y = step.vector("y", 4), s = step.scalar("s");
  const auto A = step.matrix("A", 3, 4), M = step.smoother("M", 3, 3);
  EXPECT_TRUE(
      refuses([&] { x + y; }, {"operator+", "'x', a vector of length 3", "'y', a vector of length 4"}));
  EXPECT_TRUE(refuses([&] { dot(x, s); }, {"seidel::program::dot", "'s', a scalar"}));
  EXPECT_TRUE(refuses([&] { norm2(s); }, {"takes a vector"}));
  EXPECT_TRUE(refuses([&] { A(x); }, {"'A' takes a vector of length 4", "length 3"}));
  EXPECT_TRUE(refuses([&] { A.apply(y, x); }, {"not declared as a smoother"}));
  EXPECT_TRUE(refuses([&] { M.residual(A(y)); }, {"its own sweep"}));
  EXPECT_TRUE(refuses([&] { slice(x, 2, 4); }, {"from 2 up to 4", "length 3"}));
  EXPECT_TRUE(refuses([&] { x + other.vector("x", 3); }, {"different steps"}));
  EXPECT_TRUE(refuses([&] { x + Expression(); }, {"no step"}));
  EXPECT_TRUE(refuses([&] { step.scalar("A"); }, {"'A' is taken"}));
  EXPECT_TRUE(refuses([&] { step.vector("z", -1); }, {"negative"}));
  EXPECT_TRUE(refuses([&] { step.assign(x, y); }, {"length 3", "length 4"}));
  EXPECT_TRUE(refuses([&] { step.assign(-x, x); }, {"can be assigned"}));
  step.assign(x, Kokkos::complex<double>(0, 1));
  EXPECT_TRUE(refuses([&] { step.assign(x, 2); }, {"'x' is assigned twice"}));
  EXPECT_TRUE(refuses([&] { listing(step); }, {"complex number", "real"}));
}

}  // namespace compiler_test
