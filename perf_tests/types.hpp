#pragma once

#include <Kokkos_Core.hpp>
#include <functional>

using Space = Kokkos::DefaultExecutionSpace;
using Vector = Kokkos::View<double*, Space::memory_space>;
using Indices = Kokkos::View<const int*, Space::memory_space>;
using Operator = std::function<void(const Vector& output, const Vector& input)>;
