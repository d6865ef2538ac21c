#include "common/blocks.hpp"
#include "common/errors.hpp"
#include "common/launch_settings.hpp"
#include "methods.hpp"

namespace blocks_test {

using namespace test;
using BlockSmoother = seidel::BlockGaussSeidel<>;

MethodCase inverted(int size) { return {"", "", {Recipe::Kind::block, size}}; }

BlockSmoother in_blocks_of(int size, const Matrix& A) { return {Space(), to_csr(A), {size}}; }

TEST(Blocks, OfEverySizeAreInvertedWithPivoting) {
  Random random(60);
  for (const int size : {1, 2, 3, 5, 8, 17, 32, 64, 65, 130, 270}) {
    SCOPED_TRACE(size);
    const BlockMatrix A(random, size < 100 ? 400 / size + 4 : 2, size, true);
    const seidel::BlockGaussSeidel smoother(Space(), A.bsr());
    expect_method(random, inverted(size), smoother, A.points,
                  {Direction::symmetric, size < 100 ? 2 : 1, 1.125});
  }
}

TEST(Blocks, OfEverySizeAreSweptPointwiseInTheOrderOfTheirColors) {
  Random random(61);
  for (const int size : {2, 3, 7, 32, 64, 65}) {
    SCOPED_TRACE(size);
    const BlockMatrix A(random, 400 / size + 4, size);
    const seidel::GaussSeidel smoother(Space(), A.bsr());
    const auto order = download(smoother.order());
    for (int p = 0; p < A.points.num_rows(); ++p)
      ASSERT_EQ(order[p], order[p - p % size] / size * size + p % size);
    EXPECT_LT(smoother.num_colors(), 8);
    expect_method(random, {}, smoother, A.points, {Direction::symmetric, 2, 1.125});

    Smoother::Options options;
    options.block_size = size;
    EXPECT_EQ(download(Smoother(Space(), to_csr(A.points), options).order()), order);
  }
}

TEST(Blocks, ABsrMatrixServesEveryMethodAndItsUpdates) {
  Random random(62);
  for (const MethodCase& method : all_methods()) {
    SCOPED_TRACE(method.name);
    BlockMatrix A(random, 30, std::max(method.rows_multiple, 2));
    seidel::AnySmoother smoother(Space(), A.bsr(), method.parameters);
    A.scale(-2);
    smoother.update_values(Space(), A.bsr());
    expect_method(random, method, smoother, A.points);
  }
}

TEST(Blocks, AreRightInEveryScratchVariant) {
  Random random(63);
  const BlockMatrix A(random, 40, 9, true);
  for (const char* label : {"seidel::DiagonalBlocks::invert", "seidel::BlockGaussSeidel::backward"}) {
    for_each_variant(label,
                     [&] { expect_method(random, inverted(9), BlockSmoother(Space(), A.bsr()), A.points); });
  }
}

TEST(Blocks, ThatOverflowTheFirstLevelOfScratchTakeTheNext) {
  Random random(64);
  const BlockMatrix A(random, 2, 200, true);
  const ScopedSettings fresh;
  expect_method(random, inverted(200), BlockSmoother(Space(), A.bsr()), A.points, {Direction::forward});
  EXPECT_NE(plans_of("seidel::DiagonalBlocks::invert").at(0).shape.variant,
            seidel::launch::Variant::level0_scratch);
}

TEST(Blocks, ASingularOneIsNamed) {
  const auto with_second_block = [](const std::vector<Numbers>& block) {
    const int size = static_cast<int>(block.size());
    Matrix A = tridiagonal(3 * size, 1, 4, 1);
    for (int i = 0; i < size; ++i) {
      A.rows[size + i] = {{0, 1}};
      for (int j = 0; j < size; ++j) A.rows[size + i].emplace_back(size + j, block[i][j]);
    }
    return [=] { in_blocks_of(size, A); };
  };
  EXPECT_TRUE(
      refuses(with_second_block({{1, 2}, {2, 4}}), {"block 1 (rows 2 to 3", "singular", "1 of the 3"}));
  EXPECT_TRUE(refuses(with_second_block({{0, 0}, {0, 0}}), {"block 1 "}));
  EXPECT_TRUE(
      refuses(with_second_block({{0.1, 0.2, 0.3}, {0.4, 0.5, 0.6}, {0.7, 0.8, 0.9}}), {"rows 3 to 5"}));
  for (int size = 2; size <= 64; ++size) {
    std::vector<Numbers> laplacian(size, Numbers(size, -1));
    for (int i = 0; i < size; ++i) laplacian[i][i] = size - 1;
    EXPECT_TRUE(refuses(with_second_block(laplacian), {"block 1 "})) << size;
  }
}

TEST(Blocks, BadlyScaledOnesAreNotSingular) {
  const auto z = to_vector({0, 0});
  in_blocks_of(2, from_dense({{1, 1e200}, {1, 1}}))
      .precondition(Space(), z, to_vector({1e200, 2}), {Direction::forward});
  EXPECT_TRUE(near(to_numbers(z), {1, 1}));
}

TEST(Blocks, BadSizesAreNamed) {
  Random random(65);
  const BlockMatrix A(random, 4, 3);
  const auto changed = [&](const std::function<void(seidel::BsrMatrix<>&)>& change) {
    return [=, &A] {
      auto bsr = A.bsr();
      change(bsr);
      BlockSmoother(Space(), bsr);
    };
  };
  EXPECT_TRUE(refuses(changed([](auto& B) { B.block_size = 0; }), {"block_size is 0"}));
  EXPECT_TRUE(refuses(changed([](auto& B) { B.block_size = 2; }), {"values, but", "blocks of size 2"}));
  EXPECT_TRUE(refuses(changed([](auto& B) { B.num_block_cols = 1; }), {"counting blocks", "outside"}));
  EXPECT_TRUE(refuses(changed([](auto& B) { B.num_block_rows = 5; }), {"row_map has 5 entries"}));
  EXPECT_TRUE(refuses([&] { BlockSmoother(Space(), A.bsr(), {2}); }, {"block_size is 2", "size 3"}));
  EXPECT_TRUE(refuses([&] { BlockSmoother(Space(), to_csr(A.points)); }, {"set block_size"}));
  EXPECT_TRUE(refuses([&] { in_blocks_of(5, A.points); }, {"does not divide", "12 rows"}));
  EXPECT_TRUE(refuses(
      [&] {
        BlockSmoother(Space(), A.bsr(), {0, seidel::Ordering::cluster});
      },
      {"clusters"}));
}

}  // namespace blocks_test
