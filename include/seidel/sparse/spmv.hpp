#pragma once

#include <seidel/sparse/detail/plain_product.hpp>
#include <seidel/sparse/detail/transpose.hpp>

namespace seidel {

/// y = A x, for a CSR or BSR matrix, with the same bits for every run and thread count. Never reads y, and
/// does not wait. It checks sizes, but trusts the contents of A's row map and entries.
template <class Space, class Y, class Matrix, class X, class Plain = detail::plain_t<Matrix>>
void spmv(const Space& space, const Y& y, const Matrix& matrix, const X& x) {
  const Plain A = detail::accept_plain<Space>(detail::spmv_call, matrix);
  detail::multiply_plain<detail::rank_of<X>>(
      space, A,
      detail::accept_product<Space>(detail::rows_of(A), detail::cols_of(A), y, x,
                                    SpmvOptions<typename Plain::scalar_type>{}));
}

/// y = alpha * form(A) * x + beta * y. A transposed form builds the transpose in each call, and waits; a
/// PreparedMatrix keeps it.
template <class Space, class Y, class Matrix, class X, class Plain = detail::plain_t<Matrix>>
void spmv(const Space& space, const Y& y, const Matrix& matrix, const X& x,
          const std::common_type_t<SpmvOptions<typename Plain::scalar_type>>& options) {
  const char* const call = detail::spmv_call;
  Plain A = detail::accept_plain<Space>(call, matrix);
  const auto given = detail::accept_product<Space>(detail::rows_of(A), detail::cols_of(A), y, x, options);
  const bool transposes = detail::transposes(options.form);
  if (transposes) {
    detail::refuse_capture(call, space);
    A = detail::naming_memory_errors(call, [&] { return detail::transpose(call, space, A); });
  }
  detail::multiply_plain<detail::rank_of<X>>(space, A, given);
  if (transposes) detail::fence(space, call);
}

}  // namespace seidel
