// The sync-free kernel on its own, so that host backends, which never choose it, test it too.
#include "smoother/methods.hpp"

namespace sync_free_test {

using namespace test;
namespace detail = seidel::detail;
using Stored = prebuilt::Real;

Numbers sweep_sync_free(const Matrix& matrix, const Numbers& x0, const Numbers& b, Direction direction) {
  const char* const name = "test";
  const Space space;
  const auto A = to_csr(matrix);
  const auto pattern = detail::host_pattern(space, A);
  const Smoother::Options options{seidel::Ordering::natural};
  const auto schedule =
      detail::OrderChooser<Stored, Smoother::Options>(name, space, pattern, options, 1000, true)
          .choose()
          .schedule;
  EXPECT_EQ(schedule.stages.size(), 1U);
  auto layout = detail::lay_out<Stored>(name, space, A, upload(schedule.rows), {1000, true});
  detail::add_schedule(space, layout, schedule);
  const detail::GaussSeidelMethod<Stored> method(name, space, A, options);
  Stored stored = method.with_room_for_values(space, layout, seidel::Precision::full);
  Stored::Pool<double> pool;
  const auto work = method.make_work<double>(space, layout, pool);
  method.set_values(name, space, stored, A, std::nullopt, pool);

  const auto x = to_vector(x0), rhs = to_vector(b);
  const detail::SweepArguments<double> given{name,
                                             detail::Start::from_x,
                                             detail::columns_of<double, Space>(x),
                                             detail::columns_of<const double, Space>(rhs),
                                             std::nullopt,
                                             direction,
                                             2,
                                             1.25};
  detail::load_x(space, layout, work.x, given);
  const detail::StageRunner runner(space, stored);
  detail::SweepPlan(layout, given, detail::Turns::fused)
      .for_each_stage(layout.stages, [&](const detail::Stage& stage, const detail::HalfSweep& half) {
        runner.run_sync_free(stage, method.relaxation(stored, given, work, half), work.buffers);
      });
  return to_numbers(x);
}

TEST(SyncFreeStage, EqualsTheSequentialSweep) {
  if (!on_host && !detail::threads_may_wait(Space())) GTEST_SKIP() << "it could hang here";
  Random random(57);
  for (const int max_length : {3, 16, 17, 70}) {
    const Matrix A = random_matrix(random, {random_int(random, 500, 2000), 3, max_length, {}});
    const Numbers x0 = random_numbers(random, A.num_cols), b = random_numbers(random, A.num_rows());
    const MethodCase natural = method_named("natural");
    for (const Direction direction : {Direction::forward, Direction::backward, Direction::symmetric}) {
      const Recipe recipe = natural.recipe_for(natural.build(A), A, {direction, 2, 1.25});
      EXPECT_TRUE(near(sweep_sync_free(A, x0, b, direction), smooth(recipe, A, x0, b))) << max_length;
    }
  }
}

}  // namespace sync_free_test
