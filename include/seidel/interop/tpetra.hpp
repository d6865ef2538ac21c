// Seidel's smoothers as Ifpack2 preconditioners. docs/interop.md describes them.
#pragma once

#include <seidel/interop/detail/ifpack2_chebyshev_keys.hpp>
#include <seidel/interop/detail/ifpack2_relaxation_keys.hpp>
#include <seidel/interop/tpetra_smoother_base.hpp>

namespace seidel::tpetra {

/// Stands in for Ifpack2::Relaxation, and takes its parameter list. The matrix may be null until setMatrix.
template <class Matrix>
class Relaxation : public SmootherBase<Matrix> {
 public:
  explicit Relaxation(const Teuchos::RCP<const typename SmootherBase<Matrix>::row_matrix_type>& matrix)
      : SmootherBase<Matrix>("seidel::tpetra::Relaxation", matrix,
                             detail::read_relaxation_keys<typename Matrix::local_ordinal_type>) {}
};

/// The same for Ifpack2::Chebyshev.
template <class Matrix>
class Chebyshev : public SmootherBase<Matrix> {
 public:
  explicit Chebyshev(const Teuchos::RCP<const typename SmootherBase<Matrix>::row_matrix_type>& matrix)
      : SmootherBase<Matrix>("seidel::tpetra::Chebyshev", matrix,
                             detail::read_chebyshev_keys<typename Matrix::local_ordinal_type>) {}
};

}  // namespace seidel::tpetra
