// A kernel's loop is interpreted a strip of entries at a time, so that decoding costs little.
#pragma once

#include <seidel/program/detail/kernel_code.hpp>
#include <seidel/reduce/detail/fold.hpp>
#include <seidel/reduce/detail/reducers.hpp>
#include <seidel/reduce/detail/squares.hpp>

namespace seidel::detail {

/// Each lane takes `unroll` entries of a chunk. A CPU's block is contiguous, and a GPU's blocks take the
/// chunks in turn.
template <class Space, class Scalar>
struct FusedShape {
  static constexpr int lanes = Backend<Space>::program_lanes;
  static constexpr int unroll =
      sizeof(Scalar) <= 8 ? Backend<Space>::program_unroll : Backend<Space>::program_wide_unroll;
  static constexpr Index chunk = Index{lanes} * unroll;
  static constexpr Index max_blocks = Backend<Space>::most_program_blocks;
  static constexpr bool is_contiguous = !Backend<Space>::coalesces;

  static Index blocks(Index length) {
    return std::clamp<Index>(divide_up(length, larger(Backend<Space>::program_block, chunk)), 1, max_blocks);
  }
};

/// One lane's entries of one chunk.
template <class Space, class Scalar>
struct Strip {
  using Shape = FusedShape<Space, Scalar>;
  using Squares = SumOfSquares<real_t<Scalar>>;
  /// Three numbers that add part by part serve every reduction. A plain sum uses two, for its real and
  /// imaginary parts.
  using Partial = typename Squares::value_type;
  static constexpr int lanes = Shape::lanes, unroll = Shape::unroll;

  Index first;
  int count;
  Scalar* registers;
  int register_stride;
  Scalar latest[Shape::is_contiguous ? 1 : unroll];  // on a GPU, the last operation's result

  struct Entries {
    Scalar* data;
    int stride;
    KOKKOS_FUNCTION Scalar& operator()(Index e) const { return data[e * stride]; }
  };

  KOKKOS_FORCEINLINE_FUNCTION Entries entries(const KernelOperand<Scalar>& operand) const {
    if (operand.in_register != none)
      return {registers + operand.in_register * unroll * register_stride, register_stride};
    return {operand.data + first * operand.stride, lanes * operand.stride};
  }

  /// Entry e of operand k. A CPU reads only vectors this way, at a stride that it knows to be 1.
  KOKKOS_FORCEINLINE_FUNCTION Scalar read(const KernelOp<Scalar>& code, int k, const Entries& stored,
                                          Index e) const {
    if constexpr (Shape::is_contiguous) {
      return stored.data[e];
    } else {
      return code.forwarded[k] != 0 ? latest[e] : stored(e < count ? e : 0);
    }
  }

  template <Op op, int arity>
  KOKKOS_FORCEINLINE_FUNCTION void map(const KernelOp<Scalar>& code) {
    const Entries a = entries(code.args[0]), to = entries(code.result);
    const Entries b = arity > 1 ? entries(code.args[1]) : a, c = arity > 2 ? entries(code.args[2]) : a;
    if constexpr (Shape::is_contiguous) {
      if (a.stride == 1 && c.stride == 1 && b.stride == 1) {
        SEIDEL_INDEPENDENT
        for (int e = 0; e < count; ++e) to.data[e] = evaluate(op, a.data[e], b.data[e], c.data[e]);
      } else if (a.stride == 1 && c.stride == 1) {
        const Scalar factor = b(0);
        SEIDEL_INDEPENDENT
        for (int e = 0; e < count; ++e) to.data[e] = evaluate(op, a.data[e], factor, c.data[e]);
      } else {
        for (int e = 0; e < count; ++e) to(e) = evaluate(op, a(e), b(e), c(e));
      }
    } else {
      // All loads come before any store, so that they are in flight together.
      SEIDEL_UNROLL(unroll)
      for (int e = 0; e < unroll; ++e)
        latest[e] = evaluate(op, read(code, 0, a, e), read(code, arity > 1 ? 1 : 0, b, e),
                             read(code, arity > 2 ? 2 : 0, c, e));
      if (code.result.data == nullptr && code.result.in_register == none) return;
      SEIDEL_UNROLL(unroll)
      for (int e = 0; e < unroll; ++e) {
        if (e < count) to(e) = latest[e];
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void map(const KernelOp<Scalar>& code) {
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

  /// A GPU needs its loops unrolled, to keep `latest` in registers.
  template <class Term>
  KOKKOS_FORCEINLINE_FUNCTION Scalar add_up(const Term& term) const {
    if constexpr (Shape::is_contiguous) {
      return Fold<1, 8>::alone(Sum<Scalar>{}, term, 0, count);
    } else {
      Scalar terms[unroll], total = 0;
      SEIDEL_UNROLL(unroll)
      for (int e = 0; e < unroll; ++e) terms[e] = term(e);
      SEIDEL_UNROLL(unroll)
      for (int e = 0; e < unroll; ++e) add_in_turn(total, e < count ? terms[e] : Scalar(0));
      return total;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Partial reduce(const KernelOp<Scalar>& code) const {
    const Entries a = entries(code.args[0]), b = entries(code.args[1]);
    const auto x = [&](Index e) { return read(code, 0, a, e); };
    const Scalar total = code.op == Op::sum
                             ? add_up(x)
                             : add_up([&](Index e) { return conjugate(x(e)) * read(code, 1, b, e); });
    if (code.op == Op::norm2) {
      Partial squares{0, real_part(total), 0};
      if (Squares{}.trusts(squares)) return squares;
      squares = Squares{}.identity();
      SEIDEL_UNROLL(unroll)
      for (int e = 0; e < unroll; ++e) {
        if (e < count) Squares{}.add(squares, x(e));
      }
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

}  // namespace seidel::detail
