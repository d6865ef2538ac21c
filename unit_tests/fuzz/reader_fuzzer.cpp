// Any bytes are either refused with a seidel::Error, or give a valid matrix that equals the dense reading.
#include <sys/mman.h>
#include <unistd.h>
#include <cstdlib>
#include <seidel/io/matrix_market_reader.hpp>
#include <seidel/sparse/detail/validate.hpp>

namespace reader_fuzzer {

using Host = Kokkos::DefaultHostExecutionSpace;

template <class Scalar>
void read_as(const seidel::MatrixMarketFile& file) {
  const auto A = file.sparse<Scalar>(Host());
  const auto dense = file.dense<Scalar>(Host());
  try {
    seidel::detail::check_pattern("fuzzer", Host(), A);
  } catch (const seidel::Error&) {
    std::abort();
  }
  for (int row = 0; row < A.num_rows; ++row) {
    for (int k = A.row_map(row); k < A.row_map(row + 1); ++k) {
      if (k > A.row_map(row) && A.entries(k) <= A.entries(k - 1)) std::abort();
      if (seidel::detail::is_finite(A.values(k)) && A.values(k) != dense(row, A.entries(k))) std::abort();
    }
  }
}

}  // namespace reader_fuzzer

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Kokkos::ScopeGuard kokkos;
  static const int descriptor = memfd_create("input", 0);
  if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, data, size, 0) < 0) std::abort();
  try {
    const seidel::MatrixMarketFile file("/proc/self/fd/" + std::to_string(descriptor));
    if (file.num_rows() > 300 || file.num_cols() > 300) return 0;  // only slow
    reader_fuzzer::read_as<Kokkos::complex<double>>(file);
    reader_fuzzer::read_as<float>(file);
  } catch (const seidel::Error&) {
  }
  return 0;
}
