// Needs SEIDEL_CORPUS_DIR: a folder whose matrix-market/SOURCES.tsv sorts its files into categories.
#include "common/corpus.hpp"
#include <seidel/io/matrix_market_reader.hpp>
#include "common/device.hpp"
#include "common/errors.hpp"

namespace corpus_test {

using namespace test;

Matrix read(const std::string& path) {
  return to_matrix(seidel::MatrixMarketFile(path).sparse<Kokkos::complex<double>>(Space()));
}

TEST(Corpus, FormatFilesAreReadOrRefusedAsTheirCategorySays) {
  const auto files = corpus("matrix-market");
  if (files.empty()) GTEST_SKIP() << "SEIDEL_CORPUS_DIR is not set";
  for (const auto& file : files) {
    const std::string path = file.at("path");
    SCOPED_TRACE(path);
    if (file.at("category") == "invalid") {
      EXPECT_TRUE(refuses([&] { read(path); }, {path + ":"}));
    } else if (file.at("file").find("long_double") != std::string::npos) {
      EXPECT_TRUE(refuses([&] { read(path); }, {"too large for a double"}));
    } else if (file.at("category") != "out-of-range") {
      const Matrix A = read(path);
      // Files with a symmetry come with their expansion.
      const std::string expanded = path.substr(0, path.size() - 4) + "_general.mtx";
      if (std::filesystem::exists(expanded)) {
        EXPECT_EQ(A.rows, read(expanded).rows);
      }
    }
  }
}

TEST(Corpus, MatricesHaveTheirListedSizes) {
  const auto files = corpus("matrices");
  if (files.empty()) GTEST_SKIP() << "SEIDEL_CORPUS_DIR is not set";
  for (const auto& file : files) {
    const auto A = seidel::MatrixMarketFile(file.at("path")).sparse<Kokkos::complex<double>>(Space());
    EXPECT_EQ(std::to_string(A.num_rows), file.at("n")) << file.at("file");
    EXPECT_EQ(std::to_string(A.values.size()), file.at("nnz")) << file.at("file");
  }
}

}  // namespace corpus_test
