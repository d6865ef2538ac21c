// A program of its own. It finalizes Kokkos after main, when static objects may already be gone, and
// checks that no workspace is left by then.
#include <cstdint>
#include <cstdlib>
#include <seidel/reduce/vectors.hpp>
#include <string>

namespace {

int allocated = 0;
int freed = 0;

template <int& count>
void count_workspace(Kokkos::Profiling::SpaceHandle /*space*/, const char* label, const void* /*data*/,
                     std::uint64_t /*size*/) {
  if (std::string(label) == "seidel::workspace") ++count;
}

void finalize() {
  Kokkos::finalize();
  if (allocated == 0 || freed != allocated) std::_Exit(1);
}

}  // namespace

int main(int argc, char** argv) try {
  Kokkos::initialize(argc, argv);
  Kokkos::Tools::Experimental::set_allocate_data_callback(count_workspace<allocated>);
  Kokkos::Tools::Experimental::set_deallocate_data_callback(count_workspace<freed>);
  if (std::atexit(finalize) != 0) return 1;
  const Kokkos::View<double*> x("x", 100000);
  Kokkos::deep_copy(x, 2.0);
  return seidel::dot(Kokkos::DefaultExecutionSpace(), x, x) == 400000 ? 0 : 1;
} catch (...) {
  return 1;
}
