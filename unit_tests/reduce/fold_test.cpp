#include <cmath>
#include <seidel/reduce/detail/team_job.hpp>
#include "common/device.hpp"
#include "common/launch_settings.hpp"

namespace fold_test {

using namespace seidel::detail;
using test::Space;

/// The shape that GPUs use, on whatever the backend is.
struct FoldWide {
  using Tree = Fold<16, 16>;
  test::Vector<double> terms;
  test::Vector<double> result{"result", 1};

  KOKKOS_FUNCTION void operator()(const seidel::launch::Team<Space>& team,
                                  seidel::launch::Scratch scratch) const {
    const double sum = Tree::together(team, take_scratch<double>(team, scratch, Tree::lanes), Sum<double>{},
                                      Load<double>{terms.data()}, 0, length(terms));
    if (team.team_rank() == 0) result(0) = sum;
  }

  KOKKOS_FUNCTION void operator()(const seidel::launch::Team<Space>& team) const {
    if (team.team_rank() == 0)
      result(0) = Tree::alone(Sum<double>{}, Load<double>{terms.data()}, 0, length(terms));
  }
};

TEST(Fold, AddsInItsDocumentedOrder) {
  SEIDEL_KEEP_ORDER
  test::Random random(5);
  for (const int n : {0, 1, 255, 256, 257, 1023, 1024, 1025, 5000}) {
    std::vector<double> terms(n);
    std::vector<double> lanes(256);
    for (int i = 0; i < n; ++i) {
      terms[i] = std::ldexp(test::random_int(random, -999999, 999999), test::random_int(random, -60, 0));
      lanes[i % 256] += terms[i];
    }
    for (int lane = 16; lane < 256; ++lane) lanes[lane % 16] += lanes[lane];
    for (int group = 1; group < 16; ++group) lanes[0] += lanes[group];

    test::for_each_variant("fold", [&] {
      const FoldWide functor{test::upload(terms)};
      seidel::launch::Request request;
      request.league_size = 1;
      request.scratch_per_team = scratch_bytes<double>(256);
      seidel::launch::parallel_for(Space(), "fold", request, functor);
      EXPECT_EQ(test::download(functor.result)[0], lanes[0]) << n << " terms";
    });
  }
}

}  // namespace fold_test
