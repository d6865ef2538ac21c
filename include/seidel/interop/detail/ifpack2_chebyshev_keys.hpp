// Ifpack2::Chebyshev's parameter list, in Seidel's keys.
#pragma once

#include <cmath>
#include <seidel/interop/detail/ifpack2_keys.hpp>

namespace seidel::detail {

/// These only tune Ifpack2's own kernels and power iteration, or bound the spectrum where it is not damped.
inline void skip_chebyshev_hints(TeuchosList& list) {
  for (const char* name :
       {"assume matrix does not change", "compute spectral radius", "eigenvalue keep vectors",
        "eigenvalue normalization frequency", "eigenvalue relative tolerance", "min eigenvalue",
        "pre-allocate temp vector", "use native spmv"})
    list.skip(std::string("chebyshev: ") + name);
  for (const char* name : {"debug", "eigen-analysis: type", "timer for apply"}) list.skip(name);
}

inline void refuse_other_polynomials(const char* call, TeuchosList& list) {
  if (list.read<std::string>("chebyshev: algorithm", "first") != "first")
    fail(call, "'chebyshev: algorithm' must be 'first': Seidel has only the first kind");
  for (const char* name :
       {"compute max residual norm", "solve normal equations", "textbook algorithm", "use block mode"}) {
    if (list.read(std::string("chebyshev: ") + name, false))
      fail(call, "'chebyshev: ", name, "' is not supported; leave it false");
  }
}

/// Where Ifpack2 has several names for a value, the outermost wins, as there.
template <class Ordinal>
Ifpack2Keys<Ordinal> read_chebyshev_keys(const char* call, const Teuchos::ParameterList& given) {
  TeuchosList list(call, given);
  Ifpack2Keys<Ordinal> result{{{"method", "chebyshev"}}};
  const auto pass_on = [&](const char* key, double value) { result.keys[key] = exact_text(value); };
  const int degree =
      list.read("chebyshev: degree", list.read("relaxation: sweeps", list.read("smoother: sweeps", 1)));
  pass_on(degree == 0 ? "sweeps" : "degree", degree);
  pass_on("eigenvalue_ratio",
          list.read_real("chebyshev: ratio eigenvalue", list.read_real("smoother: Chebyshev alpha", 30)));
  pass_on("boost", list.read_real("chebyshev: boost factor", 1.1));
  const double largest = list.read_real("chebyshev: max eigenvalue", NAN);
  const int steps =
      list.read("chebyshev: eigenvalue max iterations", list.read("eigen-analysis: iterations", 10));
  is_finite(largest) ? pass_on("max_eigenvalue", largest) : pass_on("estimate_steps", steps);
  if (const double floor = list.read_real("chebyshev: min diagonal value", 0); floor != 0) {
    result.keys["zero_diagonal"] = "floor";
    pass_on("diagonal_floor", floor);
  }
  if (list.read("chebyshev: use rowsumabs diagonal scaling", false)) result.keys["diagonal"] = "l1";
  result.starts_from_zero = list.read("chebyshev: zero starting solution", true);
  refuse_other_polynomials(call, list);
  skip_chebyshev_hints(list);
  result.read_own_keys(call, list, "Ifpack2::Chebyshev");
  return result;
}

}  // namespace seidel::detail
