// The one kernel that runs every fused instruction. After the loop, the last team to finish completes the
// sums and works out the scalars.
#pragma once

#include <seidel/program/detail/strip.hpp>
#include <seidel/reduce/crew.hpp>

namespace seidel::detail {

template <class Space, class Scalar>
struct FusedKernel {
  using Shape = FusedShape<Space, Scalar>;
  using Squares = typename Strip<Space, Scalar>::Squares;
  using Partial = typename Squares::value_type;

  /// A scalar operation with the operands that it takes from memory. The first becomes its result.
  struct Staged {
    Scalar args[3];
    Scalar* result;
    Op op;
    std::uint8_t forwarded[3];
  };
  static constexpr int stage_size = 32;
  static constexpr std::size_t scratch_size = fold_bytes<Space, Partial> + stage_size * sizeof(Staged);

  const KernelOp<Scalar>*loop, *sums, *scalars, *end;  // the Sections
  Index length, blocks;
  Partial* partials;  // by sum, then by block
  int* arrivals;

  /// A GPU team keeps the registers in its scratch.
  static std::size_t register_bytes(int registers) {
    return is_host_space<Space> ? 0 : registers * Shape::tile * sizeof(Scalar);
  }

  template <class Crew>
  KOKKOS_FUNCTION void operator()(const Crew& crew, Index block) const {
    Partial partial[max_sums] = {};
    for (int lane = crew.rank(); lane < Shape::lanes; lane += crew.size()) {
      if constexpr (Crew::is_team && !is_host_space<Space>) {
        run_lane(block, lane, static_cast<Scalar*>(crew.scratch) + lane, Shape::lanes, partial);
      } else {
        alignas(64) char registers[max_registers * Shape::depth * sizeof(Scalar)];
        run_lane(block, lane, reinterpret_cast<Scalar*>(registers), 1, partial);
      }
    }
    if (sums != end) finish(crew, block, partial);
  }

  KOKKOS_FORCEINLINE_FUNCTION void run_lane(Index block, int lane, Scalar* registers, int register_step,
                                            Partial* partial) const {
    const Index tiles = divide_up(length, Shape::tile);
    const Index last = is_host_space<Space> ? tiles * (block + 1) / blocks : tiles;
    for (Index tile = is_host_space<Space> ? tiles * block / blocks : block; tile < last;
         tile += is_host_space<Space> ? 1 : blocks) {
      const Index first = tile * Shape::tile + lane;
      if (first >= length) return;
      const auto count =
          static_cast<int>(smaller(Index{Shape::depth}, divide_up(length - first, Shape::lanes)));
      Strip<Space, Scalar> strip{first, count, registers, register_step, {}};
      for (const KernelOp<Scalar>* code = loop; code != sums; ++code) {
        if (code->sum == none) {
          strip.map(*code);
          continue;
        }
        const Partial more = strip.reduce(*code);
        SEIDEL_UNROLL(max_sums)
        for (int k = 0; k < max_sums; ++k) {
          if (k == code->sum) Squares{}.join(partial[k], more);
        }
      }
    }
  }

  /// A scalar may overwrite one that the loop reads, so it waits for every team even without a sum.
  template <class Crew>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Crew& crew, Index block, const Partial* partial) const {
    const auto count = static_cast<int>(scalars - sums);
    crew.sync();
    for (int k = 0; k < count; ++k) {
      Partial mine = partial[0];
      SEIDEL_UNROLL(max_sums)
      for (int j = 1; j < max_sums; ++j) mine = j == k ? partial[j] : mine;
      const Partial value = crew.join_threads(Squares{}, mine);
      if (crew.leads()) partials[k * blocks + block] = value;
    }
    if (!crew.agree(crew.leads() && is_last_to_arrive(arrivals, blocks))) return;
    if constexpr (Crew::is_team) {
      run_scalars(crew,
                  reinterpret_cast<Staged*>(static_cast<char*>(crew.scratch) + fold_bytes<Space, Partial>));
    } else {
      Staged stage[stage_size];
      run_scalars(crew, stage);
    }
  }

  /// The crew fetches the operations and their operands side by side, so that its leader waits for no memory.
  template <class Crew>
  KOKKOS_FORCEINLINE_FUNCTION void run_scalars(const Crew& crew, Staged* stage) const {
    for (Index first = 0; first < end - sums; first += stage_size) {
      const auto size = static_cast<int>(smaller<Index>(stage_size, end - sums - first));
      for (int k = crew.size() - 1 - crew.rank(); k < size; k += crew.size())
        stage[k] = fetch(sums[first + k], k);
      for (int k = 0; first + k < scalars - sums; ++k) {
        const Partial total =
            crew.fold(Joiner<Squares>{Squares{}}, Load<Partial>{partials + k * blocks}, 0, blocks);
        if (crew.leads()) stage[k].args[0] = Strip<Space, Scalar>::result(stage[k].op, total);
      }
      crew.sync();
      for (int k = 0; crew.leads() && k < size; ++k) {
        Staged& next = stage[k];
        const auto arg = [&](int j) {
          return next.forwarded[j] != 0 ? stage[k - next.forwarded[j]].args[0] : next.args[j];
        };
        *next.result = next.args[0] = evaluate(next.op, arg(0), arg(1), arg(2));
      }
      crew.sync();
    }
  }

  /// For place k of the stage.
  KOKKOS_FORCEINLINE_FUNCTION static Staged fetch(const KernelOp<Scalar>& code, int k) {
    Staged staged{{}, code.result.data, code.op, {}};
    for (int j = 0; j < 3; ++j) {
      if (code.forwarded[j] != 0 && code.forwarded[j] <= k) {
        staged.forwarded[j] = code.forwarded[j];
      } else if (!is_reduction(code.op)) {
        staged.args[j] = *code.args[j].data;
      }
    }
    return staged;
  }
};

/// At most 128 registers, so that all of a large GPU's blocks run at once.
template <class Space, class Scalar>
struct BoundsFor<CrewKernel<Space, FusedKernel<Space, Scalar>>> {
  using type = Kokkos::LaunchBounds<512, 1>;
};

}  // namespace seidel::detail
