// Every method on a matrix that is stored in nodes.
#include "common/blocks.hpp"
#include "common/launch_settings.hpp"
#include "smoother/methods.hpp"

namespace nodes_test {

using namespace test;

/// The method with blocks of that size, if it takes any.
MethodCase with_size(MethodCase method, int size) {
  const std::string key = "block_size=";
  if (const auto at = method.parameters.find(key); at != std::string::npos)
    method.parameters.replace(at + key.size(), 1, std::to_string(size));
  if (method.name == "natural" || method.has_factors()) method.parameters += " " + key + std::to_string(size);
  if (method.recipe.block_size > 1) method.recipe.block_size = size;
  return method;
}

/// A GPU sweeps pointwise with an index for each entry.
bool has_nodes(const MethodCase& method) {
  const bool is_pointwise = method.recipe.kind == Recipe::Kind::sor || method.has_factors();
  return method.name != "multicolor" && method.name != "cluster" && (sweeps_tiles || !is_pointwise);
}

TEST(Nodes, OfEverySizeServeEveryMethod) {
  Random random(310);
  for (const MethodCase& given : all_methods()) {
    for (int size = 2; size <= 8; ++size) {
      const MethodCase method = with_size(given, size);
      SCOPED_TRACE(method.parameters + ", size " + std::to_string(size));
      const Matrix A = BlockMatrix(random, random_int(random, 1, 90), size).points;
      if (size % 3 == 1) {
        expect_every_sweep(random, method, method.build<Kokkos::complex<double>>(A), A);
        continue;
      }
      const auto smoother = method.build(A);
      EXPECT_EQ(smoother.stored_block_size(), has_nodes(method) ? size : 1);
      if (method.recipe.kind == Recipe::Kind::jacobi) {
        EXPECT_EQ(smoother.num_levels(), 1);
      }
      expect_every_sweep(random, method, smoother, A);
    }
  }
}

TEST(Nodes, ServeAMatrixWithWideLevels) {
  Random random(311);
  const Matrix A = BlockMatrix(random, 20000, 3).points;
  const MethodCase automatic{"", "method=auto block_size=3"};
  EXPECT_EQ(automatic.build(A).bytes() < method_named("multicolor").build(A).bytes(), sweeps_tiles);
  for (const MethodCase& method : {automatic, method_named("block"), with_size(method_named("dilu"), 3)}) {
    const auto smoother = method.build(A);
    EXPECT_EQ(smoother.stored_block_size(), has_nodes(method) ? 3 : 1);
    expect_method(random, method, smoother, A, {Direction::symmetric, method.has_factors() ? 1 : 2, 1.125});
  }
}

TEST(Nodes, KeepTheOrderThatWasNamed) {
  Random random(312);
  const Matrix A = BlockMatrix(random, 20000, 3).points;
  const MethodCase method = method_named("pointwise_blocks");
  const auto nodes = method.build(A), rows = method.build(A, "long_row_threshold=17");
  EXPECT_EQ(nodes.stored_block_size(), sweeps_tiles ? 3 : 1);
  EXPECT_EQ(rows.stored_block_size(), 1);
  EXPECT_EQ(download(nodes.order()), download(rows.order()));
  EXPECT_EQ(nodes.color_offsets(), rows.color_offsets());
}

TEST(Nodes, TakeSeveralColumns) {
  Random random(313);
  const Matrix A = BlockMatrix(random, 70, 5).points;
  for (const MethodCase& given : all_methods()) {
    const MethodCase method = with_size(given, 5);
    SCOPED_TRACE(method.parameters);
    const auto smoother = method.build(A);
    const Sweep sweep = method.allowed({Direction::symmetric, 2, 1.25});
    const Kokkos::View<double**, Space> x("x", A.num_cols, 3), b("b", A.num_rows(), 3);
    std::vector<Numbers> x0;
    for (int j = 0; j < 3; ++j) {
      set_column(x, j, x0.emplace_back(random_numbers(random, A.num_cols)));
      set_column(b, j, random_numbers(random, A.num_rows()));
    }
    smoother.apply(Space(), x, b, sweep);
    for (int j = 0; j < 3; ++j)
      EXPECT_TRUE(
          near(get_column(x, j), smooth(method.recipe_for(smoother, A, sweep), A, x0[j], get_column(b, j))));
  }
}

TEST(Nodes, InSinglePrecisionRoundAllButWhatIsInverted) {
  Random random(314);
  BlockMatrix blocks(random, 50, 3);
  blocks.scale(1.0 / 3);
  for (const char* name : {"pointwise_blocks", "block", "two_stage", "block_jacobi"}) {
    const MethodCase method = method_named(name);
    const int size = method.recipe.block_size;
    Matrix rounded = blocks.points;
    for (int i = 0; i < rounded.num_rows(); ++i) {
      for (auto& [j, value] : rounded.rows[i])
        value = j / size == i / size ? value.real() : seidel::detail::rounded_to_single(value.real());
    }
    expect_every_sweep(random, method, method.build(blocks.points, "precision=single"), rounded);
  }
}

TEST(Nodes, AreRightInEveryScratchVariant) {
  if (sweeps_tiles) GTEST_SKIP() << "a CPU needs no scratch for them";
  Random random(315);
  const Matrix A = BlockMatrix(random, 80, 5).points;
  for (const auto& kernel :
       {std::pair{"block", "seidel::BlockGaussSeidel::backward"}, {"jacobi", "seidel::Jacobi::step"}}) {
    const MethodCase method = with_size(method_named(kernel.first), 5);
    for_each_variant(kernel.second, [&] { expect_method(random, method, method.build(A), A); });
  }
}

}  // namespace nodes_test
