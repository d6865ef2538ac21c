// The same iteration as separate calls, with a peer's sweeps and the baseline SpMV.
#pragma once

#include "../baseline_spmv.hpp"
#include "../kokkos_kernels_peers.hpp"
#include "../textbook_cg.hpp"
#include "levels.hpp"

class PeerCycle {
 public:
  /// Prepares the products, which are no part of the peer's setup.
  explicit PeerCycle(const std::vector<Level>& levels) {
    for (const Level& level : levels) {
      const auto n = level.A.num_rows;
      const bool is_last = &level == &levels.back();
      stages_.push_back({level,
                         baseline_spmv(level.A),
                         is_last ? Operator() : baseline_spmv(level.injected),
                         {},
                         Vector("b", n),
                         Vector("z", n),
                         Vector("t", n),
                         Vector("u", n)});
    }
  }

  void set_up(const Peer& peer) {
    for (Stage& stage : stages_)
      stage.sweep = peer.set_up(stage.level.A.row_map, stage.level.A.entries, stage.level.A.values);
  }

  const Operator& multiply() const { return stages_[0].multiply; }

  /// A sweep from z is z plus the sweep from zero on its residual.
  void operator()(const Vector& z, const Vector& r) {
    using seidel::detail::add_scaled;
    const Space space;
    stages_[0].z = z;
    stages_[0].b = r;
    for (std::size_t k = 0; k < stages_.size(); ++k) {
      const Stage& fine = stages_[k];
      fine.sweep(fine.z, fine.b);
      if (k + 1 == stages_.size()) break;
      const Stage& coarse = stages_[k + 1];
      fine.multiply_injected(coarse.t, fine.z);
      restrict_to(coarse.b.data(), fine.level.injection, fine.b.data());
      add_scaled(space, coarse.b, coarse.b, -1.0, coarse.t);
    }
    for (std::size_t k = stages_.size() - 1; k-- > 0;) {
      const Stage& fine = stages_[k];
      prolong_to(fine.t.data(), fine.level.injection, stages_[k + 1].z.data());
      add_scaled(space, fine.z, fine.z, 1.0, fine.t);
      fine.multiply(fine.t, fine.z);
      add_scaled(space, fine.t, fine.b, -1.0, fine.t);
      fine.sweep(fine.u, fine.t);
      add_scaled(space, fine.z, fine.z, 1.0, fine.u);
    }
  }

 private:
  struct Stage {
    Level level;
    Operator multiply, multiply_injected, sweep;
    Vector b, z, t, u;
  };

  std::vector<Stage> stages_;
};
