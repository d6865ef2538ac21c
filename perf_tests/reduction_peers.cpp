#include "reduction_peers.hpp"

#ifdef SEIDEL_HAS_KOKKOS_KERNELS
#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas1_nrm2.hpp>
#endif

#ifdef KOKKOS_ENABLE_CUDA
#include <cublas_v2.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cmath>
#include <cub/cub.cuh>
#include <memory>
#include <stdexcept>

namespace {

template <class Status>
void check(Status status) {
  if (status != Status())
    throw std::runtime_error("a CUDA library failed with status " + std::to_string(status));
}

/// `call(handle, result)` calls cuBLAS.
template <class Call>
ReductionPeer cublas_peer(const Call& call) {
  cublasHandle_t created = nullptr;
  check(cublasCreate(&created));
  const std::shared_ptr<cublasContext> handle(created, cublasDestroy);
  check(cublasSetStream(created, Space().cuda_stream()));
  return {"cuBLAS", [=] {
            double result = 0;
            check(call(handle.get(), &result));
            return result;
          }};
}

/// `call(temporary, bytes)` calls CUB. Its temporary storage is allocated here, once.
template <class Call>
std::function<void()> prepare_cub(const Call& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  const Kokkos::View<char*> temporary("CUB temporary", bytes + 1);
  return [=] {
    std::size_t size = bytes;
    check(call(temporary.data(), size));
  };
}

struct Product {
  const double *x, *y;
  __host__ __device__ double operator()(int i) const { return x[i] * y[i]; }
};

struct Square {
  __host__ __device__ double operator()(double x) const { return x * x; }
};

/// CUB writes straight to pinned host memory, which spares it a copy.
template <class Terms>
std::function<double()> cub_sum(const Terms& terms, int count) {
  const Kokkos::View<double, Kokkos::CudaHostPinnedSpace> result("CUB result");
  const cudaStream_t stream = Space().cuda_stream();
  const auto run = prepare_cub([=](void* temporary, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(temporary, bytes, terms, result.data(), count, stream);
  });
  return [=] {
    run();
    check(cudaStreamSynchronize(stream));
    return result();
  };
}

}  // namespace

ReductionPeer segmented_sum_peer(const Vector& sums, const Indices& offsets,
                                 const Vector::const_type& values) {
  const cudaStream_t stream = Space().cuda_stream();
  const auto run = prepare_cub([=](void* temporary, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(temporary, bytes, values.data(), sums.data(), sums.extent_int(0),
                                           offsets.data(), offsets.data() + 1, stream);
  });
  return {"CUB", [=] { return run(), 0.0; }};
}
#else
ReductionPeer segmented_sum_peer(const Vector& sums, const Indices& offsets,
                                 const Vector::const_type& values) {
  const auto add_row = KOKKOS_LAMBDA(int row) {
    double sum = 0;
    for (int k = offsets(row); k < offsets(row + 1); ++k) sum += values(k);
    sums(row) = sum;
  };
  return {"plain loop", [=] {
            Kokkos::parallel_for("row sums", Kokkos::RangePolicy<Space>(0, sums.extent(0)), add_row);
            return 0.0;
          }};
}
#endif

std::vector<ReductionPeer> dot_peers([[maybe_unused]] const Vector& x, [[maybe_unused]] const Vector& y) {
  std::vector<ReductionPeer> peers;
#ifdef SEIDEL_HAS_KOKKOS_KERNELS
  peers.push_back({"Kokkos Kernels", [=] { return KokkosBlas::dot(x, y); }});
#endif
#ifdef KOKKOS_ENABLE_CUDA
  const int n = x.extent_int(0);
  peers.push_back(cublas_peer([=](cublasHandle_t handle, double* result) {
    return cublasDdot(handle, n, x.data(), 1, y.data(), 1, result);
  }));
  peers.push_back({"CUB", cub_sum(thrust::make_transform_iterator(thrust::make_counting_iterator(0),
                                                                  Product{x.data(), y.data()}),
                                  n)});
#endif
  return peers;
}

std::vector<ReductionPeer> norm2_peers([[maybe_unused]] const Vector& x) {
  std::vector<ReductionPeer> peers;
#ifdef SEIDEL_HAS_KOKKOS_KERNELS
  peers.push_back({"Kokkos Kernels", [=] { return KokkosBlas::nrm2(x); }});
#endif
#ifdef KOKKOS_ENABLE_CUDA
  const int n = x.extent_int(0);
  peers.push_back(cublas_peer(
      [=](cublasHandle_t handle, double* result) { return cublasDnrm2(handle, n, x.data(), 1, result); }));
  const auto squares = cub_sum(thrust::make_transform_iterator(x.data(), Square{}), n);
  peers.push_back({"CUB", [=] { return std::sqrt(squares()); }});
#endif
  return peers;
}
