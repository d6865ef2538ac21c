// One rank's part of an AIJ matrix, with its own columns first, and the scatter of the others.
#pragma once

#include <petscmat.h>
#include <seidel/interop/detail/petsc_calls.hpp>
#include <seidel/sparse/csr.hpp>
#include <seidel/support/detail/columns.hpp>
#include <vector>

namespace seidel::detail {

using PetscValue =
    std::conditional_t<std::is_floating_point_v<PetscScalar>, PetscScalar, Kokkos::complex<PetscReal>>;

/// The arrays of a sequential AIJ matrix, or of none.
class AijArrays {
 public:
  explicit AijArrays(Mat A) : A_(A) {
    if (A == nullptr) return;
    must(MatGetRowIJ(A, 0, PETSC_FALSE, PETSC_FALSE, &rows_, &row_map_, &columns_, &done_));
    must(MatSeqAIJGetArrayRead(A, &values_));
  }

  ~AijArrays() {
    if (A_ == nullptr) return;
    static_cast<void>(MatSeqAIJRestoreArrayRead(A_, &values_));
    static_cast<void>(MatRestoreRowIJ(A_, 0, PETSC_FALSE, PETSC_FALSE, &rows_, &row_map_, &columns_, &done_));
  }

  AijArrays(const AijArrays&) = delete;
  AijArrays& operator=(const AijArrays&) = delete;

  Index begin(Index row) const { return row_map_ == nullptr ? 0 : row_map_[row]; }

  /// Appends a row at k, which it advances.
  template <class Entries, class Values>
  void copy_row(Index row, PetscInt first_column, const Entries& entries, const Values& values,
                Index& k) const {
    for (Index from = begin(row); from < begin(row + 1); ++from, ++k) {
      entries(k) = first_column + columns_[from];
      values(k) = values_[from];
    }
  }

 private:
  Mat A_;
  PetscInt rows_ = 0;
  PetscBool done_ = PETSC_FALSE;
  const PetscInt *row_map_ = nullptr, *columns_ = nullptr;
  const PetscScalar* values_ = nullptr;
};

class PetscPart {
 public:
  using Memory = Kokkos::HostSpace;
  using Local = CsrMatrix<PetscValue, PetscInt, std::size_t, Memory>;

  /// Collective.
  PetscPart(const char* call, Mat A) {
    const PetscRanks ranks(A);
    Blocks blocks;
    agree(call, ranks, [&] {
      blocks = blocks_of(call, A);
      ghost_columns_.assign(blocks.ghost_columns, blocks.ghost_columns + blocks.ghosts);
      ghost_values_.resize(blocks.ghosts);
    });
    rows_ = blocks.rows;
    Index most_ghosts = -Index{blocks.ghosts};
    ranks.minimum(&most_ghosts, 1);
    if (most_ghosts == 0) return;
    Owned<IS, ISDestroy> sources;
    must(ISCreateGeneral(PETSC_COMM_SELF, blocks.ghosts, blocks.ghost_columns, PETSC_COPY_VALUES,
                         sources.out()));
    must(VecCreateMPIWithArray(ranks.comm(), 1, rows_, PETSC_DETERMINE, nullptr, x_.out()));
    must(VecCreateSeqWithArray(PETSC_COMM_SELF, 1, blocks.ghosts, as_petsc(ghost_values_.data()),
                               ghosts_.out()));
    must(VecScatterCreate(x_, sources, ghosts_, nullptr, scatter_.out()));
  }

  bool fits(const char* call, Mat A) const {
    const Blocks blocks = blocks_of(call, A);
    return blocks.rows == rows_ && std::equal(ghost_columns_.begin(), ghost_columns_.end(),
                                              blocks.ghost_columns, blocks.ghost_columns + blocks.ghosts);
  }

