#include <cmath>
#include <seidel/io/matrix_market_reader.hpp>
#include <seidel/io/matrix_market_writer.hpp>
#include "common/device.hpp"
#include "common/errors.hpp"
#include "common/folder.hpp"

namespace matrix_market_test {

using namespace test;
using Complex = Kokkos::complex<double>;
using namespace std::string_literals;

const std::string banner = "%%MatrixMarket matrix ";
const std::string general = banner + "coordinate real general\n";

seidel::MatrixMarketFile open(const std::string& text) {
  return seidel::MatrixMarketFile(Folder().write("a.mtx", text));
}

void expect_matrix(const std::string& text, const std::vector<Numbers>& expected) {
  SCOPED_TRACE(text);
  const auto file = open(text);
  const Matrix sparse = to_matrix(file.sparse<Complex>(Space()));
  EXPECT_EQ(sparse.num_cols, from_dense(expected).num_cols);
  EXPECT_EQ(sparse.rows, from_dense(expected).rows);
  const auto dense = file.dense<Complex>(Space());
  for (int j = 0; j < sparse.num_cols; ++j) {
    const Numbers column = get_column(dense, j);
    for (int i = 0; i < sparse.num_rows(); ++i) EXPECT_EQ(column[i], expected[i][j]);
  }
}

void expect_refusal(const std::string& text, std::initializer_list<std::string> phrases) {
  EXPECT_TRUE(refuses([&] { open(text).sparse(Space()); }, phrases)) << text;
}

TEST(MatrixMarket, ReadsTextAsPeopleSaveIt) {
  for (const std::string& text :
       {general + "2 2 2\n1 1 12\n2 1 1\n", general + "2 2 2\n1 1 12.\n2 1 +1",
        "\xef\xbb\xbf" + general + "% note\n\n  2\t2\t2  \n\n\t1 1 1.2D+01\n% note\n+2 1 .1e1 % note\n\n",
        "\n  %%matrixmarket MATRIX Coordinate REAL General\r\n2 2 2\r\n1 1 12\r\n2 1 1\r\n"s,
        "%MatrixMarket matrix coordinate integer general\r2 2 2\r1 1 12\r2 1 1\r"s,
        general + "2 2 3\n2 1 1.00000000000000000000000000001\n1 1 5\n1 1 7\n"}) {
    expect_matrix(text, {{12, 0}, {1, 0}});
  }
}

TEST(MatrixMarket, ReadsNumbersAsOtherProgramsWriteThem) {
  expect_matrix(general + "2.0 2 2e0\n1.0e+00 1.000 12\n2.0000000e+00 0.1D+01 1\n", {{12, 0}, {1, 0}});
  expect_matrix(general + "1 3 3\n1 1 0.1250-100\n1 2 -0.25+101\n1 3 1.5Q1\n", {{0.125e-100, -0.25e101, 15}});
  expect_matrix("%%MatrixMarket vector coordinate real general\n2\n1 7\n2 8\n", {{7}, {8}});
  expect_matrix(general + "1 1 1 0 0\n1 1 5\n", {{5}});
  expect_matrix(general + "%%AMGX 1 1 sorted\n1 1 1\n1 1 5\n", {{5}});
  for (const char* value : {"1-100", "1.5-10", "1.5-1000", "1.5e1-100"})
    expect_refusal(general + "1 1 1\n1 1 " + value, {"not a number"});
  expect_refusal(general + "1 1 1\n1e300 1 5\n", {"a.mtx:3:", "too large"});
  expect_refusal(general + "1 1 1\nnan 1 5\n", {"a.mtx:3:", "not an integer"});
  expect_refusal("%%MatrixMarket vector coordinate real general\n3\n1 7.0\n2 8.0\n", {"2 of the 3"});
}

TEST(MatrixMarket, NamesAMatrixThatItsRightHandSideFollows) {
  expect_refusal(general + "1 1 1 1 0\n1 1 5\n1 10\n", {"a.mtx:2:", "Lis", "right-hand side"});
  for (const char* mark : {"%%NVAMG 1 1 rhs\n", "%%AMGX rhs\n"})
    expect_refusal(general + mark + "1 1 1\n1 1 5\n1\n10\n", {"a.mtx:5:", "AMGX", "right-hand side"});
}

TEST(MatrixMarket, TakesTextFromTheCaller) {
  EXPECT_EQ(to_numbers(seidel::MatrixMarketFile("text", general + "1 1 1\n1 1 5").sparse(Space()).values),
            Numbers{5});
  EXPECT_TRUE(refuses([] { seidel::MatrixMarketFile("text", general + "1 x"); }, {"text:2:"}));
}

TEST(MatrixMarket, ReadsUtf16OfEitherByteOrderAndAnyLength) {
  for (const int comment : {1, 32700, 40000}) {
    std::string little = "\xff\xfe", big = "\xfe\xff";
    for (const char c : general + std::string(comment, '%') + "\r\n2 2 2\r\n1 1 12\r\n2 1 1\r\n") {
      little += {c, '\0'};
      big += {'\0', c};
    }
    for (const std::string& text : {little, big})
      EXPECT_EQ(to_numbers(open(text).sparse(Space()).values), Numbers({12, 1}));
  }
}

TEST(MatrixMarket, ReadsAFileThatEndsAtTheEdgeOfTheFirstRead) {
  for (const int bytes : {65535, 65536, 65537}) {
    const std::string data = "\n1 1 1\n1 1 75";
    std::string text = general;
    text.resize(bytes - data.size(), '%');
    EXPECT_EQ(to_numbers(open(text + data).sparse(Space()).values), Numbers{75});
  }
}

TEST(MatrixMarket, NamesOtherFormatsByTheirBeginning) {
  expect_refusal("\x1f\x8b\x08", {"a.mtx", "gzip"});
  expect_refusal("a/a.mtx" + std::string(250, '\0') + "ustar", {"tar archive"});
  expect_refusal("MATLAB 5.0 MAT-file", {"MATLAB"});
  expect_refusal("A title                  KEY\n   3  1  1  1  0\nRUA       1    1    1    0\n",
                 {"Harwell-Boeing"});
  expect_refusal("A title|KEY\r\n   3  1  1  1\r\npsa       1    1    1    0\r\n", {"Rutherford-Boeing"});
  if (std::filesystem::exists("/dev/zero")) {
    EXPECT_TRUE(refuses([] { seidel::MatrixMarketFile("/dev/zero"); }, {"binary"}));
  }
}

TEST(MatrixMarket, ReadsEveryFieldSymmetryAndFormat) {
  const Number i(0, 1);
  expect_matrix(banner + "coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n", {{1, 1}, {1, 0}});
  expect_matrix(banner + "coordinate real symmetric\n2 2 2\n1 2 3\n2 2 4\n", {{0, 3}, {3, 4}});
  expect_matrix(banner + "coordinate real skew-symmetric\n2 2 1\n2 1 3\n", {{0, -3}, {3, 0}});
  expect_matrix(banner + "coordinate complex hermitian\n2 2 2\n1 1 5 0\n2 1 0 1\n", {{5, -i}, {i, 0}});
  expect_matrix(banner + "coordinate complex symmetric\n2 2 1\n2 1 0 1\n", {{0, i}, {i, 0}});
  expect_matrix(general + "3 4 1\n1 2 7\n", {{0, 7, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}});
  expect_matrix(banner + "array real general\n2 3\n1\n2\n3\n0\n5\n6\n", {{1, 3, 5}, {2, 0, 6}});
  expect_matrix(banner + "array real symmetric\n2 2\n1\n2\n3\n", {{1, 2}, {2, 3}});
  expect_matrix(banner + "array real skew-symmetric\n3 3\n1\n2\n3\n", {{0, -1, -2}, {1, 0, -3}, {2, 3, 0}});
  expect_matrix(banner + "array complex hermitian\n2 2\n1 0\n0 1\n3 0\n", {{1, -i}, {i, 3}});
  expect_matrix("%%MatrixMarket vector coordinate real general\n3 1\n2 8\n", {{0}, {8}, {0}});
  EXPECT_EQ(open(general + "0 0 0").sparse(Space()).num_rows, 0);
}

TEST(MatrixMarket, KeepsStoredZerosAndRoundsToZeroOrInfinity) {
  EXPECT_EQ(to_numbers(open(general + "1 2 2\n1 1 0.001e999\n1 2 -1D310\n").sparse(Space()).values),
            Numbers({infinity, -infinity}));
  EXPECT_EQ(to_numbers(open(general + "1 3 3\n1 1 0\n1 2 1e-999\n1 3 1000e-9999\n").sparse(Space()).values),
            Numbers(3));
}

TEST(MatrixMarket, RefusesWithTheFileTheLineAndTheCause) {
  expect_refusal(general + "2 2 2\n1 1 1.0\n", {"a.mtx:3:", "after 1 of the 2 entries"});
  expect_refusal(general + "2 2 1\n1 1 1\n\n2 2 1\n", {"a.mtx:5:", "goes on after the 1 entries"});
  expect_refusal(general + "2 2 1\r\n0 1 1\r\n", {"a.mtx:3:", "row index 0", "counts from 1"});
  expect_refusal(general + "2 2 1\n1 3 1\n", {"a.mtx:3:", "column index 3", "1 to 2"});
  expect_refusal(general + "2 2 1\n1 1 1,5\n", {"a.mtx:3:", "'1,5'", "decimal point"});
  expect_refusal(general + "2 2 1\n1 1.5 1\n", {"'1.5' is not an integer"});
  expect_refusal(general + "2 2 1\n1 1\n", {"a.mtx:3:", "ends before its value"});
  expect_refusal(general + "2 2 1\n1 1 1 2\n", {"unexpected '2'"});
  expect_refusal(general + "2 2 1\n1 1 +-1\n", {"not a number"});
  expect_refusal(general + "2 -2 1\n1 1 1\n", {"a.mtx:2:", "negative"});
  expect_refusal(general + "% only a comment\n", {"before its size line"});
  expect_refusal(banner + "coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n", {"a.mtx:4:", "both sides"});
  expect_refusal(banner + "coordinate real symmetric\n2 3 0\n", {"square"});
  expect_refusal(banner + "coordinate complex general\n1 1 1\n1 1 1 1\n", {"complex", "real type"});
  expect_refusal(banner + "coordinate text general\n", {"a.mtx:1:", "field is 'text'"});
  expect_refusal("2 2 1\n1 1 1\n", {"a.mtx:1:", "banner"});
  expect_refusal("", {"empty"});
  for (const char* entry : {"1 1 1\n1 1 1e99\n", "1 1 1\n1 1 -1e999\n"}) {
    EXPECT_TRUE(refuses([&] { open(general + entry).dense<float>(Space()); }, {"too large for a float"}));
  }
  EXPECT_TRUE(
      refuses([] { seidel::MatrixMarketFile(Folder().path("none.mtx")); }, {"none.mtx", "No such file"}));
  EXPECT_TRUE(refuses([] { seidel::MatrixMarketFile(Folder().path()); }, {"directory"}));
}

TEST(MatrixMarket, RefusesImpossibleSizesFromTheHeaderAlone) {
  for (const std::string& text :
       {general + "9 9 4000000000000\n1 1 1\n", general + "2000000000 2000000000 1\n1 1 1\n",
        banner + "array real general\n4000000000 4000000000\n1\n"}) {
    EXPECT_TRUE(refuses([&] { open(text); }, {"a.mtx:2:", "promises"})) << text;
  }
  EXPECT_TRUE(
      refuses([] { open(general + "9000000 9000000 0\n").dense(Space()); }, {"too large to read as dense"}));
}

TEST(MatrixMarket, WhatItWritesReadsBackExactly) {
  Random random(40);
  const Folder folder;
  Matrix A = tridiagonal(200, 1, 1, 1);
  A.num_cols = 205;
  const auto any_double = [&] {
    return std::ldexp(static_cast<double>(random()) - 0x1p63, random_int(random, -1130, 950));
  };
  for (Matrix::Row& row : A.rows) {
    for (auto& [column, value] : row) value = {any_double(), any_double()};
  }
  seidel::write_matrix_market(Space(), folder.path("a.mtx"), to_csr<Complex>(A));
  const Matrix read = to_matrix(seidel::MatrixMarketFile(folder.path("a.mtx")).sparse<Complex>(Space()));
  EXPECT_EQ(read.num_cols, 205);
  EXPECT_EQ(read.rows, A.rows);
}

TEST(MatrixMarket, FloatsAndNegativeZeroReadBackExactly) {
  const Folder folder;
  const float beside_a_tie =
      7.038531e-26F;  // the double nearest to this text lies halfway between two floats
  // As bits, since icpx's default lets it drop the sign of a zero.
  const auto negative_zero = seidel::detail::bit_cast<float>(std::uint32_t{1} << 31);
  seidel::write_matrix_market(Space(), folder.path("x.mtx"), upload<float>({beside_a_tie, negative_zero}));
  const Numbers read = get_column(seidel::MatrixMarketFile(folder.path("x.mtx")).dense<float>(Space()), 0);
  EXPECT_EQ(read[0].real(), beside_a_tie);
  EXPECT_EQ(seidel::detail::bit_cast<std::uint64_t>(read[1].real()), std::uint64_t{1} << 63);
}

TEST(MatrixMarket, WritesViewsByColumn) {
  const Folder folder;
  const Kokkos::View<double**, Kokkos::LayoutRight, Space> x("x", 2, 2);
  set_column(x, 0, {0.1, 2});
  set_column(x, 1, {-3, 1e100});
  seidel::write_matrix_market(Space(), folder.path("x.mtx"), x);
  EXPECT_EQ(folder.read("x.mtx"), banner + "array real general\n2 2\n0.1\n2\n-3\n1e+100\n");
  seidel::write_matrix_market(Space(), folder.path("x.mtx"), upload<int>({3, 1}));
  EXPECT_EQ(folder.read("x.mtx"), banner + "array integer general\n2 1\n3\n1\n");
}

TEST(MatrixMarket, AFailedWriteIsAnErrorAndLosesNothing) {
  const Folder folder;
  const auto x = to_vector({1});
  EXPECT_TRUE(refuses([&] { seidel::write_matrix_market(Space(), folder.path("no/x.mtx"), x); },
                      {"no/x.mtx", "cannot write"}));
  if (std::filesystem::exists("/dev/full")) {
    EXPECT_TRUE(refuses([&] { seidel::write_matrix_market(Space(), "/dev/full", x); }, {"No space left"}));
  }

  seidel::detail::OutputFile(folder.write("x.mtx", "old")).write("never committed");
  EXPECT_EQ(folder.read("x.mtx"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

}  // namespace matrix_market_test
