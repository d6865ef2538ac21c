// Calls that would get fewer OpenMP threads than Kokkos expects.
#include <seidel/reduce/exact.hpp>
#include "common/errors.hpp"
#include "smoother/oracle.hpp"

#if defined(KOKKOS_ENABLE_OPENMP) && !defined(__CUDACC__) && !defined(__HIPCC__) && \
    !defined(KOKKOS_ENABLE_SYCL)
namespace openmp_threads_test {

using namespace test;

class OpenMpThreads : public testing::Test {
 protected:
  void SetUp() override {
    if (Space().concurrency() == 1) GTEST_SKIP() << "one thread is all that Kokkos expects";
  }

  /// Each call is right, or refused with x as it was. Returns how many were refused.
  int try_calls() const {
    int refused = 0;
    const auto attempt = [&](const std::function<void()>& call) {
      try {
        call();
      } catch (const seidel::Error& error) {
        EXPECT_TRUE(mentions(error.what(), {"OpenMP"}));
        ++refused;
      }
    };
    attempt([&] { EXPECT_EQ(seidel::dot(Space(), b, b), n); });
    attempt([&] { EXPECT_EQ(seidel::exact_sum(Space(), b).value(), n); });
    std::fill_n(x.data(), n, 0);
    const int before = refused;
    attempt([&] { smoother.apply(Space(), x, b); });
    EXPECT_TRUE(near(Numbers(x.data(), x.data() + n), refused == before ? swept : Numbers(n)));
    attempt([&] {
      Smoother(Space(), csr, {seidel::Ordering::multicolor}).precondition(Space(), x, b);
      EXPECT_TRUE(near(Numbers(x.data(), x.data() + n), swept));
    });
    return refused;
  }

  static constexpr int n = 30000;
  Matrix A = tridiagonal(n, -1, 4, -1);
  seidel::CsrMatrix<> csr = to_csr(A);
  Vector<double> x{"x", n}, b = to_vector(Numbers(n, 1));
  Smoother smoother{Space(), csr, {seidel::Ordering::multicolor}};
  Numbers swept = expected_sweep(smoother, A, Numbers(n), Numbers(n, 1));
};

TEST_F(OpenMpThreads, ADynamicCountChangesNoResult) {
  const int threads = omp_get_max_threads();
  omp_set_dynamic(1);
  omp_set_num_threads(1);  // under which GCC's runtime starts only one, whatever a region asks for
  EXPECT_EQ(try_calls(), 0);
  EXPECT_NE(omp_get_dynamic(), 0);
  omp_set_dynamic(0);
  omp_set_num_threads(threads);
  EXPECT_EQ(try_calls(), 0);
}

TEST_F(OpenMpThreads, ACallInsideAParallelRegionIsRightOrRefusedAndSpoilsNoLaterOne) {
#ifdef KOKKOS_ENABLE_DEPRECATED_CODE_4
  constexpr int first_that_aborts = 50200;
#else
  constexpr int first_that_aborts = 50000;
#endif
  const int levels = omp_get_max_active_levels();
  for (const int allowed : {1, 2}) {
    omp_set_max_active_levels(allowed);
    const bool is_refused = KOKKOS_VERSION < 40000 || (KOKKOS_VERSION >= first_that_aborts && allowed == 1);
    for (const int threads : {1, 2}) {
#pragma omp parallel num_threads(threads)
      if (omp_get_thread_num() == 0) {
        EXPECT_EQ(try_calls(), is_refused ? 4 : 0);
      }
      EXPECT_EQ(try_calls(), 0);
    }
  }
  omp_set_max_active_levels(levels);
}

TEST_F(OpenMpThreads, ACallThatMayStartNoThreadsIsRefused) {
  const int levels = omp_get_max_active_levels();
  omp_set_max_active_levels(0);
  EXPECT_EQ(try_calls(), 4);
  omp_set_max_active_levels(levels);
  EXPECT_EQ(try_calls(), 0);
}

}  // namespace openmp_threads_test
#endif
