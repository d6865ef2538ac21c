// Times CG with MueLu and with GAMG: their default smoothers and their own Gauss-Seidel beside Seidel.
#pragma once

#include <MueLu_CreateTpetraPreconditioner.hpp>
#include <cstdio>
#include <seidel/interop/muelu.hpp>
#include "contenders.hpp"
#include "examples/elastic_cube.hpp"

struct AmgProblem {
  MpiSystem system;
  int block_size;
  Teuchos::RCP<trilinos::Vectors> near_null;
};

/// `name` is elastic:M, or a model problem with one unknown for each node.
inline AmgProblem amg_problem(const std::string& name) {
  if (name.rfind("elastic:", 0) != 0) {
    const MpiSystem system = make_system(name);
    const auto ones = Teuchos::rcp(new trilinos::Vectors(system.A->getRowMap(), 1));
    ones->putScalar(1);
    return {system, 1, ones};
  }
  const ElasticCube cube(std::stoi(name.substr(sizeof("elastic"))));
  std::vector<int> row_map{0}, entries;
  std::vector<double> values;
  for (int i = 0; i < cube.num_rows() && is_first_rank(); ++i) {
    for (const auto& [column, value] : cube.row(i)) {
      entries.push_back(column);
      values.push_back(value);
    }
    row_map.push_back(static_cast<int>(entries.size()));
  }
  const auto upload = [](const auto& array) {
    return seidel::detail::to_device<trilinos::Whole::memory_space>(trilinos::Space(), "cube", array);
  };
  const auto rows = static_cast<std::int64_t>(row_map.size()) - 1;
  const MpiSystem system = with_random_b(
      trilinos::distribute(trilinos::Whole{rows, rows, upload(row_map), upload(entries), upload(values)}, 3));
  const auto map = system.A->getRowMap();
  const auto motions = Teuchos::rcp(new trilinos::Vectors(map, 6));
  const auto view = motions->getLocalViewHost(Tpetra::Access::OverwriteAll);
  for (int i = 0; i < view.extent_int(0); ++i) {
    for (int k = 0; k < 6; ++k) view(i, k) = cube.rigid_motion(static_cast<int>(map->getGlobalElement(i)), k);
  }
  return {system, 3, motions};
}

/// `type` and `sweep` are MueLu's, or Seidel's if `library` says so. An empty type leaves MueLu its default.
class InMueLu final : public Solver {
 public:
  InMueLu(AmgProblem& problem, trilinos::Library library, std::string type,
          const Teuchos::ParameterList& sweep)
      : problem_(problem),
        is_seidel_(library == trilinos::Library::seidel),
        type_(std::move(type)),
        sweep_(sweep) {}

  void set_up() override {
    Teuchos::ParameterList options;
    options.set("verbosity", "none").set("number of equations", problem_.block_size);
    options.sublist("user data").set("Nullspace", problem_.near_null);
    // The direct solver of Debian 12's Trilinos is wrong on several ranks, so sweeps take its place.
    options.set("coarse: max size", 200).set("coarse: type", "RELAXATION");
    options.sublist("coarse: params")
        .set("relaxation: type", "Symmetric Gauss-Seidel")
        .set("relaxation: sweeps", 50);
    if (is_seidel_) options.set("smoother: pre or post", "none");
    if (!is_seidel_ && !type_.empty()) options.set("smoother: type", type_).set("smoother: params", sweep_);
    const Teuchos::RCP<Tpetra::Operator<double>> A =
        Teuchos::rcp_const_cast<trilinos::Matrix>(problem_.system.A);
    cycle_ = MueLu::CreateTpetraPreconditioner(A, options);
    if (is_seidel_) seidel::muelu::use_smoother(*cycle_->GetHierarchy(), type_, sweep_);
  }

  int solve() override {
    MpiSystem& system = problem_.system;
    return trilinos::solve("cg", *system.A, system.x, system.b, *cycle_, cg_tolerance, cg_limit).iterations;
  }

