// Kokkos Kernels' Gauss-Seidel modes, behind an interface that keeps them in one object file.
#pragma once

#include <functional>
#include <string>
#include <vector>
#include "types.hpp"

/// One symmetric sweep from zero.
using Precondition = Operator;

struct Peer {
  std::string name;
  bool takes_long_rows;  // if not, a row of 100,000 entries costs it minutes
  std::function<Precondition(const Indices& row_map, const Indices& entries,
                             const Vector::const_type& values)>
      set_up;
};

/// Empty in a build without Kokkos Kernels.
std::vector<Peer> kokkos_kernels_peers();
