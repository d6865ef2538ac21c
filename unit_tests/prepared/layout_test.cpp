#include <algorithm>
#include "smoother/methods.hpp"

namespace layout_test {

using namespace test;
namespace detail = seidel::detail;

/// An operation that no smoother has: the product of both triangles.
template <class Scalar>
struct StoreProduct {
  const int* order;
  Scalar* y;
  KOKKOS_FUNCTION void operator()(detail::Index p, const Scalar& product) const { y[order[p]] = product; }
};

template <class Scalar>
void expect_product(Random& random,
                    const std::shared_ptr<const seidel::detail::compiled::Real::Layout>& layout, Matrix A) {
  using Stored = detail::StoredMatrix<Scalar, int, int, seidel::DefaultDevice>;
  const Space space;
  for (Matrix::Row& row : A.rows) {
    for (auto& entry : row) entry.second = random_int(random, -8, 8);
  }
  Stored stored;
  stored.layout = layout;
  stored.values = {space, *layout, false};
  detail::fill_values(space, stored, to_csr<Scalar>(A));

  Numbers x(A.num_cols);
  for (Number& entry : x) entry = random_int(random, -8, 8);
  typename Stored::template Pool<Scalar> pool;
  const auto permuted = pool.add_vector(space, *layout);
  const auto given = to_vector<Scalar>(x);
  detail::gather(space, *layout, permuted, detail::columns_of<const Scalar, Space>(given));
  const Vector<Scalar> y("y", A.num_rows());
  detail::StageRunner(space, stored)
      .run_unordered("test::product", 0, A.num_rows(), detail::Multiplicands<Scalar>::both(permuted),
                     StoreProduct<Scalar>{layout->order.data(), y.data()});

  for (int i = 0; i < A.num_rows(); ++i) {
    for (auto& [column, value] : A.rows[i]) value = column == i ? 0 : value;
  }
  EXPECT_EQ(to_numbers(y), multiply(A, x));
}

TEST(Layout, ServesValuesOfSeveralTypesInAnyOrder) {
  Random random(162);
  for (int trial = 0; trial < 6; ++trial) {
    Shape shape{random_int(random, 1, 400), 0};
    if (trial % 2 == 1) shape.long_rows = {70, 3000};
    const Matrix A = random_matrix(random, shape);
    auto order = detail::first_integers<int>(A.num_rows());
    std::shuffle(order.begin(), order.end(), random);
    const auto layout = std::make_shared<const seidel::detail::compiled::Real::Layout>(
        detail::lay_out<seidel::detail::compiled::Real>("test", Space(), to_csr(A), upload(order),
                                                        {64, 1, trial % 3 * detail::Index{40}}));
    expect_product<double>(random, layout, A);
    expect_product<float>(random, layout, A);
  }
}

}  // namespace layout_test
