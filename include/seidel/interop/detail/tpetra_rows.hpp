// One rank's rows of any Tpetra::RowMatrix, as single entries with the column map's numbers.
#pragma once

#include <Tpetra_BlockCrsMatrix.hpp>
#include <Tpetra_BlockMultiVector.hpp>
#include <Tpetra_CrsMatrix.hpp>
#include <seidel/sparse/detail/point_matrix.hpp>

namespace seidel::detail {

template <template <class, class, class, class> class Class, class Matrix>
using WithTypesOf = Class<typename Matrix::scalar_type, typename Matrix::local_ordinal_type,
                          typename Matrix::global_ordinal_type, typename Matrix::node_type>;

template <class RowMatrix>
struct TpetraRows {
  using Crs = WithTypesOf<Tpetra::CrsMatrix, RowMatrix>;
  using Blocks = WithTypesOf<Tpetra::BlockCrsMatrix, RowMatrix>;
  using Map = typename Crs::map_type;
  using Scalar = typename Crs::impl_scalar_type;
  using Ordinal = typename Crs::local_ordinal_type;
  using Offset = typename Crs::local_matrix_device_type::non_const_size_type;
  using Space = typename Crs::device_type::execution_space;
  using Memory = typename Crs::device_type::memory_space;
  using Csr = CsrMatrix<Scalar, Ordinal, Offset, Memory>;

  static Index block_size(const RowMatrix* A) {
    const auto* blocks = dynamic_cast<const Blocks*>(A);
    return blocks == nullptr ? 1 : blocks->getBlockSize();
  }

  /// A BlockCrsMatrix's row and column maps count blocks. Collective.
  static Teuchos::RCP<const Map> of_points(const RowMatrix& A, const Teuchos::RCP<const Map>& map) {
    const auto size = static_cast<Ordinal>(block_size(&A));
    if (size == 1) return map;
    return Teuchos::rcp(new Map(WithTypesOf<Tpetra::BlockMultiVector, RowMatrix>::makePointMap(*map, size)));
  }

  /// Only those of a CrsMatrix are not copied.
  static Csr of(const char* call, const RowMatrix& A) {
    const Index rows = length(A.getRowMap()->getMyGlobalIndices()),
                columns = length(A.getColMap()->getMyGlobalIndices());
    if (const auto* crs = dynamic_cast<const Crs*>(&A)) {
      const auto local = crs->getLocalMatrixDevice();
      return {rows, columns, local.graph.row_map, local.graph.entries, local.values};
    }
    if (const auto* blocks = dynamic_cast<const Blocks*>(&A)) {
      static_assert(std::is_same_v<typename Blocks::little_block_type::array_layout, Kokkos::LayoutRight>,
                    "seidel::tpetra needs a Tpetra whose blocks lie row by row, as they do by default.");
      const auto graph = blocks->getCrsGraph().getLocalGraphDevice();
      return point_matrix<Csr>(
          call, Space(),
          BsrMatrix<Scalar, Ordinal, Offset, Memory>{rows, columns, blocks->getBlockSize(), graph.row_map,
                                                     graph.entries, blocks->getValuesDevice()});
    }
    return copied(A, rows, columns);
  }

 private:
  static Csr copied(const RowMatrix& A, Index rows, Index columns) {
    static const std::string label = "seidel::tpetra::rows";
    typename RowMatrix::nonconst_local_inds_host_view_type own_entries;
    typename RowMatrix::nonconst_values_host_view_type own_values;
    std::vector<Offset> row_map{0};
    std::vector<Ordinal> entries;
    std::vector<Scalar> values;
    for (Ordinal row = 0; row < rows; ++row) {
      std::size_t count = A.getNumEntriesInLocalRow(row);
      if (count > own_entries.size()) {
        Kokkos::realloc(own_entries, 2 * count);
        Kokkos::realloc(own_values, 2 * count);
      }
      A.getLocalRowCopy(row, own_entries, own_values, count);
      entries.insert(entries.end(), own_entries.data(), own_entries.data() + count);
      values.insert(values.end(), own_values.data(), own_values.data() + count);
      row_map.push_back(entries.size());
    }
    return {rows, columns, to_device<Memory>(Space(), label, row_map),
            to_device<Memory>(Space(), label, entries), to_device<Memory>(Space(), label, values)};
  }
};

}  // namespace seidel::detail
