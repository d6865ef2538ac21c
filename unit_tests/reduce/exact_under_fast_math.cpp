// A test checks that this does not compile with -ffast-math.
#include <seidel/reduce/exact.hpp>

double total(const Kokkos::View<double*>& x) {
  return seidel::exact_sum(Kokkos::DefaultExecutionSpace(), x).value();
}
