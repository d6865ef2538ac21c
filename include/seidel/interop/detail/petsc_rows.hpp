// One rank's rows of a PETSc matrix, with its own columns first.
#pragma once

#include <seidel/interop/detail/petsc_device.hpp>
#include <seidel/sparse/csr.hpp>
#include <seidel/support/detail/loops.hpp>

namespace seidel::detail {

/// The two blocks of an AIJ matrix: that of the rank's own columns, and that of its ghosts, if it has one.
class AijBlocks {
 public:
  Mat own = nullptr, others = nullptr;
  PetscInt rows = 0, block_size = 1;
  std::vector<PetscInt> ghost_columns;
  PetscMemType where = PETSC_MEMTYPE_HOST;

  /// Collective. A BAIJ or SBAIJ matrix is copied.
  AijBlocks(const char* call, Mat A) {
    agree(call, PetscRanks(A), [&] { check(call, A); });
    must(MatGetBlockSize(A, &block_size));
    if (!is_one_of(A, {MATSEQAIJ, MATMPIAIJ})) {
      must(MatConvert(A, MATAIJ, MAT_INITIAL_MATRIX, converted_.out()));
      A = converted_;
    }
    own = A;
    if (is_one_of(A, {MATMPIAIJ})) {
      const PetscInt* columns = nullptr;
      PetscInt ghosts = 0;
      must(MatMPIAIJGetSeqAIJ(A, &own, &others, &columns));
      must(MatGetSize(others, nullptr, &ghosts));
      ghost_columns.assign(columns, columns + ghosts);
    }
    must(MatSeqAIJGetCSRAndMemType(own, nullptr, nullptr, nullptr, &where));
  }

 private:
  static bool is_one_of(Mat A, std::initializer_list<MatType> types) {
    return std::any_of(types.begin(), types.end(), [&](MatType type) {
      PetscBool matches = PETSC_FALSE;
      must(PetscObjectBaseTypeCompare(reinterpret_cast<PetscObject>(A), type, &matches));
      return matches == PETSC_TRUE;
    });
  }

  void check(const char* call, Mat A) {
    if (!is_one_of(A, {MATSEQAIJ, MATMPIAIJ, MATSEQBAIJ, MATMPIBAIJ, MATSEQSBAIJ, MATMPISBAIJ})) {
      MatType type = nullptr;
      must(MatGetType(A, &type));
      fail(call, "the matrix has the type ", type == nullptr ? "none" : type, "; convert it to MATAIJ");
    }
    PetscBool is_assembled = PETSC_FALSE;
    must(MatAssembled(A, &is_assembled));
    if (is_assembled == PETSC_FALSE) fail(call, "the matrix is not assembled; call MatAssemblyEnd first");
    PetscInt columns = 0;
    must(MatGetLocalSize(A, &rows, &columns));
    if (columns != rows) fail(call, "the matrix has ", rows, " local rows, but ", columns, " local columns");
  }

  Owned<Mat, MatDestroy> converted_;
};

/// The arrays of a sequential AIJ matrix, which stay valid until it changes. On a GPU, the row map still
/// comes from the host, since aijcusparse may leave a block's empty rows out of its own.
template <class Memory, class Space>
CsrMatrix<PetscValue, PetscInt, PetscInt, Memory> aij_arrays(const Space& space, Mat A) {
  static const std::string label = "seidel::petsc::pattern";
  PetscInt rows = 0;
  PetscBool is_done = PETSC_FALSE;
  const PetscInt *row_map = nullptr, *columns = nullptr;
  const PetscScalar* values = nullptr;
  must(MatGetRowIJ(A, 0, PETSC_FALSE, PETSC_FALSE, &rows, &row_map, &columns, &is_done));
  const Finally restore(
      [&] { return MatRestoreRowIJ(A, 0, PETSC_FALSE, PETSC_FALSE, &rows, &row_map, &columns, &is_done); });
  const auto from_host = [&](const PetscInt* indices, Index size) {
    return to_device<Memory>(space, label, HostArray<PetscInt>(const_cast<PetscInt*>(indices), size));
  };
  const Index size = row_map[rows];
  CsrMatrix<PetscValue, PetscInt, PetscInt, Memory> arrays{rows, 0, from_host(row_map, Index{rows} + 1)};
  const auto take = [&](const PetscScalar* data) {
    arrays.values = Array<const PetscValue, Memory>(reinterpret_cast<const PetscValue*>(data), size);
  };
  if constexpr (std::is_same_v<Memory, Kokkos::HostSpace>) {
    arrays.entries = from_host(columns, size);
    must(MatSeqAIJGetArrayRead(A, &values));
    take(values);
    must(MatSeqAIJRestoreArrayRead(A, &values));
  } else {
    // Some versions of aijcusparse keep 32-bit columns whatever PetscInt is.
    const PetscInt* on_device = nullptr;
    PetscScalar* data = nullptr;
    must(MatSeqAIJGetCSRAndMemType(A, nullptr, sizeof(PetscInt) == 4 ? &on_device : nullptr, &data, nullptr));
    arrays.entries =
        on_device != nullptr ? Array<const PetscInt, Memory>(on_device, size) : from_host(columns, size);
    take(data);
  }
  return arrays;
}

/// Without `entries`, there is no other block, and it only widens the row map.
template <class Block>
struct JoinBlocks {
  Block own, others;
  std::size_t* row_map;
  PetscInt* entries;
  PetscValue* values;

  KOKKOS_FUNCTION void operator()(Index row) const {
    std::size_t k = row_map[row] =
        static_cast<std::size_t>(own.row_map(row)) + (entries != nullptr ? others.row_map(row) : 0);
    if (entries == nullptr || row == own.num_rows) return;
    append(own, row, 0, k);
    append(others, row, static_cast<PetscInt>(own.num_rows), k);
  }

  KOKKOS_FUNCTION void append(const Block& block, Index row, PetscInt first_column, std::size_t& k) const {
    for (PetscInt from = block.row_map(row); from < block.row_map(row + 1); ++from, ++k) {
      entries[k] = first_column + block.entries(from);
      values[k] = block.values(from);
    }
  }
};

/// It reads PETSc's own arrays if the rank has no ghosts, and else a copy with the two blocks side by side.
template <class Memory, class Space>
CsrMatrix<PetscValue, PetscInt, std::size_t, Memory> local_rows(const Space& space, const AijBlocks& blocks) {
  static const std::string label = "seidel::petsc::rows";
  const auto ghosts = static_cast<Index>(blocks.ghost_columns.size());
  const auto own = aij_arrays<Memory>(space, blocks.own);
  const auto others = ghosts > 0 ? aij_arrays<Memory>(space, blocks.others) : decltype(own){};
  const bool joins = length(others.entries) > 0;
  const Index size = joins ? length(own.entries) + length(others.entries) : 0;
  const auto row_map = allocate<std::size_t, Memory>(space, label, own.num_rows + 1);
  const auto entries = allocate<PetscInt, Memory>(space, label, size);
  const auto values = allocate<PetscValue, Memory>(space, label, size);
  for_each(space, label, own.num_rows + 1,
           JoinBlocks<std::decay_t<decltype(own)>>{own, others, row_map.data(),
                                                   joins ? entries.data() : nullptr, values.data()});
  fence(space, label.c_str());
  if (joins) return {own.num_rows, own.num_rows + ghosts, row_map, entries, values};
  return {own.num_rows, own.num_rows + ghosts, row_map, own.entries, own.values};
}

}  // namespace seidel::detail
