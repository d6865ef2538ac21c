// The one kernel that runs every fused instruction. It interprets the operations a strip of entries at a
// time, so that decoding costs little, and then the last team to finish completes the sums and works out the
// scalars.
#pragma once

#include <seidel/program/detail/plan.hpp>
#include <seidel/reduce/crew.hpp>
#include <seidel/reduce/squares.hpp>

namespace seidel::detail {

template <class Scalar>
struct KernelOperand {
  Scalar* data;  // null for a register
  int in_register;
  int stride;  // 0 for a scalar
};

template <class Scalar>
struct KernelOp {
  Op op;
  int sum;  // which of the kernel's reductions
  KernelOperand<Scalar> result, args[3];
};

template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Scalar evaluate(Op op, const Scalar& a, const Scalar& b, const Scalar& c) {
  switch (op) {
    case Op::negate: return -a;
    case Op::conjugate: return conjugate(a);
    case Op::real: return Scalar(real_part(a));
    case Op::sqrt: return Scalar(math::sqrt(real_part(a)));
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::if_positive: return real_part(a) > 0 ? b : Scalar(0);
    case Op::add_product: return a + b * c;
    case Op::subtract_product: return a - b * c;
    default: return a;
  }
}

/// Each lane takes `depth` entries of a tile. A CPU's block is contiguous, and a GPU's blocks take the tiles
/// in turn.
template <class Space, class Scalar>
struct FusedShape {
  static constexpr int lanes = is_host_space<Space> ? 1 : FoldFor<Space>::lanes;
  static constexpr int depth = is_host_space<Space> ? 128 : sizeof(Scalar) <= 8 ? 8 : 2;
  static constexpr Index tile = Index{lanes} * depth;
  static constexpr Index max_blocks = is_host_space<Space> ? 2048 : 256;

  static Index blocks(Index length) {
    return std::clamp<Index>(divide_up(length, is_host_space<Space> ? 4096 : tile), 1, max_blocks);
  }
};

/// One lane's entries of one tile.
template <class Space, class Scalar>
struct Strip {
  using Shape = FusedShape<Space, Scalar>;
  using Squares = SumOfSquares<real_t<Scalar>>;
  /// Three numbers that add part by part serve every reduction. A plain sum uses two, for its real and
  /// imaginary parts.
  using Partial = typename Squares::value_type;
  static constexpr int lanes = Shape::lanes, depth = Shape::depth;

  Index first;
  int count;
  Scalar* registers;
  int register_step;

  struct Entries {
    Scalar* data;
    int step;
    KOKKOS_FUNCTION Scalar& operator()(Index e) const { return data[e * step]; }
  };

  KOKKOS_FORCEINLINE_FUNCTION Entries entries(const KernelOperand<Scalar>& operand) const {
    if (operand.in_register != none)
      return {registers + operand.in_register * depth * register_step, register_step};
    return {operand.data + first * operand.stride, lanes * operand.stride};
  }

