// The same system and the same three jobs, in Trilinos and in PETSc.
#pragma once

#include <petscksp.h>
#include <seidel/interop/petsc.hpp>
#include "system.hpp"

/// It reads b and leaves its results in x, both of which the caller holds.
class Solver {
 public:
  virtual ~Solver() = default;
  virtual void set_up() = 0;
  /// From x. Returns the iterations.
  virtual int solve() = 0;
};

class Contender : public Solver {
 public:
  virtual void sweep_from_zero() = 0;
  virtual void sweep_from_x() = 0;
};

class InTrilinos final : public Contender {
 public:
  InTrilinos(MpiSystem& system, trilinos::Library library, const std::string& method)
      : system_(system), smoother_(trilinos::make_smoother(library, system.A, {{"method", method}})) {}

  void set_up() override {
    smoother_->initialize();
    smoother_->compute();
  }
  void sweep_from_zero() override { sweep(true); }
  void sweep_from_x() override { sweep(false); }
  int solve() override {
    smoother_->setZeroStartingSolution(true);
    return trilinos::solve("cg", *system_.A, system_.x, system_.b, *smoother_, cg_tolerance, cg_limit)
        .iterations;
  }

 private:
  void sweep(bool from_zero) {
    smoother_->setZeroStartingSolution(from_zero);
    smoother_->apply(system_.b, system_.x);
  }

  MpiSystem& system_;
  Teuchos::RCP<trilinos::Preconditioner> smoother_;
};

using seidel::detail::must;
using seidel::detail::Owned;

/// A copy of the matrix, and the caller's own vectors.
struct PetscSystem {
  Owned<Mat, MatDestroy> A;
  Owned<Vec, VecDestroy> x, b;

  explicit PetscSystem(MpiSystem& system, int block_size = 1) {
    const auto local = system.A->getLocalMatrixHost();
    const PetscInt rows = local.numRows();
    const std::vector<PetscInt> row_map(local.graph.row_map.data(),
                                        local.graph.row_map.data() + local.graph.row_map.size());
    std::vector<PetscInt> columns(local.nnz());
    for (std::size_t k = 0; k < columns.size(); ++k) {
      columns[k] = static_cast<PetscInt>(system.A->getColMap()->getGlobalElement(local.graph.entries(k)));
    }
    must(MatCreate(PETSC_COMM_WORLD, A.out()));
    must(MatSetSizes(A, rows, rows, PETSC_DETERMINE, PETSC_DETERMINE));
    must(MatSetBlockSize(A, block_size));
    must(MatSetType(A, MATAIJ));
    must(MatSeqAIJSetPreallocationCSR(A, row_map.data(), columns.data(), local.values.data()));
    must(MatMPIAIJSetPreallocationCSR(A, row_map.data(), columns.data(), local.values.data()));
    const auto wrap = [&](trilinos::Vectors& vector, Vec* wrapped) {
      must(VecCreateMPIWithArray(PETSC_COMM_WORLD, block_size, rows, PETSC_DETERMINE,
                                 vector.getLocalViewHost(Tpetra::Access::ReadWrite).data(), wrapped));
    };
    wrap(system.x, x.out());
    wrap(system.b, b.out());
  }
};

class InPetsc final : public Contender {
 public:
  InPetsc(const PetscSystem& system, const std::string& options) : system_(system) {
    must(PetscOptionsClear(nullptr));
    must(PetscOptionsInsertString(nullptr,
                                  ("-ksp_type cg -ksp_norm_type unpreconditioned " + options).c_str()));
    must(KSPCreate(PETSC_COMM_WORLD, ksp_.out()));
    must(KSPSetOperators(ksp_, system.A, system.A));
    must(KSPSetTolerances(ksp_, cg_tolerance, 0, PETSC_DEFAULT, cg_limit));
    must(KSPSetFromOptions(ksp_));
    must(KSPGetPC(ksp_, &pc_));
    must(VecDuplicate(system.x, work_.out()));
  }

  void set_up() override {
    must(KSPSetUp(ksp_));
    must(KSPSetUpOnBlocks(ksp_));
  }
  void sweep_from_zero() override { must(PCApply(pc_, system_.b, system_.x)); }
  void sweep_from_x() override {
    PetscInt taken = 0;
    PCRichardsonConvergedReason reason{};
    must(PCApplyRichardson(pc_, system_.b, system_.x, work_, 0, 0, 0, 1, PETSC_FALSE, &taken, &reason));
  }
  int solve() override {
    PetscInt iterations = 0;
    must(KSPSolve(ksp_, system_.b, system_.x));
    must(KSPGetIterationNumber(ksp_, &iterations));
    return iterations;
  }

 private:
  const PetscSystem& system_;
  Owned<KSP, KSPDestroy> ksp_;
  Owned<Vec, VecDestroy> work_;
  PC pc_ = nullptr;
};
