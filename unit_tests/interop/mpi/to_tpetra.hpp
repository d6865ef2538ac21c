#pragma once

#include <Tpetra_Core.hpp>
#include <seidel/interop/tpetra.hpp>
#include "partition.hpp"

namespace test {

using TpetraMatrix = Tpetra::CrsMatrix<double>;
using TpetraMap = TpetraMatrix::map_type;
using TpetraVectors = Tpetra::MultiVector<double>;
using Global = TpetraMatrix::global_ordinal_type;

inline Teuchos::RCP<const TpetraMap> to_map(const std::vector<int>& own) {
  const std::vector<Global> globals(own.begin(), own.end());
  return Teuchos::rcp(new TpetraMap(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(),
                                    Teuchos::ArrayView<const Global>(globals), 0, Tpetra::getDefaultComm()));
}

/// With `columns` as the column map, or else with the one that Tpetra makes.
inline Teuchos::RCP<TpetraMatrix> to_tpetra(const Matrix& A, const Partition& partition,
                                            const std::vector<int>* columns = nullptr) {
  const auto rows = to_map(partition.own());
  const auto most = static_cast<std::size_t>(A.num_cols);
  auto matrix = Teuchos::rcp(columns != nullptr ? new TpetraMatrix(rows, to_map(*columns), most)
                                                : new TpetraMatrix(rows, most));
  for (const int row : partition.own()) {
    for (const auto& [column, value] : A.rows[row]) {
      matrix->insertGlobalValues(row, Teuchos::tuple<Global>(column), Teuchos::tuple(value.real()));
    }
  }
  matrix->fillComplete();
  return matrix;
}

inline TpetraVectors to_tpetra(const std::vector<Numbers>& columns, const Partition& partition) {
  TpetraVectors vectors(to_map(partition.own()), columns.size());
  const auto view = vectors.getLocalViewDevice(Tpetra::Access::OverwriteAll);
  for (int j = 0; j < view.extent_int(1); ++j) set_column(view, j, partition.own_part(columns[j]));
  return vectors;
}

inline Numbers own_column(const TpetraVectors& vectors, int j = 0) {
  return get_column(vectors.getVector(j)->getLocalViewDevice(Tpetra::Access::ReadOnly), 0);
}

/// This rank's part of x, after at most that many steps of the textbook's CG.
inline Numbers solved_by_cg(const TpetraMatrix& A, const TpetraVectors& b, const Tpetra::Operator<double>& M,
                            int steps) {
  Tpetra::Vector<double> r(*b.getVector(0), Teuchos::Copy), x(b.getMap()), z(b.getMap()), p(b.getMap());
  for (double last = 0, target = 1e-11 * r.norm2(); steps > 0 && r.norm2() > target; --steps) {
    M.apply(r, z);
    const double rho = r.dot(z);
    p.update(1, z, last == 0 ? 0 : rho / last);
    last = rho;
    A.apply(p, z);
    const double alpha = rho / p.dot(z);
    x.update(alpha, p, 1);
    r.update(-alpha, z, 1);
  }
  return own_column(x);
}

}  // namespace test
