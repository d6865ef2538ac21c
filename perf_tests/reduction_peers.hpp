// Other libraries' reductions. Each returns its result to the host, by the quickest way that it has.
#pragma once

#include <functional>
#include <string>
#include <vector>
#include "types.hpp"

struct ReductionPeer {
  std::string name;
  std::function<double()> run;
};

std::vector<ReductionPeer> dot_peers(const Vector& x, const Vector& y);
std::vector<ReductionPeer> norm2_peers(const Vector& x);

/// CUB's on CUDA, and a plain loop elsewhere. `run` leaves the sums on the device, and returns 0.
ReductionPeer segmented_sum_peer(const Vector& sums, const Indices& offsets,
                                 const Vector::const_type& values);
