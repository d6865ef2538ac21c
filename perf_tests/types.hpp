#pragma once

#include <Kokkos_Core.hpp>

using Space = Kokkos::DefaultExecutionSpace;
using Vector = Kokkos::View<double*, Space::memory_space>;
using Indices = Kokkos::View<const int*, Space::memory_space>;