  /// A copy, with PETSc's two blocks side by side.
  template <class Space>
  static Local local_matrix(const char* call, const Space& space, Mat A) {
    const Blocks blocks = blocks_of(call, A);
    const AijArrays own(blocks.own), others(blocks.others);
    const auto begin = [&](Index row) { return own.begin(row) + others.begin(row); };
    const auto row_map =
        allocate<std::size_t, Memory>(space, "seidel::petsc::row_map", Index{blocks.rows} + 1);
    const auto entries = allocate<PetscInt, Memory>(space, "seidel::petsc::entries", begin(blocks.rows));
    const auto values = allocate<PetscValue, Memory>(space, "seidel::petsc::values", begin(blocks.rows));
    row_map(0) = 0;
    for (Index row = 0, k = 0; row < blocks.rows; ++row) {
      own.copy_row(row, 0, entries, values, k);
      others.copy_row(row, blocks.rows, entries, values, k);
      row_map(row + 1) = k;
    }
    return {blocks.rows, Index{blocks.rows} + blocks.ghosts, row_map, entries, values};
  }

  template <class Value>
  Columns<Value> column(Value* data) const {
    return {data, rows_, 1, 1, 0};
  }

  /// Makes x the array that the exchanges send. The caller's Vec is not used, since it may live on a device.
  void aim_at(const PetscScalar* x) { source_ = x; }

  bool is_needed() const { return scatter_ != nullptr; }

  void begin() {
    must(VecPlaceArray(x_, source_));
    must(VecScatterBegin(scatter_, x_, ghosts_, INSERT_VALUES, SCATTER_FORWARD));
    has_begun_ = true;
  }

  Columns<const PetscValue> end() {
    if (std::exchange(has_begun_, false)) {
      must(VecScatterEnd(scatter_, x_, ghosts_, INSERT_VALUES, SCATTER_FORWARD));
      must(VecResetArray(x_));
    }
    return {ghost_values_.data(), static_cast<Index>(ghost_values_.size()), 1, 1, 0};
  }

 private:
  struct Blocks {
    Mat own = nullptr, others = nullptr;
    PetscInt rows = 0, ghosts = 0;
    const PetscInt* ghost_columns = nullptr;
  };

  static PetscScalar* as_petsc(PetscValue* values) { return reinterpret_cast<PetscScalar*>(values); }

  static bool is_a(Mat A, MatType type) {
    PetscBool matches = PETSC_FALSE;
    must(PetscObjectBaseTypeCompare(reinterpret_cast<PetscObject>(A), type, &matches));
    return matches == PETSC_TRUE;
  }

  static Blocks blocks_of(const char* call, Mat A) {
    Blocks blocks{A};
    if (!is_a(A, MATSEQAIJ) && !is_a(A, MATMPIAIJ)) {
      MatType type = nullptr;
      must(MatGetType(A, &type));
      fail(call, "the matrix has the type ", type == nullptr ? "none" : type, "; convert it to MATAIJ");
    }
    PetscBool is_assembled = PETSC_FALSE;
    must(MatAssembled(A, &is_assembled));
    if (is_assembled == PETSC_FALSE) fail(call, "the matrix is not assembled; call MatAssemblyEnd first");
    PetscInt columns = 0;
    must(MatGetLocalSize(A, &blocks.rows, &columns));
    if (columns != blocks.rows) {
      fail(call, "the matrix has ", blocks.rows, " local rows, but ", columns, " local columns");
    }
    if (is_a(A, MATSEQAIJ)) return blocks;
    must(MatMPIAIJGetSeqAIJ(A, &blocks.own, &blocks.others, &blocks.ghost_columns));
    must(MatGetSize(blocks.others, nullptr, &blocks.ghosts));
    return blocks;
  }

  PetscInt rows_ = 0;
  std::vector<PetscInt> ghost_columns_;
  std::vector<PetscValue> ghost_values_;
  Owned<Vec, VecDestroy> x_, ghosts_;
  Owned<VecScatter, VecScatterDestroy> scatter_;  // null if no rank has ghosts
  const PetscScalar* source_ = nullptr;
  bool has_begun_ = false;
};

}  // namespace seidel::detail
