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

using Places = std::map<std::pair<long, long>, Number>;

/// The nonzeros of a well-formed file, by the C library's own number parser.
Places read_naively(const std::string& path) {
  std::stringstream file;
  std::ifstream bytes(path);
  for (char c = 0; bytes.get(c);) file << (c == '\r' ? '\n' : c);
  std::string banner, data;
  std::getline(file >> std::ws, banner);
  for (char& c : banner) c = static_cast<char>(std::tolower(c));
  for (std::string line; std::getline(file, line);) data += line.substr(0, line.find('%')) + ' ';
  const auto is = [&](const char* word) { return banner.find(word) != std::string::npos; };
  char* at = data.data();
  const auto next = [&] { return std::strtod(at, &at); };
  const auto next_index = [&] { return std::lround(next()); };

  Places places;
  const auto add_next = [&](long i, long j) {
    Number value = is("pattern") ? 1 : next();
    if (is("complex")) value.imag(next());
    places[{i, j}] += value;
    if (i != j && !is("general"))
      places[{j, i}] += is("skew") ? -value : is("hermitian") ? std::conj(value) : value;
  };
  const long rows = next_index(), columns = is("vector") ? 1 : next_index();
  for (long j = 0; is("array") && j < columns; ++j) {
    for (long i = is("general") ? 0 : is("skew") ? j + 1 : j; i < rows; ++i) add_next(i, j);
  }
  for (long left = is("array") ? 0 : next_index(); left > 0; --left) {
    const long i = next_index() - 1;
    add_next(i, is("vector") ? 0 : next_index() - 1);
  }
  for (auto place = places.begin(); place != places.end();)
    place = place->second == 0.0 ? places.erase(place) : std::next(place);
  return places;
}

Places nonzeros(const Matrix& A) {
  Places places;
  for (int i = 0; i < A.num_rows(); ++i) {
    for (const auto& [j, value] : A.rows[i]) {
      if (value != 0.0) places[{i, j}] = value;
    }
  }
  return places;
}

TEST(Corpus, FormatFilesAreReadRightlyOrRefusedWithTheirLine) {
  const auto files = corpus("matrix-market");
  if (files.empty()) GTEST_SKIP() << "SEIDEL_CORPUS_DIR is not set";
  for (const auto& file : files) {
    const std::string path = file.at("path"), category = file.at("category");
    SCOPED_TRACE(path);
    try {
      const Matrix A = read(path);
      EXPECT_NE(category, "invalid");
      EXPECT_EQ(nonzeros(A), read_naively(path));
    } catch (const seidel::Error& error) {
      EXPECT_TRUE(category == "invalid" || category == "out-of-range") << error.what();
      EXPECT_GT(std::strtol(error.what() + path.size() + 1, nullptr, 10), 0) << error.what();
      EXPECT_TRUE(mentions(error.what(), {path + ":"}));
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
