#include <seidel/solver/cg.hpp>
#include <seidel/solver/gmres.hpp>
#include "common/errors.hpp"
#include "methods.hpp"

namespace bad_input_test {

using namespace test;

auto two_by_two(const std::vector<int>& row_map, const std::vector<int>& entries, const Numbers& values) {
  return [=] { Smoother(Space(), seidel::csr(2, 2, upload(row_map), upload(entries), to_vector(values))); };
}

TEST(BadInput, AMalformedMatrixIsNamed) {
  EXPECT_TRUE(refuses(two_by_two({1, 2, 3}, {0, 1}, {1, 1}), {"seidel::GaussSeidel", "starts at 1"}));
  EXPECT_TRUE(refuses(two_by_two({0, 3, 2}, {0, 1}, {1, 1}), {"decreases at row 1", "from 3 to 2"}));
  EXPECT_TRUE(refuses(two_by_two({0, 1, 5}, {0, 1}, {1, 1}), {"ends at 5", "2 entries"}));
  EXPECT_TRUE(refuses(two_by_two({0, 1, 2}, {0, 2}, {1, 1}), {"row 1 has column 2"}));
  EXPECT_TRUE(refuses(two_by_two({0, 1, 2}, {-1, 1}, {1, 1}), {"row 0 has column -1"}));
  EXPECT_TRUE(refuses(two_by_two({0, 1, 3}, {0, 0, 1}, {1, test::nan, 1}), {"row 1, column 0", "finite"}));
  EXPECT_TRUE(refuses(two_by_two({0, 1, 2}, {0, 1}, {infinity, 1}), {"row 0, column 0", "finite"}));
  EXPECT_TRUE(refuses(
      [] {
        Smoother(Space(), to_csr(from_dense({{1}, {1}})));
      },
      {"2 rows but only 1 columns"}));
}

/// The matrix with one element of its arrays spoiled, and a word of the error that should name it.
std::pair<seidel::CsrMatrix<>, std::string> spoiled(Random& random, seidel::CsrMatrix<> A) {
  const auto with = [&](const auto& array, int at, auto value) {
    auto elements = download(array);
    elements[at] = value;
    return upload(elements);
  };
  const int entries = static_cast<int>(A.entries.size()), k = random_int(random, 0, entries - 1);
  const int row = random_int(random, 0, static_cast<int>(A.num_rows)), most = std::numeric_limits<int>::max();
  const auto any_of = [&](const auto& choices) { return choices[random_int(random, 0, 3)]; };
  switch (random_int(random, 0, 2)) {
    case 0:
      A.row_map = with(A.row_map, row, any_of(std::array{-1, -most - 1, entries + 1, most}));
      return {A, "row_map"};
    case 1:
      A.entries = with(A.entries, k, any_of(std::array{-1, -most - 1, static_cast<int>(A.num_cols), most}));
      return {A, "has column"};
    default:
      A.values = with(A.values, k, any_of(std::array{test::nan, -test::nan, infinity, -infinity}));
      return {A, "finite"};
  }
}

TEST(BadInput, AStridedArrayOfAnyLengthIsNamed) {
  for (const int rows : {1, 2}) {
    const Kokkos::View<double**, Kokkos::LayoutRight, Space> wide("wide", rows, 3);
    const auto A = to_csr(rows == 1 ? from_dense({{1}}) : from_dense({{1, 0}, {0, 1}}));
    EXPECT_TRUE(
        refuses([&] { seidel::csr(rows, rows, A.row_map, A.entries, Kokkos::subview(wide, Kokkos::ALL, 1)); },
                {"values has stride 3"}));
  }
}

TEST(BadInput, EveryMethodRefusesAnySpoiledElementAndStaysUsable) {
  Random random(26);
  for (const MethodCase& method : all_methods()) {
    SCOPED_TRACE(method.name);
    const Matrix A = random_matrix(random, {120, 6, 8, {300}});
    auto smoother = method.build(A);
    for (int trial = 0; trial < 20; ++trial) {
      const auto bad = spoiled(random, to_csr(A));
      EXPECT_TRUE(refuses([&] { smoother = {Space(), bad.first, method.parameters}; }, {bad.second}));
      const std::string cause = bad.second == "finite" ? bad.second : "differ from those at setup";
      EXPECT_TRUE(refuses([&] { smoother.update_values(Space(), bad.first); }, {"update_values", cause}));
    }
    expect_method(random, method, smoother, A);
  }
}

TEST(BadInput, TheSolversRefuseAnySpoiledElementAndLeaveXAlone) {
  Random random(27);
  const auto A = to_csr(tridiagonal(50, -1, 3, -1));
  const Smoother smoother(Space(), A);
  const auto x = to_vector(Numbers(50, 2)), b = to_vector(Numbers(50, 1));
  for (int trial = 0; trial < 30; ++trial) {
    const auto bad = spoiled(random, A);
    EXPECT_TRUE(refuses([&] { seidel::cg(Space(), x, bad.first, b, smoother); }, {"seidel::cg", bad.second}));
    EXPECT_TRUE(
        refuses([&] { seidel::gmres(Space(), x, bad.first, b, smoother); }, {"seidel::gmres", bad.second}));
  }
  EXPECT_EQ(to_numbers(x), Numbers(50, 2));
}

auto with_options(const std::function<void(Smoother::Options&)>& set) {
  return [=] {
    Smoother::Options options;
    set(options);
    Smoother(Space(), to_csr(from_dense({{1, 0, 1}, {0, 1, 0}, {0, 0, 1}})), options);
  };
}

TEST(BadInput, AnInvalidColoringIsNamed) {
  const auto with_colors = [](const std::vector<int>& colors) {
    return with_options([=](Smoother::Options& options) { options.colors = upload(colors); });
  };
  EXPECT_TRUE(refuses(with_colors({5, 1, 5}), {"rows 0 and 2", "color 5"}));
  EXPECT_TRUE(refuses(with_colors({0, -1, 1}), {"row 1 has color -1"}));
  EXPECT_TRUE(refuses(with_colors({0, 1}), {"colors has 2 entries", "3 rows"}));
}

TEST(BadInput, AnOptionThatCannotBeHonoredIsRefused) {
  using seidel::ZeroDiagonal;
  using Options = Smoother::Options;
  EXPECT_TRUE(refuses(with_options([](Options& o) { o.diagonal_floor = 1; }), {"needs zero_diagonal"}));
  EXPECT_TRUE(refuses(with_options([](Options& o) { o.zero_diagonal = ZeroDiagonal::floor; }),
                      {"diagonal_floor is 0"}));
  EXPECT_TRUE(
      refuses(with_options([](Options& o) { o.long_row_threshold = -1; }), {"long_row_threshold is -1"}));
  EXPECT_TRUE(refuses(with_options([](Options& o) { o.inverse_diagonal = to_vector({1}); }),
                      {"has 1 entries", "3 rows"}));
  EXPECT_TRUE(refuses(with_options([](Options& o) {
                        o.inverse_diagonal = to_vector({1, infinity, 1});
                      }),
                      {"row 1"}));
  EXPECT_TRUE(refuses(with_options([](Options& o) {
                        o.inverse_diagonal = to_vector({1, 1, 1});
                        o.zero_diagonal = ZeroDiagonal::skip;
                      }),
                      {"one or the other"}));
}

TEST(BadInput, AFailedSweepLeavesXAlone) {
  const Smoother smoother(Space(), to_csr(from_dense({{2, 1, 1}, {1, 2, 0}})));
  const auto x = to_vector({1, 2, 3});
  const auto b = to_vector({4, 5});
  const auto apply = [&](auto to, auto from, Sweep sweep = {}) {
    return [=, &smoother] { smoother.apply(Space(), to, from, sweep); };
  };
  EXPECT_TRUE(refuses(apply(to_vector({1, 2}), b), {"GaussSeidel::apply", "x has 2 rows", "3 columns"}));
  EXPECT_TRUE(refuses(apply(x, to_vector({1})), {"b has 1 rows", "2 rows"}));
  EXPECT_TRUE(refuses(apply(x, Kokkos::View<double**, Space>("b", 2, 2)), {"x has 1 columns", "b has 2"}));
  EXPECT_TRUE(refuses(apply(x, Kokkos::subview(x, Kokkos::make_pair(1, 3))), {"overlap"}));
  EXPECT_TRUE(refuses(apply(x, b, {Direction::forward, -1}), {"count is -1"}));
  for (const double omega : {0.0, -1.0, test::nan, infinity}) {
    EXPECT_TRUE(refuses(apply(x, b, {Direction::forward, 1, omega}), {"omega"}));
  }
  EXPECT_TRUE(
      refuses([&] { smoother.precondition(Space(), to_vector({1}), b); }, {"precondition", "z has 1 rows"}));
  EXPECT_TRUE(refuses([&] { Smoother().apply(Space(), x, b); }, {"holds no matrix"}));
  EXPECT_EQ(to_numbers(x), Numbers({1, 2, 3}));
}

TEST(BadInput, AFailedUpdateLeavesTheSmootherAsItWas) {
  Random random(25);
  const Matrix A = from_dense({{4, 1, 0}, {0, 4, 0}, {1, 0, 4}});
  Smoother smoother(Space(), to_csr(A));
  const auto update = [&](const Matrix& B) {
    return [B, &smoother] { smoother.update_values(Space(), to_csr(B)); };
  };
  Matrix zero = from_dense({{8, 2, 0}, {0, 8, 0}, {2, 0, 8}});
  zero.rows[1][0].second = 0;
  EXPECT_TRUE(refuses(update(zero), {"update_values", "row 1 "}));
  EXPECT_TRUE(refuses(update(from_dense({{8, test::nan, 0}, {0, 8, 0}, {2, 0, 8}})), {"row 0, column 1"}));
  EXPECT_TRUE(refuses(update(from_dense({{8, 0, 2}, {0, 8, 0}, {2, 0, 8}})), {"differ from those at setup"}));
  EXPECT_TRUE(refuses(update(tridiagonal(3, 1, 4, 1)), {"7 entries", "with 5"}));
  expect_all_sweeps(random, smoother, A);
}

}  // namespace bad_input_test
