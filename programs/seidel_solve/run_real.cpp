#include "job.hpp"

Report run_real(const Arguments& arguments, Inputs inputs, Progress& progress) {
  return Job<double>(arguments, progress).run(std::move(inputs));
}
