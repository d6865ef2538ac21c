#pragma once

#include "arguments.hpp"
#include "inputs.hpp"
#include "progress.hpp"
#include "report.hpp"

// In files of their own, so that they compile side by side.
Report run_real(const Arguments& arguments, Inputs inputs, Progress& progress);
Report run_complex(const Arguments& arguments, Inputs inputs, Progress& progress);
