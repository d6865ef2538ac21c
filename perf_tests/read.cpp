// Times reading a Matrix Market file into a matrix on the device, beside Kokkos Kernels' reader.
#include <CLI/CLI.hpp>
#include <filesystem>
#include <seidel/io/matrix_market_writer.hpp>
#include "guards.hpp"
#include "timing.hpp"

#ifdef SEIDEL_HAS_KOKKOS_KERNELS
#include <KokkosSparse_CrsMatrix.hpp>
#if __has_include(<KokkosSparse_IOUtils.hpp>)
#include <KokkosSparse_IOUtils.hpp>
using KokkosSparse::Impl::read_kokkos_crst_matrix;
#else
#include <KokkosKernels_IOUtils.hpp>
using KokkosKernels::Impl::read_kokkos_crst_matrix;
#endif
#endif

namespace {

template <class Read>
double time_reader(const seidel::CsrMatrix<>& written, const Read& read) {
  seidel::CsrMatrix<> A;
  const double time = median_of_three([&] { A = {}; }, [&] { A = read(); });
  if (A.values.size() != written.values.size())
    throw seidel::Error("a reader gave the wrong number of entries");
  require_close("the values that were read", A.values, written.values);
  return time;
}

void time_readers(const std::string& name, const std::string& path) {
  const auto A = matrix_named(name);
  seidel::write_matrix_market(Space(), path, A);
  const double own = time_reader(A, [&] { return seidel::MatrixMarketFile(path).sparse(Space()); });
  std::cout << name << ", " << static_cast<double>(std::filesystem::file_size(path)) / 1e6 << " MB: Seidel "
            << own << " ms";
#ifdef SEIDEL_HAS_KOKKOS_KERNELS
  using Crs = KokkosSparse::CrsMatrix<double, int, Space::device_type, void, int>;
  const double peer =
      time_reader(A, [&] { return seidel::detail::as_csr(read_kokkos_crst_matrix<Crs>(path.c_str())); });
  std::cout << ", Kokkos Kernels " << peer << " ms, " << peer / own << " times that";
#endif
  std::cout << '\n';
  std::filesystem::remove(path);
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::vector<std::string> matrices{"hpcg:50", "weighted:mesh:60"};
  CLI::App app("Times the Matrix Market reader.", "seidel_perf_read");
  app.add_option("MATRIX", matrices, "As for seidel_perf_sweep. Each is written to a temporary file.")
      ->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  const auto path = std::filesystem::temp_directory_path() /
                    seidel::detail::concat("seidel-", std::random_device()(), ".mtx");
  for (const std::string& name : matrices) time_readers(name, path.string());
  return 0;
} catch (const std::exception& error) {
  std::cerr << "seidel_perf_read: " << error.what() << '\n';
  return 1;
}
