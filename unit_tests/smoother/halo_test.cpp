// Sweeps whose ghosts arrive while they run, as in the Tpetra and PETSc adapters.
#include "common/tool_events.hpp"
#include "methods.hpp"

namespace halo_test {

using namespace test;
using seidel::detail::columns_of;
using Many = Kokkos::View<double**, Space::memory_space>;

void sweep_with_halo(const seidel::AnySmoother<>& smoother, const Many& x, const Many& b, const Many& ghosts,
                     const Sweep& sweep, const std::function<void()>& on_wait) {
  const auto halo = [&] {
    on_wait();
    return columns_of<const double, Space>(ghosts);
  };
  smoother.impl_engine().sweep(Space(), {"test", seidel::detail::Start::from_x, columns_of<double, Space>(x),
                                         columns_of<const double, Space>(b), std::nullopt, sweep.direction,
                                         sweep.count, sweep.omega, halo});
}

/// The last sweep's ghosts are NaN, and are still in the workspace.
void expect_halo_sweep(Random& random, const MethodCase& method, const seidel::AnySmoother<>& smoother,
                       const Matrix& A, const Sweep& sweep, int columns) {
  const int rows = A.num_rows();
  const Many x("x", rows, columns), b("b", rows, columns), ghosts("ghosts", A.num_cols - rows, columns);
  Kokkos::deep_copy(ghosts, test::nan);
  sweep_with_halo(smoother, x, b, ghosts, sweep, [] {});

  std::vector<Numbers> expected;
  std::vector<Numbers> arriving;
  for (int j = 0; j < columns; ++j) {
    const Numbers x0 = random_numbers(random, A.num_cols), rhs = random_numbers(random, rows);
    set_column(x, j, {x0.begin(), x0.begin() + rows});
    set_column(b, j, rhs);
    arriving.emplace_back(x0.begin() + rows, x0.end());
    expected.emplace_back(smooth(method.recipe_for(smoother, A, sweep), A, x0, rhs)).resize(rows);
  }
  const Numbers being_sent = get_column(x, 0);
  bool has_waited = false;
  sweep_with_halo(smoother, x, b, ghosts, sweep, [&] {
    if (std::exchange(has_waited, true)) return;
    EXPECT_TRUE(get_column(x, 0) == being_sent);
    for (int j = 0; j < columns; ++j) set_column(ghosts, j, arriving[j]);
  });
  EXPECT_TRUE(has_waited);
  for (int j = 0; j < columns; ++j) EXPECT_TRUE(near(get_column(x, j), expected[j])) << "column " << j;
}

TEST(Halo, EveryMethodEqualsItsRecipe) {
  Random random(700);
  for (const MethodCase& method : all_methods()) {
    for (int trial = 0; trial < 9; ++trial) {
      SCOPED_TRACE(testing::Message() << method << ", trial " << trial);
      Shape shape{6 * random_int(random, 1, 60), trial == 0 ? 0 : random_int(random, 1, 40)};
      if (trial % 2 == 1) shape.long_rows = {70, 900};
      const Matrix A = random_matrix(random, shape);
      const Sweep sweep = method.allowed({static_cast<Direction>(trial % 3), 1 + trial / 6, 0.875});
      expect_halo_sweep(random, method, method.build(A), A, sweep, trial % 4 == 3 ? 5 : 1);
    }
  }
}

TEST(Halo, GaussSeidelMovesItsOwnXBeforeItWaits) {
  Random random(701);
  const Matrix A = random_matrix(random, {300, 20});
  const auto smoother = method_named("natural").build(A);
  const Many x("x", 300, 1), b("b", 300, 1), ghosts("ghosts", 20, 1);
  const ToolEvents events(ToolEvents::Listen::kernels);
  std::vector<std::string> before;
  sweep_with_halo(smoother, x, b, ghosts, {}, [&] { before = ToolEvents::kernels; });
  EXPECT_EQ(before, std::vector<std::string>{"seidel::Smoother::gather"});
}

}  // namespace halo_test
