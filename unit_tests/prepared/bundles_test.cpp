// The kernel for bundles on its own, so that host backends, which never choose it, test it too.
#include <seidel/io/model_problems.hpp>
#include "common/launch_settings.hpp"
#include "smoother/methods.hpp"

namespace bundles_test {

using namespace test;
namespace detail = seidel::detail;
using Stored = seidel::detail::compiled::Real;
using Method = detail::GaussSeidelMethod<Stored>;

struct Variant {
  bool is_sync_free;
  detail::Index rows_of_a_deep_level, panel_rows;
};

std::vector<Variant> variants() {
  std::vector<Variant> all{{false, 0, 0}, {false, 10000, 0}, {false, 10000, 700}};
  if (sweeps_tiles || detail::threads_may_wait(Space()))
    all.insert(all.end(), {{true, 0, 0}, {true, 10000, 0}, {true, 10000, 700}});
  return all;
}

/// The natural order of a matrix, as one stage of bundles.
class Bundled {
 public:
  Bundled(const Matrix& matrix, const Variant& variant) {
    const auto A = to_csr(matrix);
    const auto levels =
        detail::find_levels(detail::host_pattern(space_, A), detail::first_integers<int>(matrix.num_rows()));
    detail::Schedule schedule;
    detail::add_levels(schedule, levels.offsets, detail::StageKind::bundles, 1,
                       [](detail::Index /*level*/) { return false; });
    auto layout = detail::lay_out<Stored>("test", space_, A, upload(levels.members),
                                          {64, 1, detail::reach_of_one_level(schedule)});
    // A CPU runs a team of one thread to its end, so that it too may wait for earlier teams.
    const detail::BundleShape shape{sweeps_tiles ? 1 : 128, detail::Backend<Space>::most_lanes_for_a_row,
                                    1000, variant.rows_of_a_deep_level};
    detail::add_bundles(space_, layout, schedule, shape, variant.panel_rows);
    layout.is_sync_free = variant.is_sync_free;
    layout.level_begin = upload(schedule.level_begin);
    layout.stages = schedule.stages;
    stored_ = Method::with_room_for_values(space_, layout, seidel::Precision::full);
    work_ = Method::make_work<double>(space_, layout, pool_);
    Method("test", space_, A, Smoother::Options())
        .set_values("test", space_, stored_, A, std::nullopt, pool_);
    detail::invert_panels(space_, stored_);
  }

  bool uses_panels() const { return stored_.values.are_panels_accurate; }

  /// From zero if there is no x0.
  Numbers sweep(const Numbers& x0, const Numbers& b, const Sweep& sweep) const {
    const Stored::Layout& layout = *stored_.layout;
    const auto x = to_vector(x0.empty() ? Numbers(b.size(), test::nan) : x0), rhs = to_vector(b);
    const detail::SweepArguments<double> given{"test",
                                               x0.empty() ? detail::Start::from_zero : detail::Start::from_x,
                                               detail::columns_of<double, Space>(x),
                                               detail::columns_of<const double, Space>(rhs),
                                               std::nullopt,
                                               sweep.direction,
                                               sweep.count,
                                               sweep.omega};
    detail::load_x(space_, layout, work_.x, given);
    const auto relax = [&](const detail::HalfSweep& half) {
      return Method::relaxation(stored_, given, work_, half);
    };
    detail::SweepPlan(layout, given, detail::Turns::fused)
        .for_each_stage(layout.stages,
                        [&](const detail::Stage& stage, const detail::HalfSweep& half, const auto& back) {
                          detail::StageRunner(space_, stored_)
                              .run_bundles(stage, relax(half), work_.buffers,
                                           back ? std::optional(relax(*back)) : std::nullopt);
                        });
    return to_numbers(x);
  }

