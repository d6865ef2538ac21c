// The types for which Seidel::compiled holds the kernels. Each part of that library defines a macro, under
// which the headers declare its functions as `extern template`. The files in compiled/ then name the same
// macros with an empty `linkage`.
#pragma once

#include <seidel/prepared/detail/stored_matrix.hpp>

namespace seidel::detail::compiled {

using Space = Kokkos::DefaultExecutionSpace;
using Device = Kokkos::Device<Space, Space::memory_space>;
using Real = StoredMatrix<double, int, int, Device>;
using Complex = StoredMatrix<Kokkos::complex<double>, int, int, Device>;
using Hybrid = StoredMatrix<double, int, std::size_t, Device>;  // Tpetra's and PETSc's

template <template <class...> class Class, class Stored>
using Like =
    Class<typename Stored::scalar_type, typename Stored::ordinal_type, typename Stored::offset_type, Device>;

}  // namespace seidel::detail::compiled

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SEIDEL_CLASS(linkage, Stored, Class) linkage template Class<compiled::Stored>

#ifdef SEIDEL_COMPILED_SMOOTHERS
#define SEIDEL_FOR_SMOOTHERS(declare, what) \
  declare(extern, Real, what);              \
  declare(extern, Complex, what)
#else
#define SEIDEL_FOR_SMOOTHERS(declare, what) static_assert(true)
#endif

#ifdef SEIDEL_COMPILED_ADAPTERS
#define SEIDEL_FOR_ADAPTERS(declare, what) declare(extern, Hybrid, what)
#else
#define SEIDEL_FOR_ADAPTERS(declare, what) static_assert(true)
#endif
// NOLINTEND(bugprone-macro-parentheses)
