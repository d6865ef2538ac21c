#include "job.hpp"

Report run_complex(const Arguments& arguments, Inputs inputs, Progress& progress) {
  return Job<Kokkos::complex<double>>(arguments, progress).run(std::move(inputs));
}