 private:
  Space space_;
  Stored stored_;
  Stored::Pool<double> pool_;
  Method::Work<double> work_;
};

Numbers sequential(const Matrix& A, Numbers x, const Numbers& b, const Sweep& sweep) {
  const std::size_t size = x.empty() ? b.size() : x.size();
  x.resize(A.num_cols);
  Recipe recipe;
  recipe.order = detail::first_integers<int>(A.num_rows());
  recipe.inverses = inverse_diagonal(A);
  recipe.forward = sweep.direction != Direction::backward;
  recipe.backward = sweep.direction != Direction::forward;
  recipe.count = static_cast<int>(sweep.count);
  recipe.omega = sweep.omega;
  x = smooth(recipe, A, x, b);
  x.resize(size);
  return x;
}

/// The sweeps follow one another on one workspace, so each must leave the posts ready for any other.
void expect_sweeps(Random& random, const Bundled& bundled, const Matrix& A, int count) {
  for (int k = 0; k < count; ++k) {
    const Sweep sweep{k % 2 == 0   ? Direction::symmetric
                      : k % 4 == 1 ? Direction::forward
                                   : Direction::backward,
                      random_int(random, 1, 2), k % 3 == 2 ? 1.25 : 1};
    const Numbers x0 = random_numbers(random, k % 5 < 3 ? 0 : A.num_cols),
                  b = random_numbers(random, A.num_rows());
    EXPECT_TRUE(near(bundled.sweep(x0, b, sweep), sequential(A, x0, b, sweep))) << "sweep " << k;
  }
}

TEST(Bundles, EqualTheSequentialSweepWithAndWithoutWaitingAndPanels) {
  Random random(57);
  for (const Shape& shape : {Shape{900, 0, 3, {}}, Shape{1100, 3, 17, {}}, Shape{800, 0, 70, {300, 1500}}}) {
    const Matrix A = random_matrix(random, shape);
    for (const Variant& variant : variants()) {
      SCOPED_TRACE(testing::Message() << shape.rows << ' ' << variant.is_sync_free << ' '
                                      << variant.rows_of_a_deep_level << ' ' << variant.panel_rows);
      const Bundled bundled(A, variant);
      EXPECT_EQ(bundled.uses_panels(), variant.panel_rows > 0);
      expect_sweeps(random, bundled, A, 10);
    }
  }
}

TEST(Bundles, AreRightInTeamsOfAnySize) {
  if (sweeps_tiles) GTEST_SKIP() << "a CPU's threads must not wait for each other";
  Random random(58);
  const Matrix A = random_matrix(random, {900, 0, 30, {400}});
  for (const int threads : {1, 24, 64}) {
    seidel::launch::Settings settings;
    auto& limits = settings.limits.emplace(detail::device_limits(Space()));
    limits.without_scratch = limits.with_level0 = limits.with_level1 = {threads, threads};
    const ScopedSettings small(settings);
    for (const Variant& variant : variants()) expect_sweeps(random, Bundled(A, variant), A, 4);
  }
}

TEST(Panels, AreNotUsedWhereTheirInversesWouldLoseDigits) {
  // The inverse grows like 1.5^k. The sweep does not, since b is the product of a small x, exactly.
  const Matrix A = tridiagonal(80, -1.5, 1, 0);
  const Numbers ones(80, 1);
  for (const Variant& variant : variants()) {
    const Bundled bundled(A, variant);
    EXPECT_FALSE(bundled.uses_panels());
    EXPECT_EQ(bundled.sweep({}, multiply(A, ones), {Direction::forward}), ones);
  }
}

TEST(Panels, AreUsedHoweverTheEquationsOrTheUnknownsAreScaled) {
  Random random(59);
  for (const bool is_symmetric : {false, true}) {
    Matrix A = tridiagonal(200, -1, 2, -1);
    const auto scale = [](int i) { return std::ldexp(1.0, i % 3 * 30); };
    for (int i = 0; i < A.num_rows(); ++i) {
      for (auto& [j, value] : A.rows[i]) value *= scale(i) * (is_symmetric ? scale(j) : 1);
    }
    const Bundled bundled(A, {false, 10000, 700});
    EXPECT_TRUE(bundled.uses_panels());
    expect_sweeps(random, bundled, A, 3);
  }
}

TEST(Panels, KeepAnOverflowFromTheRowsThatDoNotDependOnIt) {
  const Matrix A = tridiagonal(20, -1, 2, -1);
  Numbers b(20, 1);
  Numbers expected = sequential(A, {}, b, {Direction::forward});
  b[10] = infinity;
  Numbers x = Bundled(A, {false, 10000, 700}).sweep({}, b, {Direction::forward});
  x.resize(10);
  expected.resize(10);
  EXPECT_TRUE(near(x, expected));
}

}  // namespace bundles_test
