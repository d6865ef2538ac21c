#include "common/errors.hpp"
#include "common/executables.hpp"

namespace seidel_hpcg_test {

using namespace test;

nlohmann::json hpcg(const std::string& arguments) {
  const Finished run = execute(Folder(), "seidel_hpcg", arguments + " --json");
  EXPECT_EQ(run.status, 0) << run.err;
  return run.json();
}

TEST(SeidelHpcg, MatchesTheReferenceCodeInTheNaturalOrder) {
  const auto report = hpcg("--size 32 --method natural --iterations 10");
  const std::vector<double> residuals = report.at("residuals");
  ASSERT_EQ(residuals.size(), 10U);
  EXPECT_NEAR(report.at("initial_norm").get<double>(), 722.002770078, 1e-9);
  EXPECT_NEAR(residuals[0], 0.183273421609, 1e-12);
  EXPECT_NEAR(residuals[4], 0.0334510409465, 1e-13);
  EXPECT_NEAR(residuals[9], 9.42444145838e-05, 1e-15);
  EXPECT_NEAR(report.at("relative_residual").get<double>(), residuals[9], 1e-14);
}

TEST(SeidelHpcg, ItsCoarseLevelsCutTheIterations) {
  for (const std::string method : {"auto", "multicolor"}) {
    const std::string arguments = "--size 32 --iterations 200 --tolerance 1e-8 --method " + method;
    EXPECT_LT(hpcg(arguments).at("iterations").get<int>(),
              0.8 * hpcg(arguments + " --levels 1").at("iterations").get<int>())
        << method;
  }
}

TEST(SeidelHpcg, WithAscendingColorsTheLevelsBelowTheSecondDoNothing) {
  const auto last = [](const std::string& more) {
    return hpcg("--size 16 --iterations 3 --method multicolor " + more).at("residuals")[2].get<double>();
  };
  EXPECT_NEAR(last("--color-order ascending") / last("--color-order ascending --levels 2"), 1, 1e-10);
  EXPECT_GT(std::abs(last("") / last("--levels 2") - 1), 1e-3);
}

TEST(SeidelHpcg, RefusesAGridThatCannotBeHalved) {
  const Finished run = execute(Folder(), "seidel_hpcg", "--size 20");
  EXPECT_EQ(run.status, 2);
  EXPECT_TRUE(mentions(run.err, {"--size", "multiple of 8"}));
}

}  // namespace seidel_hpcg_test
