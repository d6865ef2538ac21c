#include <type_traits>
#include "common/errors.hpp"
#include "oracle.hpp"

namespace types_test {

using namespace test;

template <class Scalar, class Ordinal, class Offset>
void expect_type(std::uint64_t seed) {
  Random random(seed);
  const Matrix A = random_matrix(random, {300, 4, 6, {2500}, is_complex<Scalar>});
  const seidel::GaussSeidel smoother(Space(), to_csr<Scalar, Ordinal, Offset>(A),
                                     {seidel::Ordering::multicolor});
  static_assert(std::is_same_v<decltype(smoother), const seidel::GaussSeidel<Scalar, Ordinal, Offset>>);
  expect_all_sweeps(random, smoother, A);
  using Multivector = Kokkos::View<Scalar**, Space>;
  expect_columns(random, smoother, A, Multivector("x", 304, 5), Multivector("b", 300, 5));
}

TEST(Types, ComplexFloatWith64BitOrdinals) { expect_type<Kokkos::complex<float>, std::int64_t, int>(27); }
TEST(Types, ComplexDouble) { expect_type<Kokkos::complex<double>, int, int>(28); }

TEST(Types, ComplexValuesAreRoundedToSingleInLongRowsToo) {
  Random random(29);
  Matrix A = random_matrix(random, {300, 4, 6, {2500}, true});
  Matrix rounded = A;
  const auto single = [](double part) {
    return seidel::detail::bit_cast<double>((seidel::detail::bit_cast<std::uint64_t>(part) + (1U << 28)) >>
                                            29 << 29);
  };
  for (int i = 0; i < A.num_rows(); ++i) {
    for (std::size_t k = 0; k < A.rows[i].size(); ++k) {
      const Number third = A.rows[i][k].second /= 3;
      rounded.rows[i][k].second =
          A.rows[i][k].first == i ? third : Number(single(third.real()), single(third.imag()));
    }
  }
  using Complex = Kokkos::complex<double>;
  seidel::GaussSeidelOptions<Complex> options;
  options.precision = seidel::Precision::single;
  expect_all_sweeps(random, seidel::GaussSeidel(Space(), to_csr<Complex>(A), options), rounded);
}

TEST(Types, AMatrixOfOtherIndexTypesIsCheckedBeforeItIsNarrowed) {
  Random random(26);
  const Matrix A = random_matrix(random, {300, 4, 6, {2500}});
  auto wide = to_csr<double, std::int64_t, std::size_t>(A);
  Smoother smoother(Space(), wide);
  smoother.update_values(Space(), wide);
  expect_sweep(random, smoother, A);

  auto entries = download(wide.entries);
  entries[0] += std::int64_t{1} << 32;
  wide.entries = upload(entries);
  EXPECT_TRUE(refuses([&] { smoother.update_values(Space(), wide); }, {"row 0 has column 4294967"}));
}

TEST(Types, AComplexDiagonalIsInvertedWithoutOverflow) {
  using Scalar = Kokkos::complex<float>;
  const auto A =
      to_csr<Scalar, std::int64_t, int>(from_dense({{Number(3e30, 4e30), 0}, {0, Number(0, 2e-30)}}));
  const auto z = to_vector<Scalar>({0, 0});
  seidel::GaussSeidel(Space(), A).precondition(Space(), z, to_vector<Scalar>({25e30, 2e-30}));
  EXPECT_TRUE(near(to_numbers(z), {Number(3, -4), Number(0, -1)}, 1e-6));
}

using Wide = seidel::GaussSeidel<float, std::int64_t, std::size_t>;
using WideMatrix = seidel::CsrMatrix<float, std::int64_t, std::size_t>;
static_assert(std::is_same_v<decltype(seidel::GaussSeidel(Space(), WideMatrix())), Wide>);
static_assert(std::is_same_v<decltype(seidel::GaussSeidel(Space(), WideMatrix(), Wide::Options())), Wide>);
static_assert(std::is_nothrow_move_constructible_v<Smoother> && !std::is_copy_constructible_v<Smoother>);

}  // namespace types_test
