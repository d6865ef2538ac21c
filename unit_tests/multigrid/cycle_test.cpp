#include "common/blocks.hpp"
#include "common/errors.hpp"
#include "common/tool_events.hpp"
#include "reference_cycle.hpp"

namespace cycle_test {

using namespace test;
using Multigrid = seidel::Multigrid<>;
using seidel::CycleShape;

void smooth_with(std::vector<PlainLevel>& levels, const std::string& name) {
  for (std::size_t k = 0; k + 1 < levels.size(); ++k) levels[k].method = method_named(name);
}

TEST(Multigrid, EqualsASequentialCycleOnRandomHierarchies) {
  Random random(400);
  const std::vector<MethodCase> methods = all_methods();
  const auto random_sweep = [&](const MethodCase& method) {
    return method.allowed({static_cast<Direction>(random_int(random, 0, 2)), random_int(random, 0, 2),
                           random_int(random, 5, 9) / 8.0});
  };
  for (int trial = 0; trial < 51; ++trial) {
    SCOPED_TRACE(trial);
    std::vector<int> sizes{6 * random_int(random, 20, 60)};
    for (int more = random_int(random, 0, 3); more > 0; --more) sizes.push_back(6 * (sizes.back() / 18 + 1));
    auto levels = random_levels(random, sizes);
    for (std::size_t k = 0; k + (trial % 5 == 0 ? 0 : 1) < levels.size(); ++k) {
      levels[k].method = methods[(trial + 5 * k) % methods.size()];
      levels[k].before = random_sweep(levels[k].method);
      levels[k].after = random_sweep(levels[k].method);
    }
    if (trial % 4 == 1 && levels.size() > 1) levels[0].R.rows[3] = {{7, 2}, {1, -1}};
    const bool is_w = trial % 3 == 0;
    const Multigrid multigrid(Space(),
                              to_levels(levels, trial % 2 == 0 ? Given::only_prolongators : Given::all),
                              {is_w ? CycleShape::w : CycleShape::v});
    for (int call = 0; call < 2; ++call) {
      const Numbers r = random_numbers(random, sizes[0]);
      EXPECT_TRUE(near(cycled(multigrid, r), reference_cycle(levels, is_w ? 2 : 1, r), 1e-12));
    }
  }
}

TEST(Multigrid, LeavesAColorOutOfItsTransfersOnlyIfTheSweepsSolveIt) {
  Random random(406);
  // Each color must be large enough for a launch of its own.
  auto levels = grid_levels(seidel::detail::Backend<Space>::sweeps_tiles ? 128 : 640, 2);
  for (PlainLevel& level : levels) level.method = method_named("multicolor");
  levels[0].method.parameters += " zero_diagonal=skip";
  const Numbers r = random_numbers(random, levels[0].A.num_rows());
  const auto built = [&](const Sweep& before, const Sweep& after) {
    levels[0].before = before;
    levels[0].after = after;
    Multigrid multigrid(Space(), to_levels(levels));
    EXPECT_TRUE(near(cycled(multigrid, r), reference_cycle(levels, 1, r), 1e-12));
    return multigrid;
  };
  const std::size_t whole = built({Direction::forward}, {Direction::backward, 1, 0.75}).bytes();
  EXPECT_EQ(built({Direction::forward}, {Direction::forward}).bytes(), whole);
  Multigrid trimmed = built({Direction::forward, 2}, {Direction::backward});
  EXPECT_LT(trimmed.bytes(), whole);

  for (auto& [column, value] : levels[0].A.rows[1]) value *= column == 1 ? 0 : 1;
  trimmed.update_values(Space(), to_levels(levels));
  EXPECT_TRUE(near(cycled(trimmed, r), cycled(Multigrid(Space(), to_levels(levels)), r)));
  EXPECT_EQ(trimmed.bytes(), whole);
}

TEST(Multigrid, TakesTransfersWithFewLongRows) {
  Random random(407);
  std::vector<PlainLevel> levels{{random_hermitian(random, 120, false)}};
  Matrix P{40, std::vector<Matrix::Row>(120)};
  for (int k = 0; k < 120 * 40; ++k) P.rows[k / 40].emplace_back(k % 40, random_numbers(random, 1)[0]);
  add_level(levels, P);
  smooth_with(levels, "multicolor");
  const Numbers r = random_numbers(random, 120);
  EXPECT_TRUE(near(cycled(Multigrid(Space(), to_levels(levels)), r), reference_cycle(levels, 1, r), 1e-11));
}

TEST(Multigrid, InSinglePrecisionDiffersByItsRounding) {
  Random random(401);
  auto levels = random_levels(random, {600, 120, 30});
  const Numbers r = random_numbers(random, 600);
  const Multigrid::Options single{CycleShape::w, seidel::Precision::single};
  for (const char* name : {"natural", "cluster", "jacobi", "chebyshev", "block_jacobi"}) {
    smooth_with(levels, name);
    const Multigrid multigrid(Space(), to_levels(levels), single);
    EXPECT_TRUE(near(cycled(multigrid, r), reference_cycle(levels, 2, r), 1e-5)) << name;
    EXPECT_FALSE(near(cycled(multigrid, r), reference_cycle(levels, 2, r), 1e-10)) << name;
  }
  smooth_with(levels, "ilu0");
  EXPECT_TRUE(
      refuses([&] { Multigrid(Space(), to_levels(levels), single); }, {"level 0", "not with seidel::Ilu0"}));
  smooth_with(levels, "jacobi");
  levels[1].P.rows[4][0].second = 1e60;
  EXPECT_TRUE(
      refuses([&] { Multigrid(Space(), to_levels(levels), single); }, {"level 1's P", "row 4", "float"}));
}

TEST(Multigrid, TakesBlocksAndSeveralColumns) {
  Random random(402);
  BlockMatrix blocks(random, 40, 3);
  // The last node takes the place of the ghost.
  blocks.row_map.push_back(blocks.row_map.back() + 1);
  blocks.entries.push_back(40);
  blocks.points.rows.resize(123);
  for (int k = 0; k < 9; ++k) {
    blocks.points.rows[120 + k / 3].emplace_back(120 + k % 3, blocks.values.emplace_back(k % 4 == 0 ? 9 : 1));
  }
  const auto square =
      seidel::bsr(41, 41, 3, upload(blocks.row_map), upload(blocks.entries), to_vector(blocks.values));
  std::vector<PlainLevel> plain{{blocks.points}};
  Matrix P{12, std::vector<Matrix::Row>(123)};
  for (int k = 0; k < 3 * 123; ++k)
    P.rows[k / 3].emplace_back(k / 9 % 4 * 3 + k % 3, k % 3 == k / 3 % 3 ? 1 : 0.125);
  add_level(plain, P);
  plain[0].method = {"", "method=block", {Recipe::Kind::block, 3}};
  auto levels = to_levels(plain, Given::only_prolongators);
  levels[0].A = square;
  plain[0].method = method_named("block");
  const Kokkos::View<double**, Kokkos::LayoutRight, Space> z("z", 123, 3), r("r", 123, 3);
  for (int j = 0; j < 3; ++j) set_column(r, j, random_numbers(random, 123));
  seidel::Multigrid(Space(), levels).precondition(Space(), z, r);
  for (int j = 0; j < 3; ++j)
    EXPECT_TRUE(near(get_column(z, j), reference_cycle(plain, 1, get_column(r, j))));
}

TEST(Multigrid, ByDefaultIsSymmetricAndSaysWhatItChose) {
  Random random(403);
  const auto table_of = [](const Multigrid& multigrid) { return seidel::detail::concat(multigrid); };
  const Multigrid grid(Space(), to_levels(grid_levels(16, 3)));
  EXPECT_EQ(grid.num_levels(), 3);
  EXPECT_TRUE(mentions(table_of(grid), {"256", "GaussSeidel, 1 forward + 1 backward", "two colors",
                                        "Chebyshev of degree 1", "solved directly"}));
  auto levels = random_levels(random, {256, 30, 6});
  const Multigrid smoothed(Space(), to_levels(levels), {CycleShape::w, seidel::Precision::full, {}, 5});
  EXPECT_TRUE(mentions(table_of(smoothed), {"Chebyshev of degree 2", "too large to solve"}));
  for (const Multigrid* multigrid : {&grid, &smoothed}) {
    EXPECT_TRUE(multigrid->is_symmetric());
    const Numbers u = random_numbers(random, 256), v = random_numbers(random, 256);
    const Numbers Mu = cycled(*multigrid, u), Mv = cycled(*multigrid, v);
    EXPECT_TRUE(near({std::inner_product(v.begin(), v.end(), Mu.begin(), Number())},
                     {std::inner_product(u.begin(), u.end(), Mv.begin(), Number())}, 1e-11));
  }
  Matrix clique{9, std::vector<Matrix::Row>(9)};  // its largest eigenvalue is 5
  for (int k = 0; k < 81; ++k) clique.rows[k / 9].emplace_back(k % 9, k % 10 == 0 ? 1 : 0.5);
  const Multigrid wide(Space(), to_levels({{clique}}), {CycleShape::v, seidel::Precision::full, {}, 5});
  EXPECT_TRUE(mentions(table_of(wide), {"Chebyshev of degree 3", "spectrum is wide"}));
  levels[0].A.rows[9].emplace_back(100, 0.5);
  levels[0].A.rows[3].emplace_back(3, 1e20);
  EXPECT_TRUE(mentions(table_of(Multigrid(Space(), to_levels(levels))), {"not Hermitian"}));
}

TEST(Multigrid, SolvesALastLevelThatIsSingularOrNeedsPivots) {
  Random random(404);
  Matrix neumann = laplacian(7, Boundary::free), scaled = random_matrix(random, {40});
  neumann.rows.emplace_back();
  ++neumann.num_cols;
  for (auto& entry : scaled.rows[5]) entry.second *= 1e20;
  for (const Matrix& A :
       {neumann, scaled, from_dense({{0, 2, 1}, {1, 0, 0}, {3, 1, 0}}), from_dense({{1, -1}, {-1, 1}})}) {
    const Multigrid multigrid(Space(), to_levels({{A}}));
    const Numbers b = multiply(A, random_numbers(random, A.num_rows())), x = cycled(multigrid, b);
    const Numbers product = multiply(A, x);
    for (int i = 0; i < A.num_rows(); ++i)
      EXPECT_LE(std::abs(product[i] - b[i]), 1e-12 * std::max(1.0, std::abs(b[i])));
  }
  EXPECT_TRUE(mentions(seidel::detail::concat(Multigrid(Space(), to_levels({{neumann}}))),
                       {"singular with rank 48"}));
}

TEST(Multigrid, DoesNotInvertALastLevelThatIsOnlyRoundingErrors) {
  auto levels = grid_levels(8, 4, Boundary::free);
  for (auto& row : levels[0].A.rows) {
    for (auto& entry : row) entry.second *= 0.1;
  }
  const Multigrid multigrid(Space(), to_levels(levels, Given::only_prolongators));
  EXPECT_TRUE(mentions(seidel::detail::concat(multigrid), {"singular with rank 0"}));
}

TEST(Multigrid, GivesAFormedLevelTheBlocksOfItsProlongator) {
  const auto identity =
      seidel::bsr(2, 2, 2, upload<int>({0, 1, 2}), upload<int>({0, 1}), to_vector({1, 0, 0, 1, 1, 0, 0, 1}));
  std::vector<Multigrid::Level> levels(2);
  levels[0].A = levels[0].P = identity;
  const Multigrid multigrid(
      Space(), levels, {CycleShape::v, seidel::Precision::full, {{seidel::BlockGaussSeidelOptions<>{}}}, 0});
  EXPECT_TRUE(near(cycled(multigrid, {1, 2, 3, 4}), {1, 2, 3, 4}));
}

TEST(Multigrid, TakesNewValuesAndSurvivesBadOnes) {
  Random random(405);
  for (const char* name : {"natural", "ilu0", "block"}) {
    auto levels = random_levels(random, {300, 60, 12});
    smooth_with(levels, name);
    Multigrid multigrid(Space(), to_levels(levels, Given::only_prolongators));
    std::vector<PlainLevel> changed{levels[0]};
    for (auto& entry : changed[0].A.rows[7]) entry.second *= 3;
    for (auto& entry : changed[0].P.rows[9]) entry.second *= -2;
    add_level(changed, Matrix(changed[0].P));
    add_level(changed, levels[1].P);
    smooth_with(changed, name);
    multigrid.update_values(Space(), to_levels(changed, Given::only_prolongators));

    for (auto& row : levels[0].P.rows) {
      for (auto& entry : row) entry.second *= entry.first == 4 ? 0 : 1;
    }
    const auto update = [&](Given given) {
      return [&, given] { multigrid.update_values(Space(), to_levels(levels, given)); };
    };
    EXPECT_TRUE(refuses(update(Given::only_prolongators), {"update_values, level 1"}));
    EXPECT_TRUE(refuses(update(Given::all), {"level 0's R", "build a new Multigrid"}));
    levels[1].P.rows[0].emplace_back(3, 1);
    EXPECT_TRUE(refuses(update(Given::only_prolongators), {"level 1's P", "pattern differs"}));
    const Numbers r = random_numbers(random, 300);
    EXPECT_TRUE(near(cycled(multigrid, r), reference_cycle(changed, 1, r), 1e-12)) << name;
  }
}

TEST(Multigrid, EstimatesItsPolynomialsAgainForNewValues) {
  Random random(408);
  auto levels = random_levels(random, {300, 30, 6});
  Multigrid multigrid(Space(), to_levels(levels, Given::only_prolongators));
  for (int i = 0; i < 300; ++i) {
    for (auto& [column, value] : levels[0].A.rows[i]) value *= column == i ? 3 : 1;
  }
  const auto changed = to_levels(levels, Given::only_prolongators);
  multigrid.update_values(Space(), changed);
  const Numbers r = random_numbers(random, 300);
  EXPECT_TRUE(near(cycled(multigrid, r), cycled(Multigrid(Space(), changed), r), 1e-11));
}

TEST(Multigrid, NamesTheLevelThatIsWrong) {
  const auto plain = grid_levels(8, 3);
  const auto changed = [&](const std::function<void(std::vector<Multigrid::Level>&)>& change) {
    return [&, change] {
      auto levels = to_levels(plain);
      change(levels);
      Multigrid(Space(), levels);
    };
  };
  EXPECT_TRUE(refuses(changed([](auto& all) { all.clear(); }), {"no levels"}));
  EXPECT_TRUE(refuses(changed([](auto& all) { all[0].A = {}; }), {"level 0", "no A"}));
  EXPECT_TRUE(refuses(changed([](auto& all) { all[1].P = {}; }), {"level 1", "no P"}));
  EXPECT_TRUE(refuses(changed([](auto& all) { all.pop_back(); }), {"level 1", "is the last"}));
  EXPECT_TRUE(
      refuses(changed([](auto& all) { all[1].P = all[1].R; }), {"level 1", "4 by 16", "pass its transpose"}));
  EXPECT_TRUE(
      refuses(changed([](auto& all) { all[0].R = all[1].R; }), {"level 0", "R is 4 by 16", "16 by 64"}));
  EXPECT_TRUE(refuses(changed([](auto& all) { all[2].A = all[1].A; }), {"level 2", "16 rows", "4 columns"}));
  EXPECT_TRUE(refuses(changed([](auto& all) { all[1].A = all[1].P; }), {"level 1", "must be square"}));
  EXPECT_TRUE(refuses(changed([](auto& all) {
                        all[2].A = to_csr({4, {{{9, 1}}, {}, {}, {}}});
                      }),
                      {"level 2's A", "column 9"}));
  EXPECT_TRUE(refuses(changed([](auto& all) {
                        all[1].smoothing = {seidel::JacobiOptions<>{}, {Direction::forward}};
                      }),
                      {"level 1", "no forward"}));
  const auto z = to_vector(Numbers(64));
  EXPECT_TRUE(
      refuses([&] { Multigrid(Space(), to_levels(plain)).precondition(Space(), z, z); }, {"overlap"}));
  EXPECT_TRUE(refuses([&] { Multigrid().precondition(Space(), z, z); }, {"holds no levels"}));
}

TEST(Multigrid, ACycleAllocatesNothingAndNeverWaits) {
  auto levels = grid_levels(32, 4);
  levels[1].method = method_named("dilu");
  const Multigrid multigrid(Space(), to_levels(levels));
  const auto z = to_vector(Numbers(1024)), r = to_vector(Numbers(1024, 1));
  const Space space;
  const ToolEvents events;
  multigrid.precondition(space, z, r);
  EXPECT_EQ(ToolEvents::allocations, std::vector<std::string>());
  EXPECT_EQ(ToolEvents::fences, std::vector<std::string>());
}

}  // namespace cycle_test
