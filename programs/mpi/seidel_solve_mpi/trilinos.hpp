// What seidel_solve_mpi asks of Trilinos. All of it is collective.
#pragma once

#include <Ifpack2_Preconditioner.hpp>
#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_MultiVector.hpp>
#include <map>
#include <seidel/sparse/csr.hpp>
#include <string>

namespace trilinos {

using Matrix = Tpetra::CrsMatrix<double>;
using Map = Matrix::map_type;
using Vectors = Tpetra::MultiVector<double>;
using Preconditioner = Ifpack2::Preconditioner<double>;
using Space = Matrix::execution_space;
using Whole = seidel::CsrMatrix<double, int, int, Matrix::device_type::memory_space>;
using WholeVector = Kokkos::View<double*, Whole::memory_space>;
using Keys = std::map<std::string, std::string>;

/// Deals rank 0's square matrix out in equal runs of whole blocks of rows. The other ranks pass an empty one.
Teuchos::RCP<const Matrix> distribute(const Whole& A, int block_size = 1);
Vectors distribute(const WholeVector& x, const Teuchos::RCP<const Map>& rows);

/// Empty but on rank 0.
WholeVector collect(const Vectors& x);

enum class Library { seidel, ifpack2 };

/// The same smoother from either library, not yet computed. The keys are AnySmoother's.
Teuchos::RCP<Preconditioner> make_smoother(Library library, const Teuchos::RCP<const Matrix>& A,
                                           const Keys& keys);

/// A power of two near the largest entry.
double unit_of(const Vectors& x);

double relative_residual(const Matrix& A, const Vectors& x, const Vectors& b);

struct Solved {
  int iterations = 0;
  double relative_residual = 0;  // the true one
  bool broke_down = false;
};

/// With Belos' "cg" or "gmres", from x.
Solved solve(const std::string& solver, const Matrix& A, Vectors& x, const Vectors& b,
             const Tpetra::Operator<double>& M, double tolerance, int max_iterations);

}  // namespace trilinos
