// One rank's part of a Tpetra::CrsMatrix, with its own columns first, and the import of the others.
#pragma once

#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_Import.hpp>
#include <Tpetra_MultiVector.hpp>
#include <optional>
#include <seidel/interop/detail/teuchos_ranks.hpp>
#include <seidel/sparse/csr.hpp>
#include <seidel/support/detail/columns.hpp>
#include <seidel/support/detail/loops.hpp>

namespace seidel::detail {

template <class Matrix>
using RowMatrixFor = Tpetra::RowMatrix<typename Matrix::scalar_type, typename Matrix::local_ordinal_type,
                                       typename Matrix::global_ordinal_type, typename Matrix::node_type>;

template <class Ordinal>
struct Renumber {
  const Ordinal *entries, *new_number;
  Ordinal* renumbered;
  KOKKOS_FUNCTION void operator()(Index k) const { renumbered[k] = new_number[entries[k]]; }
};

template <class Space, class Ordinal, class Memory>
Array<const Ordinal, Memory> renumber(const Space& space, const Array<const Ordinal, Memory>& entries,
                                      const Array<Ordinal, Memory>& new_number) {
  const auto renumbered = allocate<Ordinal, Memory>(space, "seidel::tpetra::entries", length(entries));
  for_each(space, "seidel::tpetra::renumber", length(entries),
           Renumber<Ordinal>{entries.data(), new_number.data(), renumbered.data()});
  return renumbered;
}

template <class Matrix>
class TpetraPart {
 public:
  using Scalar = typename Matrix::impl_scalar_type;
  using Ordinal = typename Matrix::local_ordinal_type;
  using Global = typename Matrix::global_ordinal_type;
  using Space = typename Matrix::device_type::execution_space;
  using Memory = typename Matrix::device_type::memory_space;
  using Offset = typename Matrix::local_matrix_device_type::non_const_size_type;
  using Map = typename Matrix::map_type;
  using Vectors =
      Tpetra::MultiVector<typename Matrix::scalar_type, Ordinal, Global, typename Matrix::node_type>;

  /// Collective.
  TpetraPart(const char* call, const Matrix& A) : rows_(A.getRowMap()), columns_(A.getColMap()) {
    const TeuchosRanks ranks{A.getComm()};
    std::vector<Global> ghosts;
    agree(call, ranks, [&] {
      require_filled(call, A);
      ghosts = number_columns();
    });
    if (!rows_->isSameAs(*A.getDomainMap()) || !rows_->isSameAs(*A.getRangeMap())) {
      fail(call, "the matrix's row, domain and range maps must be the same");
    }
    num_ghosts_ = static_cast<Index>(ghosts.size());
    const auto ghost_map =
        Teuchos::rcp(new Map(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(),
                             Teuchos::ArrayView<const Global>(ghosts), rows_->getIndexBase(), ranks.comm));
    if (ghost_map->getGlobalNumElements() > 0) import_.emplace(rows_, ghost_map);
  }

  CsrMatrix<Scalar, Ordinal, Offset, Memory> local_matrix(const char* call, const Matrix& A) const {
    require_filled(call, A);
    if (A.getColMap().get() != columns_.get())
      fail(call, "the column map has changed; call initialize() again");
    const auto local = A.getLocalMatrixDevice();
    CsrMatrix<Scalar, Ordinal, Offset, Memory> part{local.numRows(), local.numRows() + num_ghosts_,
                                                    local.graph.row_map, local.graph.entries, local.values};
    if (length(new_number_) > 0) part.entries = renumber(Space(), part.entries, new_number_);
    return part;
  }

  /// These hold no View, since Tpetra refuses the host access to a vector while one of the device's is alive.
  static Columns<const Scalar> to_read(const Vectors& x) {
    return columns_of<const Scalar, Space>(x.getLocalViewDevice(Tpetra::Access::ReadOnly));
  }
  static Columns<Scalar> to_write(Vectors& x) {
    return columns_of<Scalar, Space>(x.getLocalViewDevice(Tpetra::Access::ReadWrite));
  }

  /// Makes x the vector that the exchanges send.
  void aim_at(Vectors& x) {
    x_ = &x;
    if (!import_ || (ghosts_ && ghosts_->getNumVectors() == x.getNumVectors())) return;
    ghosts_.emplace(import_->getTargetMap(), x.getNumVectors());
  }

  bool is_needed() const { return import_.has_value(); }

  void begin() {
    ghosts_->beginImport(*x_, *import_, Tpetra::INSERT);
    has_begun_ = true;
  }

  Columns<const Scalar> end() {
    if (std::exchange(has_begun_, false)) {
      ghosts_->endImport(*x_, *import_, Tpetra::INSERT);
      to_write(*x_);  // the import may have brought the host's copy up to date
    }
    return ghosts_ ? to_read(*ghosts_) : Columns<const Scalar>{};
  }

 private:
  static void require_filled(const char* call, const Matrix& A) {
    if (!A.isFillComplete()) fail(call, "the matrix is still being filled; call its fillComplete() first");
  }

  /// Returns the ghosts' global indices.
  std::vector<Global> number_columns() {
    const auto globals = columns_->getMyGlobalIndices();
    const auto rows = length(rows_->getMyGlobalIndices());
    std::vector<Global> ghosts;
    std::vector<Ordinal> new_number(length(globals));
    bool is_in_order = true;
    for (Index j = 0; j < length(globals); ++j) {
      new_number[j] = rows_->getLocalElement(globals(j));
      if (new_number[j] == Teuchos::OrdinalTraits<Ordinal>::invalid()) {
        new_number[j] = static_cast<Ordinal>(rows + static_cast<Index>(ghosts.size()));
        ghosts.push_back(globals(j));
      }
      is_in_order = is_in_order && new_number[j] == j;
    }
    if (!is_in_order) new_number_ = to_device<Memory>(Space(), "seidel::tpetra::new_number", new_number);
    return ghosts;
  }

  Teuchos::RCP<const Map> rows_, columns_;
  Array<Ordinal, Memory> new_number_;  // empty if no column's differs
  Index num_ghosts_ = 0;
  std::optional<typename Matrix::import_type> import_;  // empty if no rank has ghosts
  std::optional<Vectors> ghosts_;
  Vectors* x_ = nullptr;
  bool has_begun_ = false;
};

}  // namespace seidel::detail
