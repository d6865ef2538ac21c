#include <MueLu_CreateTpetraPreconditioner.hpp>
#include <MueLu_SmootherFactory.hpp>
#include <seidel/interop/muelu.hpp>
#include "common/errors.hpp"
#include "problems.hpp"
#include "to_tpetra.hpp"

namespace muelu_test {

using namespace test;
using Teuchos::ParameterList;
template <template <class, class, class, class> class Class>
using Typed = seidel::detail::WithTypesOf<Class, TpetraMatrix>;

class MueLuSmoother : public testing::TestWithParam<Problem (*)()> {
 protected:
  Problem problem = GetParam()();
  Random random{750};
  Partition partition = in_runs(random, problem.A.num_cols);
  Teuchos::RCP<TpetraMatrix> A = to_tpetra(problem.A, partition);
  Numbers solution = random_numbers(random, problem.A.num_cols);
  TpetraVectors b = to_tpetra({multiply(problem.A, solution)}, partition);
  ParameterList symmetric = ParameterList().set("relaxation: type", "Symmetric Gauss-Seidel");

  /// An undamped prolongator needs no random estimate, and so is the same every time.
  ParameterList options(const char* type, const ParameterList& list, double damping = 0) const {
    ParameterList all;
    all.set("verbosity", "none").set("number of equations", problem.block_size).set("coarse: max size", 100);
    all.set("sa: damping factor", damping).set("smoother: type", type).set("smoother: params", list);
    all.set("coarse: type", "RELAXATION")
        .set("coarse: params", ParameterList(symmetric).set("relaxation: sweeps", 30));
    if (type == std::string("none")) all.set("smoother: pre or post", "none").remove("smoother: type");
    return all;
  }

  auto built(ParameterList all) const {
    all.sublist("user data")
        .set("Nullspace", Teuchos::rcp(new TpetraVectors(to_tpetra(problem.near_null, partition))));
    return MueLu::CreateTpetraPreconditioner(Teuchos::RCP<Tpetra::Operator<double>>(A), all);
  }

  Numbers cycled(const Tpetra::Operator<double>& cycle) const {
    TpetraVectors z(b.getMap(), 1);
    cycle.apply(b, z);
    return own_column(z);
  }
};

TEST_P(MueLuSmoother, GivesTheCycleOfMueLusOwnWithTheSameList) {
  const ParameterList polynomial =
      ParameterList().set("chebyshev: degree", 3).set("chebyshev: max eigenvalue", 3.5);
  for (const auto& [type, list] : {std::pair{"RELAXATION", symmetric}, {"CHEBYSHEV", polynomial}}) {
    const auto ours = built(options("none", {}));
    seidel::muelu::use_smoother(*ours->GetHierarchy(), type, list);
    EXPECT_TRUE(near(cycled(*ours), cycled(*built(options(type, list))), 1e-10)) << type;
  }
}

TEST_P(MueLuSmoother, IsInstalledAgainAfterAReuse) {
  const auto ours = built(options("none", {}));
  seidel::muelu::use_smoother(*ours->GetHierarchy(), "RELAXATION", symmetric);
  for (Matrix::Row& row : problem.A.rows) {
    for (auto& entry : row) entry.second *= 4;
  }
  A = to_tpetra(problem.A, partition);
  MueLu::ReuseTpetraPreconditioner(A, *ours);
  seidel::muelu::use_smoother(*ours->GetHierarchy(), "RELAXATION", symmetric);
  EXPECT_TRUE(near(cycled(*ours), cycled(*built(options("RELAXATION", symmetric))), 1e-10));
}

TEST_P(MueLuSmoother, TakesOnlyTheLevelsThatAreNamed) {
  const ParameterList twice = ParameterList(symmetric).set("relaxation: sweeps", 2);
  ParameterList mixed = options("RELAXATION", symmetric);
  const auto ours = built(mixed);
  EXPECT_TRUE(refuses([&] { seidel::muelu::use_smoother(*ours->GetHierarchy(), "ILUT"); }, {"'ILUT'"}));
  EXPECT_TRUE(refuses([&] { seidel::muelu::use_smoother(*ours->GetHierarchy(), "CHEBYSHEV", symmetric); },
                      {"relaxation: type", "MueLu's level 0"}));
  seidel::muelu::use_smoother(*ours->GetHierarchy(), "RELAXATION", twice, {0, 0});
  mixed.sublist("level 0").set("smoother: type", "RELAXATION").set("smoother: params", twice);
  EXPECT_TRUE(near(cycled(*ours), cycled(*built(mixed)), 1e-10));
}

TEST_P(MueLuSmoother, IsAPrototypeForMueLusFactories) {
  const auto theirs = built(options("RELAXATION", symmetric));
  MueLu::Level& level = *theirs->GetHierarchy()->GetLevel(0);
  const Numbers expected = cycled(*theirs);
  Typed<MueLu::SmootherFactory> factory(Teuchos::rcp(new seidel::muelu::Smoother<>("RELAXATION", symmetric)));
  const MueLu::SetFactoryManager manager(Teuchos::rcpFromRef(level),
                                         Teuchos::rcp(new Typed<MueLu::FactoryManager>));
  level.Request("PreSmoother", &factory);
  const auto smoother = level.Get<Teuchos::RCP<Typed<MueLu::SmootherBase>>>("PreSmoother", &factory);
  EXPECT_TRUE(mentions(smoother->description(), {"seidel", "method=natural"}));
  level.Set("PreSmoother", smoother);
  EXPECT_TRUE(near(cycled(*theirs), expected, 1e-10));
}

TEST_P(MueLuSmoother, SolvesWithNoOptionButItsSweep) {
  for (const auto& [type, list] :
       {std::pair{"RELAXATION", ParameterList().set("relaxation: type", "MT Symmetric Gauss-Seidel")},
        {"CHEBYSHEV", ParameterList().set("chebyshev: degree", 2)}}) {
    const auto cycle = built(options("none", {}, 4.0 / 3));
    seidel::muelu::use_smoother(*cycle->GetHierarchy(), type, list);
    EXPECT_TRUE(near(solved_by_cg(*A, b, *cycle, 40), partition.own_part(solution), 1e-7)) << type;
  }
}

INSTANTIATE_TEST_SUITE_P(On, MueLuSmoother, testing::Values(poisson_problem, elastic_problem));

}  // namespace muelu_test
