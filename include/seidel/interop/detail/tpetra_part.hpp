// One rank's part of a Tpetra matrix, with its own columns first, and the import of the others.
#pragma once

#include <Tpetra_Import.hpp>
#include <Tpetra_MultiVector.hpp>
#include <optional>
#include <seidel/interop/detail/teuchos_ranks.hpp>
#include <seidel/interop/detail/tpetra_rows.hpp>
#include <seidel/support/detail/columns.hpp>
#include <seidel/support/detail/loops.hpp>

namespace seidel::detail {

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

/// `Matrix` is a Tpetra::RowMatrix.
template <class Matrix>
class TpetraPart {
 public:
  using Rows = TpetraRows<Matrix>;
  using Scalar = typename Rows::Scalar;
  using Ordinal = typename Rows::Ordinal;
  using Global = typename Matrix::global_ordinal_type;
  using Space = typename Rows::Space;
  using Memory = typename Rows::Memory;
  using Map = typename Rows::Map;
  using Vectors = WithTypesOf<Tpetra::MultiVector, Matrix>;

  /// Collective.
  TpetraPart(const char* call, const Matrix& A) : columns_(A.getColMap()) {
    const TeuchosRanks ranks{A.getComm()};
    agree(call, ranks, [&] { require_filled(call, A); });
    rows_ = Rows::of_points(A, A.getRowMap());
    const auto points = Rows::of_points(A, columns_);
    std::vector<Global> ghosts;
    agree(call, ranks, [&] { ghosts = number_columns(*points); });
    if (!rows_->isSameAs(*A.getDomainMap()) || !rows_->isSameAs(*A.getRangeMap())) {
      fail(call, "the matrix's row, domain and range maps must be the same");
    }
    num_ghosts_ = static_cast<Index>(ghosts.size());
    const auto ghost_map =
        Teuchos::rcp(new Map(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(),
                             Teuchos::ArrayView<const Global>(ghosts), rows_->getIndexBase(), ranks.comm));
    if (ghost_map->getGlobalNumElements() > 0) import_.emplace(rows_, ghost_map);
  }

  typename Rows::Csr local_matrix(const char* call, const Matrix& A) const {
    require_filled(call, A);
    if (A.getColMap().get() != columns_.get())
      fail(call, "the column map has changed; call initialize() again");
    auto part = Rows::of(call, A);
    part.num_cols = part.num_rows + num_ghosts_;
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

  Columns<Scalar> aim_at_spare() {
    aim_at(spare_.emplace(rows_, 1));
    return to_write(*spare_);
  }

  bool is_needed() const { return import_.has_value(); }

  /// A kernel may still be writing x or reading the ghosts, and a GPU-aware MPI would not wait for it.
  void begin() {
    fence(Space(), "seidel::tpetra::exchange");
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
  std::vector<Global> number_columns(const Map& columns) {
    const auto globals = columns.getMyGlobalIndices();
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
  std::optional<typename Rows::Crs::import_type> import_;  // empty if no rank has ghosts
  std::optional<Vectors> ghosts_, spare_;
  Vectors* x_ = nullptr;
  bool has_begun_ = false;
};

}  // namespace seidel::detail
