// Fails each allocation of a call in turn. It replaces operator new, so it is a program of its own.
#include <atomic>
#include <cstdlib>
#include <seidel/solver/cg.hpp>
#include <seidel/solver/gmres.hpp>
#include <set>
#include "common/errors.hpp"
#include "methods.hpp"

namespace out_of_memory_test {

std::atomic<int> successes_left{-1};  // negative for no limit

void count_allocation() {
  if (successes_left >= 0 && successes_left-- == 0) throw std::bad_alloc();
}

}  // namespace out_of_memory_test

#ifndef __CUDA_ARCH__  // nvcc would compile these for the device too
// Kokkos builds short strings in destructors, so only larger requests fail.
void* operator new(std::size_t bytes) {
  if (bytes >= 1024) out_of_memory_test::count_allocation();
  if (void* const memory = std::malloc(bytes + 1)) return memory;
  throw std::bad_alloc();
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return std::malloc(bytes + 1);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
#endif

namespace out_of_memory_test {

using namespace test;
using Kokkos::Profiling::SpaceHandle;

/// A View's allocation fails in a tool's callback, which comes just after Kokkos has made it.
class OutOfMemory : public testing::Test {
 protected:
  static inline std::set<const void*> live;
  // Kokkos loses those. They stay reachable, so that a leak checker reports only others.
  static inline const void* volatile abandoned[10000];
  static inline int num_abandoned = 0;

  void SetUp() override {
    namespace tools = Kokkos::Tools::Experimental;
    tools::set_allocate_data_callback(
        [](SpaceHandle /*space*/, const char* label, const void* data, std::uint64_t /*size*/) {
          const std::string_view name = label;
          if (name.rfind("seidel::", 0) != 0) return;
          if (successes_left == 0) abandoned[num_abandoned++] = data;
          count_allocation();
          if (name != "seidel::workspace") live.insert(data);  // which is cached
        });
    tools::set_deallocate_data_callback([](SpaceHandle /*space*/, const char* /*label*/, const void* data,
                                           std::uint64_t /*size*/) { live.erase(data); });
  }

  void TearDown() override { Kokkos::Tools::Experimental::set_callbacks({}); }

  /// Until the call has enough. Returns the number of failures. An empty name stands for that of an inner
  /// call.
  static int fail_each_allocation(const std::string& name, const std::function<void()>& call,
                                  const std::function<void()>& after_failure) {
    for (int successes = 0; !HasFailure(); ++successes) {
      SCOPED_TRACE(testing::Message() << "after " << successes << " allocations");
      const std::set<const void*> before = live;
      successes_left = successes;
      const auto refused = refuses(call, {"seidel::", name + ": out of", "memory"});
      if (successes_left.exchange(-1) >= 0) return successes;
      EXPECT_TRUE(refused);
      EXPECT_EQ(live, before);
      after_failure();
    }
    return 0;
  }

  Random random{800};
  Matrix A = random_matrix(random, {600, 12, 8, {500}});
};

class OutOfMemoryIn : public OutOfMemory, public testing::WithParamInterface<MethodCase> {};

INSTANTIATE_TEST_SUITE_P(, OutOfMemoryIn, testing::ValuesIn(all_methods()),
                         testing::PrintToStringParamName());

TEST_P(OutOfMemoryIn, LeaksNothingAndLeavesTheSmootherAsItWas) {
  const MethodCase& method = GetParam();
  Matrix other = A;
  for (Matrix::Row& row : other.rows) {
    for (auto& entry : row) entry.second *= 2;
  }
  const auto other_csr = to_csr(other);
  auto smoother = method.build(A);
  const auto expect_usable = [&] { expect_method(random, method, smoother, A); };
  const auto set_up = [&] { seidel::AnySmoother<>(Space(), other_csr, method.parameters); };
  EXPECT_GT(fail_each_allocation("", set_up, [] {}), 10);

  const Kokkos::View<double**, Space> x("x", A.num_cols, 3), b("b", A.num_rows(), 3);
  Kokkos::deep_copy(b, 1);
  const auto expect_x_untouched = [&] {
    EXPECT_EQ(get_column(x, 0), Numbers(A.num_cols));
    expect_usable();
  };
  EXPECT_GE(fail_each_allocation(
                "apply", [&] { smoother.apply(Space(), x, b); }, expect_x_untouched),
            2);

  // Most methods allocate nothing here.
  fail_each_allocation(
      "update_values", [&] { smoother.update_values(Space(), other_csr); }, expect_usable);
  expect_method(random, method, smoother, other);
}

TEST_F(OutOfMemory, InASolverIsAnErrorThatNamesIt) {
  const auto csr = to_csr(tridiagonal(9, -1, 4, -1));
  const seidel::GaussSeidel smoother(Space(), csr);
  const auto x = to_vector(Numbers(9)), b = to_vector(Numbers(9, 1));
  const auto start_over = [&] { Kokkos::deep_copy(x, 0); };
  EXPECT_GT(fail_each_allocation(
                "", [&] { seidel::cg(Space(), x, csr, b, smoother); }, start_over),
            3);
  start_over();
  EXPECT_GT(fail_each_allocation(
                "seidel::gmres", [&] { seidel::gmres(Space(), x, csr, b, smoother); }, start_over),
            3);
}

}  // namespace out_of_memory_test
