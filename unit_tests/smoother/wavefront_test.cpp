// The wavefront kernel on its own, so that host backends, which never choose it, test it too.
#include "methods.hpp"

namespace wavefront_test {

using namespace test;
namespace detail = seidel::detail;
using Split = prebuilt::Real;
using Memory = Split::memory_space;

Numbers sweep_in_wavefronts(const Matrix& matrix, const Numbers& x0, const Numbers& b, Direction direction) {
  const char* const name = "test";
  const Space space;
  const auto A = to_csr(matrix);
  const auto pattern = detail::host_pattern(space, A);
  const Smoother::Options options{seidel::Ordering::natural};
  const auto schedule =
      detail::OrderChooser<Split, Smoother::Options>(name, space, pattern, options, 1000, true)
          .choose()
          .schedule;
  EXPECT_EQ(schedule.stages.size(), 1U);
  detail::PointMethod<Split> method(name, space, A, options);
  method.split = detail::allocate_split_matrix<Split>(name, space, A, upload(schedule.rows),
                                                      {1000, false, true}, method.long_rows);
  method.order = method.split.order;

  using Value = detail::Pack<double, 1>;
  const auto work = detail::allocate_workspace<Value, Memory>(space, 3, method.split.slots());
  method.set_values(name, space, A, std::nullopt, work);
  const Vector<detail::Index> drawn("drawn", 1);
  const auto x = to_vector(x0), rhs = to_vector(b);
  const detail::SweepCall<double> call{name,
                                       detail::Start::from_x,
                                       detail::columns_of<double, Space>(x),
                                       detail::columns_of<const double, Space>(rhs),
                                       std::nullopt,
                                       direction,
                                       2,
                                       1.25};
  detail::load_x(space, method.split, work[0], call);
  detail::run_halves(space, method, schedule.stages, work[0], call, detail::Turns::fused,
                     [&](const detail::HalfSweep& plan, const detail::Stage& stage) {
                       detail::relax_wavefront(space, method, detail::relaxation(method, work, call, plan),
                                               stage, work[2], drawn);
                     });
  return to_numbers(x);
}

TEST(Wavefront, EqualsTheSequentialSweep) {
  if (!detail::is_host_space<Space> && !detail::threads_may_wait(Space()))
    GTEST_SKIP() << "it could hang here";
  Random random(57);
  for (const int max_length : {3, 16, 17, 70}) {
    const Matrix A = random_matrix(random, {random_int(random, 500, 2000), 3, max_length, {}});
    const Numbers x0 = random_numbers(random, A.num_cols), b = random_numbers(random, A.num_rows());
    const MethodCase natural = method_named("natural");
    for (const Direction direction : {Direction::forward, Direction::backward, Direction::symmetric}) {
      const Recipe recipe = natural.recipe_for(natural.build(A), A, {direction, 2, 1.25});
      EXPECT_TRUE(near(sweep_in_wavefronts(A, x0, b, direction), smooth(recipe, A, x0, b))) << max_length;
    }
  }
}

}  // namespace wavefront_test
