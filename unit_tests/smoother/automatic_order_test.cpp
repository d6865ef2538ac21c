// Matrices large enough for the automatic order to differ from multicolor: tiles on a CPU, and dense rows
// last.
#include <seidel/io/model_problems.hpp>
#include <seidel/solver/cg.hpp>
#include "common/errors.hpp"
#include "oracle.hpp"

namespace automatic_order_test {

using namespace test;

/// Entries lie within `reach` of the diagonal, and have no partner across it. Dense rows read each other,
/// too.
Matrix banded(Random& random, int rows, int reach, const std::vector<int>& dense_rows = {}) {
  Matrix A{rows + 3, std::vector<Matrix::Row>(rows)};
  const auto add = [&](int row, int column) {
    A.rows[row].emplace_back(column, random_int(random, -8, 8) / 8.0);
  };
  for (int row = 0; row < rows; ++row) {
    for (int k = random_int(random, 0, 6); k > 0; --k)
      add(row, std::clamp(row + random_int(random, -reach, reach), 0, A.num_cols - 1));
  }
  for (const int dense_row : dense_rows) {
    add(dense_row, dense_rows[random_int(random, 0, static_cast<int>(dense_rows.size()) - 1)]);
    for (int k = 0; k < 300; ++k) add(dense_row, random_int(random, 0, A.num_cols - 1));
    for (int k = 0; k < 300; ++k) add(random_int(random, 0, rows - 1), dense_row);
  }
  for (int row = 0; row < rows; ++row)
    A.rows[row].emplace_back(row, 2.0 * static_cast<double>(A.rows[row].size()) + 2);
  return A;
}

Matrix model(const char* name) { return to_matrix(seidel::model_problem(Space(), name)); }

/// Whether there are colors, and the first thousand rows come first, as only in a tile.
bool is_tiled(const Smoother& smoother) {
  return smoother.num_colors() > 1 && download(smoother.order())[1000] < 1010;
}

TEST(AutomaticOrder, EqualsTheSequentialSweepInTheOrderThatItReports) {
  Random random(65);
  for (const int reach : {1, 3, 40, 400}) {
    SCOPED_TRACE(reach);
    const int rows = random_int(random, 24000, 26000);
    const Matrix A =
        banded(random, rows, reach,
               reach == 3 ? std::vector<int>() : std::vector<int>{0, 1, 1500, 1501, 4000, rows - 1});
    const Smoother smoother(Space(), to_csr(A));
    EXPECT_EQ(is_tiled(smoother), sweeps_tiles);
    expect_all_sweeps(random, smoother, A);
    const Kokkos::View<double**, Space> x("x", A.num_cols, 5), b("b", rows, 5);
    expect_columns(random, smoother, A, x, b);
  }
}

TEST(AutomaticOrder, IsExactOnAMatrixLargeEnoughForACpuToPrefetch) {
  Random random(86);
  const Matrix A = laplacian(225);
  ASSERT_GE(A.num_rows(), seidel::detail::CpuBackend::rows_to_prefetch);
  const Smoother smoother(Space(), to_csr(A));
  for (const int count : {1, 2}) expect_sweep(random, smoother, A, {Direction::symmetric, count});
  using Right = Kokkos::View<double**, Kokkos::LayoutRight, Space>;
  expect_columns(random, smoother, A, Right("x", A.num_cols, 5), Right("b", A.num_cols, 5));
}

TEST(AutomaticOrder, SweepsDenseRowsLastWhateverTheLongRowThreshold) {
  Random random(66);
  const Matrix A = model("circuit:350");
  const auto order = download(Smoother(Space(), to_csr(A)).order());
  EXPECT_TRUE(
      std::is_partitioned(order.begin(), order.end(), [&](int row) { return A.rows[row].size() <= 64; }));
  for (const int threshold : {6, 0, 5000}) {
    Smoother::Options options;
    options.long_row_threshold = threshold;
    Smoother smoother(Space(), to_csr(A), options);
    EXPECT_EQ(download(smoother.order()), order);
    Matrix changed = A;
    for (Matrix::Row& row : changed.rows) {
      for (auto& [column, value] : row) value *= value.real() > 0 ? 2 : random_int(random, 1, 8) / 8.0;
    }
    smoother.update_values(Space(), to_csr(changed));
    expect_sweep(random, smoother, changed, {Direction::symmetric, 2, 1.25});
  }
}

template <class Stored>
void expect_the_hosts_order_on_the_device(const typename Stored::Csr& A) {
  const typename Stored::execution_space space;
  if constexpr (!seidel::detail::Backend<typename Stored::execution_space>::sweeps_tiles) {
    const Smoother::Options options;
    const auto pattern = seidel::detail::host_pattern(space, A);
    const auto chosen =
        seidel::detail::OrderChooser<Stored, Smoother::Options>("test", space, pattern, options, 64).choose();
    const auto found =
        seidel::detail::try_order_on_device(space, A, options.ordering, options.color_order, 64);
    if (!found) FAIL() << "the device gave up";
    EXPECT_EQ(download(found->reported),
              std::vector<int>(chosen.reported.data(), chosen.reported.data() + A.num_rows));
    EXPECT_EQ(found->color_offsets, chosen.color_offsets);
  }
}

TEST(AutomaticOrder, IsTheSameWhetherTheDeviceOrTheHostFindsIt) {
  if (sweeps_tiles) GTEST_SKIP() << "a CPU has only the host's order";
  Matrix A = model("poisson:48");
  for (const int hub : {5, 700, 701}) {
    for (int other = hub % 2; other < A.num_rows(); other += 97) {
      A.rows[hub].emplace_back(other, 0);
      A.rows[other].emplace_back(hub, 0);
    }
  }
  expect_the_hosts_order_on_the_device<seidel::detail::compiled::Real>(to_csr(A));
}

TEST(ColorOrder, DescendingTakesTheSameColorsFromLastToFirst) {
  Random random(74);
  const Matrix A = model("mesh:24");
  for (const auto ordering :
       {seidel::Ordering::automatic, seidel::Ordering::multicolor, seidel::Ordering::cluster}) {
    Smoother::Options options{ordering};
    const Smoother ascending(Space(), to_csr(A), options);
    options.color_order = seidel::ColorOrder::descending;
    const Smoother descending(Space(), to_csr(A), options);
    const auto order = download(ascending.order());
    const auto offsets = ascending.color_offsets();
    std::vector<int> expected;
    for (auto c = ascending.num_colors(); c > 0; --c)
      expected.insert(expected.end(), order.begin() + offsets[c - 1], order.begin() + offsets[c]);
    EXPECT_EQ(download(descending.order()), expected);
    expect_sweep(random, descending, A);
    options.ordering = seidel::Ordering::natural;
    EXPECT_TRUE(refuses([&] { Smoother(Space(), to_csr(A), options); }, {"color_order"}));
  }
}

TEST(AutomaticOrder, UsesTheCallersInverseDiagonal) {
  Random random(75);
  const Matrix A = banded(random, 24000, 20);
  Numbers inverses = inverse_diagonal(A);
  for (Number& inverse : inverses) inverse *= random_int(random, 1, 8) / 8.0;
  Smoother::Options options;
  options.inverse_diagonal = to_vector(inverses);
  const Smoother smoother(Space(), to_csr(A), options);
  EXPECT_EQ(is_tiled(smoother), sweeps_tiles);
  expect_all_sweeps(random, smoother, A, inverses);
}

TEST(AutomaticOrder, SkipsRowsAndSweepsASubset) {
  Random random(67);
  Matrix A = banded(random, 24000, 20);
  for (const int row : {0, 17, 5000}) A.rows[row] = {{row + 1, 1}};
  Smoother::Options options;
  options.zero_diagonal = seidel::ZeroDiagonal::skip;
  expect_sweep(random, Smoother(Space(), to_csr(A), options), A);

  std::vector<int> subset;
  for (int row = 0; row < 24000; ++row) {
    if (row % 7 != 3) subset.push_back(row);
  }
  options.subset = upload(subset);
  const Smoother smoother(Space(), to_csr(A), options);
  const Numbers x0 = random_numbers(random, A.num_cols), b = random_numbers(random, 24000);
  const auto x = to_vector(x0);
  smoother.apply(Space(), x, to_vector(b), {Direction::forward});
  EXPECT_TRUE(near(to_numbers(x), relax(A, x0, b, download(smoother.order()), 1, inverse_diagonal(A))));
}

TEST(AutomaticOrder, IsNaturalOnACpuAndMulticolorOnAGpuWhereFewTilesCouldRunAtOnce) {
  Random random(68);
  for (const Matrix& A : {banded(random, 9000, 9000), banded(random, 3000, 5)}) {
    EXPECT_EQ(download(Smoother(Space(), to_csr(A)).order()),
              download(Smoother(Space(), to_csr(A),
                                {sweeps_tiles ? seidel::Ordering::natural : seidel::Ordering::multicolor})
                           .order()));
  }
}

TEST(AutomaticOrder, EqualsTheSequentialSweepOnAShuffledMesh) {
  Random random(70);
  const Matrix mesh = model("mesh:26");
  std::vector<int> number = seidel::detail::first_integers<int>(mesh.num_rows());
  std::shuffle(number.begin(), number.end(), random);
  Matrix A = mesh;
  for (int i = 0; i < A.num_rows(); ++i) {
    A.rows[number[i]] = mesh.rows[i];
    for (auto& entry : A.rows[number[i]]) entry.first = number[entry.first];
  }
  const Smoother smoother(Space(), to_csr(A));
  EXPECT_GT(smoother.num_colors(), 1);
  expect_sweep(random, smoother, A);
  expect_sweep(random, smoother, A, {Direction::symmetric, 2, 1.25});
}

TEST(AutomaticOrder, OnACpuNeedsFewMoreIterationsThanTheNaturalOrder) {
  if (!sweeps_tiles) GTEST_SKIP() << "a GPU takes multicolor";
  Random random(69);
  for (const char* name : {"coarse", "poisson:30", "mesh:24", "circuit:350"}) {
    const auto A = seidel::model_problem(Space(), name);
    const auto b = to_vector(random_numbers(random, static_cast<int>(A.num_rows)));
    const auto iterations = [&](seidel::Ordering ordering) {
      return seidel::cg(Space(), Vector<double>("x", A.num_rows), A, b, Smoother(Space(), A, {ordering}))
          .iterations;
    };
    EXPECT_LE(iterations(seidel::Ordering::automatic), 1.15 * iterations(seidel::Ordering::natural)) << name;
  }
}

}  // namespace automatic_order_test
