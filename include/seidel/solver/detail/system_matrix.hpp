// Whatever a solver takes as its matrix, in one form.
#pragma once

#include <functional>
#include <optional>
#include <seidel/sparse/detail/fingerprint.hpp>
#include <seidel/sparse/spmv.hpp>

namespace seidel::detail {

/// The stopping test and the diagnosis read single entries, so blocks and a prepared matrix are copied into
/// `entries` for the length of a solve. A callable has only their sizes.
template <class Csr>
struct SystemMatrix {
  using Vector = Array<typename Csr::scalar_type, typename Csr::memory_space>;

  Csr entries;
  std::function<void(const Vector& y, const Vector& x)> multiply;  // empty to multiply by `entries`
  bool has_entries = true;
  std::optional<Fingerprint> print;
};

template <class Matrix>
using MultiplierCall = decltype(std::declval<const Matrix&>().impl_multiplier());

template <class Space, class Csr>
SystemMatrix<Csr> checked_system_matrix(const char* call, const Space& space, const Csr& A) {
  check_pattern(call, space, A);
  const Fingerprint print = fingerprint(space, A);
  if (print.non_finite > 0) refuse_non_finite(call, space, A);
  return {A, {}, true, print};
}

/// It keeps references to the instance and the matrix. `x` gives a callable its types and its size.
template <class Space, class Matrix, class X>
auto system_matrix(const char* call, const Space& space, const Matrix& matrix, [[maybe_unused]] const X& x) {
  if constexpr (is_valid<MultiplierCall, Matrix>) {
    const auto& held = matrix.impl_multiplier().held();
    SystemMatrix<typename std::decay_t<decltype(held)>::Csr> A{
        matrix.impl_multiplier().plain_copy(call, space)};
    A.multiply = [&space, &matrix](const auto& y, const auto& z) { spmv(space, y, matrix, z); };
    if (!held.matrix().values.are_rounded) A.print = held.print();
    return A;
  } else if constexpr (is_block_matrix<Matrix>) {
    using Bsr = bsr_t<Matrix>;
    using Csr = decltype(block_pattern(std::declval<Bsr>()));
    return checked_system_matrix(call, space, point_matrix<Csr>(call, space, matrix));
  } else if constexpr (is_valid<csr_t, Matrix>) {
    return checked_system_matrix(call, space, accept_matrix<Space>(call, matrix));
  } else {
    using Csr = CsrMatrix<typename X::non_const_value_type, int, int, typename X::memory_space>;
    using Vector = typename SystemMatrix<Csr>::Vector;
    static_assert(
        std::is_invocable_v<const Matrix&, const Space&, const Vector&, const Vector&>,
        "seidel::cg and seidel::gmres take a matrix, or a callable (space, y, x) that sets y = A x.");
    const auto multiply = [&space, &matrix](const Vector& y, const Vector& z) { matrix(space, y, z); };
    return SystemMatrix<Csr>{{length(x), length(x)}, multiply, false};
  }
}

}  // namespace seidel::detail
