// Instantiates each of the library's kernels, for scripts/compile-cuda. It is never run.
#include <seidel/seidel.hpp>

using Space = Kokkos::DefaultExecutionSpace;
using Team = seidel::launch::Team<Space>;

#ifdef __CUDACC__
static_assert(std::is_same_v<Space, Kokkos::Cuda>, "These Kokkos headers do not have CUDA switched on.");
#endif

struct CountThreads {
  KOKKOS_FUNCTION void operator()(const Team& /*team*/, int& count) const { ++count; }
  KOKKOS_FUNCTION void operator()(const Team& /*team*/, seidel::launch::Scratch /*scratch*/,
                                  int& count) const {
    ++count;
  }
};

template <class Scalar, class Index>
void use_every_kernel(const Space& space) {
  const auto A = seidel::model_problem<Scalar, Index, Index>(space, "hpcg:2");
  const Kokkos::View<Scalar*> x("x", 8), b("b", 8);
  const Kokkos::View<Scalar**> xs("xs", 8, 2), bs("bs", 8, 2);
  seidel::GaussSeidel smoother(space, A);
  smoother.update_values(space, A);
  smoother.apply(space, xs, bs);
  seidel::cg(space, x, A, b, smoother);
  seidel::gmres(space, x, A, b, smoother);
  seidel::write_matrix_market(space, "x.mtx", x);
  seidel::write_matrix_market(space, "a.mtx",
                              seidel::MatrixMarketFile("a.mtx").sparse<Scalar, Index, Index>(space));

  int threads = 0;
  seidel::launch::parallel_reduce(space, "count", {}, CountThreads{}, threads);
}

template void use_every_kernel<double, int>(const Space&);
template void use_every_kernel<Kokkos::complex<float>, std::int64_t>(const Space&);
