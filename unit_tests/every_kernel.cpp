// Instantiates each of the library's kernels, for scripts/compile-cuda, compile-hip and compile-sycl. It is
// never run.
#include <seidel/seidel.hpp>

using Space = Kokkos::DefaultExecutionSpace;
using Team = seidel::launch::Team<Space>;

#ifdef __CUDACC__
static_assert(std::is_same_v<Space, Kokkos::Cuda>, "These Kokkos headers do not have CUDA switched on.");
#endif
#ifdef __HIPCC__
static_assert(std::is_same_v<Space, Kokkos::HIP>, "These Kokkos headers do not have HIP switched on.");
#endif
#ifdef SYCL_LANGUAGE_VERSION
static_assert(std::is_same_v<Space, Kokkos::SYCL>, "These Kokkos headers do not have SYCL switched on.");
#endif

struct CountThreads {
  KOKKOS_FUNCTION void operator()(const Team& /*team*/, int& count) const { ++count; }
  KOKKOS_FUNCTION void operator()(const Team& /*team*/, seidel::launch::Scratch /*scratch*/,
                                  int& count) const {
    ++count;
  }
};

struct Add {
  KOKKOS_FUNCTION int operator()(int a, int b) const { return a + b; }
};

struct Twice {
  KOKKOS_FUNCTION int operator()(std::int64_t i) const { return 2 * static_cast<int>(i); }
};

template <class Scalar, class Index>
void use_every_kernel(const Space& space) {
  const auto A = seidel::model_problem<Scalar, Index, Index>(space, "hpcg:2");
  const Kokkos::View<Scalar*> x("x", 8), b("b", 8);
  const Kokkos::View<Scalar**> xs("xs", 8, 2), bs("bs", 8, 2);
  seidel::GaussSeidel smoother(space, A);
  if constexpr (std::is_arithmetic_v<Scalar>) {
    const seidel::BsrMatrix<Scalar, Index, Index> blocks;
    seidel::AnySmoother(space, blocks, "");
    const seidel::Multigrid multigrid(space, std::vector<seidel::MultigridLevel<Scalar, Index, Index>>(1));
    seidel::Multigrid(space, A);
    seidel::rigid_motions(space, xs);
    seidel::cg(space, x, A, b, multigrid);
    seidel::gmres(space, x, A, b, multigrid);
    seidel::TriangularSolver(space, A).solve(space, x, b);
    seidel::spmv(space, xs, blocks, bs, {2, 3, seidel::MatrixForm::adjoint});
    seidel::spmv(space, xs, seidel::PreparedMatrix(space, smoother), bs);
  }
  smoother.update_values(space, A);
  smoother.apply(space, xs, bs);
  seidel::cg(space, x, A, b, smoother);
  seidel::gmres(space, x, A, b, smoother, {}, xs);
  seidel::write_matrix_market(space, "x.mtx", x);
  seidel::write_matrix_market(space, "a.mtx",
                              seidel::MatrixMarketFile("a.mtx").sparse<Scalar, Index, Index>(space));

  namespace op = seidel::op;
  seidel::reduce(space, op::axpy(xs, 2, bs), op::sum(xs), op::norm1(xs),
                 op::norm_inf(xs).into(Kokkos::View<decltype(seidel::norm2(space, x))*>("norms", 2)));
  if constexpr (std::is_arithmetic_v<Scalar>) seidel::reduce(space, op::min(x), op::located_max(x));
  seidel::transform_reduce(space, 8, 0, Add{}, Twice{});
  seidel::inner_products(space, Kokkos::View<Scalar**>("products", 2, 2), xs, bs);
  seidel::reduce_segments(space, x, A.row_map, op::sum(A.values));
  seidel::residual_norm(space, A, x, b);
  seidel::exact_sum(space, x);
  seidel::exact_dot(space, x, b);

  int threads = 0;
  seidel::launch::parallel_reduce(space, "count", {}, CountThreads{}, threads);
}

/// A GPU's compiler also sees the kernels of the host's backend.
void use_the_host(const Kokkos::DefaultHostExecutionSpace& host,
                  const Kokkos::View<double*, Kokkos::HostSpace>& x) {
  seidel::GaussSeidel(host, seidel::model_problem(host, "hpcg:2")).apply(host, x, x);
}

template void use_every_kernel<double, int>(const Space&);
template void use_every_kernel<Kokkos::complex<float>, std::int64_t>(const Space&);
