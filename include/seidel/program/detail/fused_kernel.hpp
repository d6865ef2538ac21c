// The one kernel that runs every fused instruction. After the loop, the last team to finish completes the
// sums and works out the scalars.
#pragma once

#include <seidel/program/detail/strip.hpp>
#include <seidel/reduce/detail/team_job.hpp>

namespace seidel::detail {

template <class Space, class Scalar>
struct FusedKernel {
  using Shape = FusedShape<Space, Scalar>;
  using Squares = typename Strip<Space, Scalar>::Squares;
  using Partial = typename Squares::value_type;

  /// A scalar operation with the operands that it takes from memory. The first becomes its result.
  struct Fetched {
    Scalar args[3];
    Scalar* result;
    Op op;
    std::uint8_t forwarded[3];
  };
  static constexpr int buffer_size = 32;
  static constexpr std::size_t scratch_size = fold_bytes<Space, Partial> + buffer_size * sizeof(Fetched);

  const KernelOp<Scalar>*loop, *sums, *scalars, *end;  // the Sections
  Index length, blocks;
  Partial* partials;  // by sum, then by block
  int* arrivals;

  /// A GPU team keeps the registers in its scratch.
  static std::size_t register_bytes(int registers) {
    return Shape::is_contiguous ? 0 : registers * Shape::chunk * sizeof(Scalar);
  }

  template <class Threads>
  KOKKOS_FUNCTION void operator()(const Threads& threads, Index block) const {
    Partial partial[max_sums] = {};
    for (int lane = threads.rank(); lane < Shape::lanes; lane += threads.size()) {
      if constexpr (Threads::is_team && !Shape::is_contiguous) {
        run_lane(block, lane, static_cast<Scalar*>(threads.scratch) + lane, Shape::lanes, partial);
      } else {
        alignas(64) char registers[max_registers * Shape::unroll * sizeof(Scalar)];
        run_lane(block, lane, reinterpret_cast<Scalar*>(registers), 1, partial);
      }
    }
    if (sums != end) finish(threads, block, partial);
  }

  KOKKOS_FORCEINLINE_FUNCTION void run_lane(Index block, int lane, Scalar* registers, int register_stride,
                                            Partial* partial) const {
    const Index chunks = divide_up(length, Shape::chunk);
    const Index last = Shape::is_contiguous ? chunks * (block + 1) / blocks : chunks;
    for (Index chunk = Shape::is_contiguous ? chunks * block / blocks : block; chunk < last;
         chunk += Shape::is_contiguous ? 1 : blocks) {
      const Index first = chunk * Shape::chunk + lane;
      if (first >= length) return;
      const auto count =
          static_cast<int>(smaller(Index{Shape::unroll}, divide_up(length - first, Shape::lanes)));
      Strip<Space, Scalar> strip{first, count, registers, register_stride, {}};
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
  template <class Threads>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Threads& threads, Index block, const Partial* partial) const {
    const auto count = static_cast<int>(scalars - sums);
    threads.sync();
    for (int k = 0; k < count; ++k) {
      Partial mine = partial[0];
      SEIDEL_UNROLL(max_sums)
      for (int j = 1; j < max_sums; ++j) mine = j == k ? partial[j] : mine;
      const Partial value = threads.join_threads(Squares{}, mine);
      if (threads.leads()) partials[k * blocks + block] = value;
    }
    if (!threads.agree(threads.leads() && is_last_to_arrive(arrivals, blocks))) return;
    if constexpr (Threads::is_team) {
      run_scalars(threads, reinterpret_cast<Fetched*>(static_cast<char*>(threads.scratch) +
                                                      fold_bytes<Space, Partial>));
    } else {
      Fetched buffer[buffer_size];
      run_scalars(threads, buffer);
    }
  }

  /// The threads fetch the operations and their operands side by side, so that their leader waits for no
  /// memory.
  template <class Threads>
  KOKKOS_FORCEINLINE_FUNCTION void run_scalars(const Threads& threads, Fetched* buffer) const {
    for (Index first = 0; first < end - sums; first += buffer_size) {
      const auto size = static_cast<int>(smaller<Index>(buffer_size, end - sums - first));
      for (int k = threads.size() - 1 - threads.rank(); k < size; k += threads.size())
        buffer[k] = fetch(sums[first + k], k);
      for (int k = 0; first + k < scalars - sums; ++k) {
        const Partial total =
            threads.fold(Joiner<Squares>{Squares{}}, Load<Partial>{partials + k * blocks}, 0, blocks);
        if (threads.leads()) buffer[k].args[0] = Strip<Space, Scalar>::result(buffer[k].op, total);
      }
      threads.sync();
      for (int k = 0; threads.leads() && k < size; ++k) {
        Fetched& next = buffer[k];
        const auto arg = [&](int j) {
          return next.forwarded[j] != 0 ? buffer[k - next.forwarded[j]].args[0] : next.args[j];
        };
        *next.result = next.args[0] = evaluate(next.op, arg(0), arg(1), arg(2));
      }
      threads.sync();
    }
  }

  /// For place k of the buffer.
  KOKKOS_FORCEINLINE_FUNCTION static Fetched fetch(const KernelOp<Scalar>& code, int k) {
    Fetched fetched{{}, code.result.data, code.op, {}};
    for (int j = 0; j < 3; ++j) {
      if (code.forwarded[j] != 0 && code.forwarded[j] <= k) {
        fetched.forwarded[j] = code.forwarded[j];
      } else if (!is_reduction(code.op)) {
        fetched.args[j] = *code.args[j].data;
      }
    }
    return fetched;
  }
};

/// At most 128 registers, so that all of a large GPU's blocks run at once.
template <class Space, class Scalar>
struct BoundsFor<JobKernel<Space, FusedKernel<Space, Scalar>>> {
  using type = Kokkos::LaunchBounds<512, 1>;
};

}  // namespace seidel::detail