  template <Op op, int arity>
  KOKKOS_FORCEINLINE_FUNCTION void map(const KernelOp<Scalar>& code) const {
    const Entries a = entries(code.args[0]), to = entries(code.result);
    const Entries b = arity > 1 ? entries(code.args[1]) : a, c = arity > 2 ? entries(code.args[2]) : a;
    if constexpr (is_host_space<Space>) {
      if (a.step == 1 && c.step == 1 && b.step == 1) {
        SEIDEL_INDEPENDENT
        for (int e = 0; e < count; ++e) to.data[e] = evaluate(op, a.data[e], b.data[e], c.data[e]);
      } else if (a.step == 1 && c.step == 1) {
        const Scalar factor = b(0);
        SEIDEL_INDEPENDENT
        for (int e = 0; e < count; ++e) to.data[e] = evaluate(op, a.data[e], factor, c.data[e]);
      } else {
        for (int e = 0; e < count; ++e) to(e) = evaluate(op, a(e), b(e), c(e));
      }
    } else {
      // All loads come before any store, so that they are in flight together.
      Scalar values[depth];
      SEIDEL_UNROLL(depth)
      for (int e = 0; e < depth; ++e) {
        const int at = e < count ? e : 0;
        values[e] = evaluate(op, a(at), b(at), c(at));
      }
      SEIDEL_UNROLL(depth)
      for (int e = 0; e < depth; ++e) {
        if (e < count) to(e) = values[e];
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void map(const KernelOp<Scalar>& code) const {
    switch (code.op) {
      case Op::negate: return map<Op::negate, 1>(code);
      case Op::conjugate: return map<Op::conjugate, 1>(code);
      case Op::real: return map<Op::real, 1>(code);
      case Op::sqrt: return map<Op::sqrt, 1>(code);
      case Op::add: return map<Op::add, 2>(code);
      case Op::subtract: return map<Op::subtract, 2>(code);
      case Op::multiply: return map<Op::multiply, 2>(code);
      case Op::divide: return map<Op::divide, 2>(code);
      case Op::if_positive: return map<Op::if_positive, 2>(code);
      case Op::add_product: return map<Op::add_product, 3>(code);
      case Op::subtract_product: return map<Op::subtract_product, 3>(code);
      default: return map<Op::copy, 1>(code);
    }
  }

  template <class Reducer, class Term>
  KOKKOS_FORCEINLINE_FUNCTION auto fold(const Reducer& reducer, const Term& term) const {
    return Fold<1, smaller(int{depth}, 8)>::alone(reducer, term, 0, count);
  }

  /// A reduction's operands are vectors, which a CPU reads at a step that it knows to be 1.
  KOKKOS_FORCEINLINE_FUNCTION Partial reduce(const KernelOp<Scalar>& code) const {
    const Entries a = entries(code.args[0]), b = code.op == Op::dot ? entries(code.args[1]) : a;
    const auto x = [&](Index e) { return is_host_space<Space> ? a.data[e] : a(e); };
    const auto y = [&](Index e) { return is_host_space<Space> ? b.data[e] : b(e); };
    const Scalar total = code.op == Op::sum
                             ? fold(Sum<Scalar>{}, x)
                             : fold(Sum<Scalar>{}, [&](Index e) { return conjugate(x(e)) * y(e); });
    if (code.op == Op::norm2) {
      Partial squares{0, real_part(total), 0};
      if (Squares{}.trusts(squares)) return squares;
      squares = Squares{}.identity();
      for (int e = 0; e < count; ++e) Squares{}.add(squares, x(e));
      return squares;
    }
    if constexpr (is_complex<Scalar>) {
      return {total.real(), total.imag(), 0};
    } else {
      return {total, 0, 0};
    }
  }

  KOKKOS_FUNCTION static Scalar result(Op op, const Partial& total) {
    if (op == Op::norm2) return Scalar(Squares{}.result(total));
    if constexpr (is_complex<Scalar>) {
      return Scalar(total.small, total.medium);
    } else {
      return total.small;
    }
  }
};

template <class Space, class Scalar>
struct FusedKernel {
  using Shape = FusedShape<Space, Scalar>;
  using Squares = typename Strip<Space, Scalar>::Squares;
  using Partial = typename Squares::value_type;
  static constexpr std::size_t scratch_size = fold_bytes<Space, Partial>;

  // The loop's operations; each of its reductions again, for where it goes; and the scalar operations.
  const KernelOp<Scalar>*loop, *sums, *scalars, *end;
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
      const Strip<Space, Scalar> strip{first, count, registers, register_step};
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
    for (int k = 0; k < count; ++k) {
      const Partial total =
          crew.fold(Joiner<Squares>{Squares{}}, Load<Partial>{partials + k * blocks}, 0, blocks);
      if (crew.leads()) *sums[k].result.data = Strip<Space, Scalar>::result(sums[k].op, total);
    }
    for (const KernelOp<Scalar>* code = scalars; crew.leads() && code != end; ++code)
      *code->result.data = evaluate(code->op, *code->args[0].data, *code->args[1].data, *code->args[2].data);
  }
};

/// At most 128 registers, so that all of a large GPU's blocks run at once.
template <class Space, class Scalar>
struct BoundsFor<CrewKernel<Space, FusedKernel<Space, Scalar>>> {
  using type = Kokkos::LaunchBounds<512, 1>;
};

}  // namespace seidel::detail