 private:
  AmgProblem& problem_;
  bool is_seidel_;
  std::string type_;
  Teuchos::ParameterList sweep_;
  Teuchos::RCP<MueLu::TpetraOperator<double>> cycle_;
};

inline void give_near_null_vectors(Mat A, const trilinos::Vectors& vectors) {
  const auto view = vectors.getLocalViewHost(Tpetra::Access::ReadOnly);
  std::vector<Vec> basis(view.extent(1));
  for (std::size_t k = 0; k < basis.size(); ++k) {
    PetscScalar* values = nullptr;
    must(MatCreateVecs(A, &basis[k], nullptr));
    must(VecGetArray(basis[k], &values));
    for (std::size_t i = 0; i < view.extent(0); ++i) values[i] = view(i, k);
    must(VecRestoreArray(basis[k], &values));
    for (std::size_t earlier = 0; earlier < k; ++earlier) {
      PetscScalar along = 0;
      must(VecDot(basis[k], basis[earlier], &along));
      must(VecAXPY(basis[k], -along, basis[earlier]));
    }
    must(VecNormalize(basis[k], nullptr));
  }
  Owned<MatNullSpace, MatNullSpaceDestroy> space;
  must(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_FALSE, static_cast<PetscInt>(basis.size()), basis.data(),
                          space.out()));
  must(MatSetNearNullSpace(A, space));
  for (Vec& vector : basis) must(VecDestroy(&vector));
}

/// The contenders take turns, and each figure is the median of three.
inline void measure_in_multigrid(const std::string& name) {
  using trilinos::Library;
  AmgProblem problem = amg_problem(name);
  const PetscSystem copy(problem.system, problem.block_size);
  give_near_null_vectors(copy.A, *problem.near_null);
  using Make = std::function<std::unique_ptr<Solver>()>;
  const auto muelu = [&](Library library, const char* type, const Teuchos::ParameterList& sweep) -> Make {
    return [=, &problem] { return std::make_unique<InMueLu>(problem, library, type, sweep); };
  };
  const auto gamg = [&](const std::string& options) -> Make {
    return [=, &copy] { return std::make_unique<InPetsc>(copy, "-pc_type gamg " + options); };
  };
  const auto quadratic = Teuchos::ParameterList().set("chebyshev: degree", 2);
  const std::string one_sweep = "-mg_levels_ksp_type richardson -mg_levels_ksp_max_it 1 -mg_levels_pc_type ";
  const std::pair<const char*, Make> contenders[] = {
      {"MueLu's default, symmetric Gauss-Seidel", muelu(Library::ifpack2, "", {})},
      {"MueLu's Chebyshev", muelu(Library::ifpack2, "CHEBYSHEV", quadratic)},
      {"Seidel in MueLu",
       muelu(Library::seidel, "RELAXATION",
             Teuchos::ParameterList().set("relaxation: type", "MT Symmetric Gauss-Seidel"))},
      {"GAMG's default, Chebyshev", gamg("")},
      {"GAMG with PCSOR", gamg(one_sweep + "sor")},
      {"Seidel in GAMG", gamg(one_sweep + "seidel")}};
  std::vector<std::vector<double>> setups(std::size(contenders)), solves = setups;
  for (int turn = 0; turn < 3; ++turn) {
    for (std::size_t k = 0; k < setups.size(); ++k) {
      const auto solver = contenders[k].second();
      int iterations = 0;
      setups[k].push_back(milliseconds_of_all([&] { solver->set_up(); }));
      problem.system.x.putScalar(0);
      solves[k].push_back(milliseconds_of_all([&] { iterations = solver->solve(); }));
      // PCSOR can fail on a coarse level's rows of zeros.
      const char* const smoother = contenders[k].first;
      if (std::string(smoother).find("Seidel") != std::string::npos)
        require_solved(problem.system, name, smoother);
      const char* const verdict = is_solved(problem.system) ? "" : ", not solved";
      if (turn < 2 || !is_first_rank()) continue;
      std::printf("| %s | %s | %.0f | %.0f | %d%s |\n", name.c_str(), smoother, median(setups[k]),
                  median(solves[k]), iterations, verdict);
    }
  }
}
