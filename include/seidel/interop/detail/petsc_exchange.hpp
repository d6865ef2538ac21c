// The exchange of a PETSc matrix's ghosts, between arrays that lie where its sweeps run.
#pragma once

#include <petscsf.h>
#include <seidel/interop/detail/petsc_rows.hpp>

namespace seidel::detail {

template <class Space, class Memory>
class PetscExchange {
 public:
  /// Collective. `where` is PETSc's name for Memory.
  PetscExchange(const Space& space, Mat A, const AijBlocks& blocks, PetscMemType where)
      : space_(space), rows_(blocks.rows), ghost_columns_(blocks.ghost_columns), where_(where) {
    const PetscRanks ranks(A);
    if (ranks.largest(static_cast<double>(ghosts())) == 0) return;
    PetscLayout columns = nullptr;
    must(MatGetLayouts(A, nullptr, &columns));
    must(PetscSFCreate(ranks.comm(), forest_.out()));
    must(PetscSFSetFromOptions(forest_));
    must(PetscSFSetGraphLayout(forest_, columns, static_cast<PetscInt>(ghosts()), nullptr, PETSC_COPY_VALUES,
                               ghost_columns_.data()));
    must(PetscSFSetUp(forest_));
  }

  bool fits(const AijBlocks& blocks) const {
    return blocks.rows == rows_ && blocks.ghost_columns == ghost_columns_;
  }

  /// Makes x what the exchanges send.
  void aim_at(const Columns<PetscValue>& x) {
    x_ = x;
    if (length(received_) < ghosts() * x.count)
      received_ = allocate<PetscValue, Memory>(space_, "seidel::petsc::ghosts", ghosts() * x.count);
  }

  Columns<PetscValue> aim_at_spare() {
    spare_ = allocate<PetscValue, Memory>(space_, "seidel::petsc::spare", rows_);
    aim_at(columns_of<PetscValue, Space>(spare_));
    return x_;
  }

  bool is_needed() const { return forest_ != nullptr; }

  /// On a GPU, PETSc's kernels follow Seidel's on one stream. Before 3.22 it lets MPI write the ghosts before
  /// it waits for that.
  void begin() {
    if (can_access<Space, Kokkos::HostSpace> || PETSC_VERSION_LT(3, 22, 0))
      fence(space_, "seidel::petsc::exchange");
    for (Index j = 0; j < x_.count; ++j)
      must(PetscSFBcastWithMemTypeBegin(forest_, MPIU_SCALAR, where_, sent(j), where_, received(j),
                                        MPI_REPLACE));
    has_begun_ = true;
  }

  Columns<const PetscValue> end() {
    for (Index j = 0; j < x_.count && has_begun_; ++j)
      must(PetscSFBcastEnd(forest_, MPIU_SCALAR, sent(j), received(j), MPI_REPLACE));
    has_begun_ = false;
    return {received_.data(), ghosts(), x_.count, 1, ghosts()};
  }

 private:
  Index ghosts() const { return static_cast<Index>(ghost_columns_.size()); }
  const PetscValue* sent(Index column) const { return x_.data + column * x_.column_stride; }
  PetscValue* received(Index column) const { return received_.data() + column * ghosts(); }

  Space space_;
  PetscInt rows_;
  std::vector<PetscInt> ghost_columns_;
  PetscMemType where_;
  Owned<PetscSF, PetscSFDestroy> forest_;  // null if no rank has ghosts
  Columns<PetscValue> x_;
  Array<PetscValue, Memory> received_, spare_;
  bool has_begun_ = false;
};

}  // namespace seidel::detail
