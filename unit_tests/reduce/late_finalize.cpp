// A program of its own: it finalizes Kokkos after main, when static objects may already be gone.
#include <cstdlib>
#include <seidel/reduce/dot.hpp>

int main(int argc, char** argv) try {
  Kokkos::initialize(argc, argv);
  if (std::atexit([] { Kokkos::finalize(); }) != 0) return 1;
  const Kokkos::View<double*> x("x", 100000);
  Kokkos::deep_copy(x, 2.0);
  return seidel::dot(Kokkos::DefaultExecutionSpace(), x, x) == 400000 ? 0 : 1;
} catch (...) {
  return 1;
}
