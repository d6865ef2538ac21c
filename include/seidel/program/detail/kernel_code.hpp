// A kernel's nodes as operations on addresses, which is what a device interprets.
#pragma once

#include <seidel/program/detail/plan.hpp>

namespace seidel::detail {

template <class Scalar>
struct KernelOperand {
  Scalar* data;     // null for a register
  int in_register;  // a result that has neither is only forwarded
  int stride;       // 0 for a scalar
};

template <class Scalar>
struct KernelOp {
  Op op;
  std::int8_t sum;  // which of the kernel's reductions
  // A GPU reads a value that it has just stored no sooner than any other, so it forwards results. This says
  // for each operand how many operations ago it was made, or 0. A loop forwards only its latest vector.
  std::uint8_t forwarded[3];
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

/// Where a kernel's operations begin in the code: the loop's; each of its reductions again, for where it
/// goes; and the scalar operations. The last is their end.
using Sections = std::array<std::size_t, 4>;

/// `address(node)` is where a stored node lies, and `report(variable)` where the host reads a scalar.
template <class Scalar, class Address, class Report>
class Linker {
 public:
  Linker(const Plan& plan, bool forwards, const Address& address, const Report& report)
      : plan_(plan),
        forwards_(forwards),
        address_(address),
        report_(report),
        made_at_(plan.size(), SIZE_MAX) {}

  std::vector<KernelOp<Scalar>> code;

  Sections add(const Instruction& kernel) {
    Sections sections{code.size()};
    const std::vector<int> reductions = add_loop(kernel);
    sections[1] = code.size();
    for (const int n : reductions) add_scalar(n, sections[1]);
    sections[2] = code.size();
    for (int k = kernel.scalars_begin; k < kernel.end; ++k) {
      add_scalar(plan_.code[k], sections[1]);
      const int variable = plan_.variable_of(plan_.code[k]);
      if (variable == none) continue;
      add_scalar(plan_.code[k], sections[1]);
      code.back().result.data = report_(variable);
    }
    sections[3] = code.size();
    return sections;
  }

 private:
  /// An operand that the node does not have repeats its first.
  int arg_of(int n, int k) const { return plan_.nodes[n].args[plan_.nodes[n].args[k] == none ? 0 : k]; }

  KernelOperand<Scalar> operand(int n) const {
    const int in_register = plan_.places[n].in_register;
    return {in_register == none ? address_(n) : nullptr, in_register, plan_.nodes[n].is_scalar ? 0 : 1};
  }

  KernelOp<Scalar>& add_operation(int n) {
    code.push_back({plan_.nodes[n].op, none, {}, operand(n), {}});
    for (int k = 0; k < 3; ++k) code.back().args[k] = operand(arg_of(n, k));
    return code.back();
  }

  /// Returns its reductions.
  std::vector<int> add_loop(const Instruction& kernel) {
    std::vector<int> reductions;
    int latest = none, uses_left = 0;
    for (int at = kernel.begin; at < kernel.scalars_begin; ++at) {
      const int n = plan_.code[at];
      KernelOp<Scalar>& operation = add_operation(n);
      for (int k = 0; k < 3 && forwards_; ++k) {
        if (arg_of(n, k) != latest) continue;
        operation.forwarded[k] = 1;
        if (plan_.nodes[n].args[k] != none && --uses_left == 0)
          code[made_at_[latest]].result.in_register = none;
      }
      if (is_reduction(operation.op)) {
        operation.sum = static_cast<std::int8_t>(reductions.size());
        reductions.push_back(n);
      } else {
        made_at_[latest = n] = code.size() - 1;
        uses_left = plan_.uses[n];
      }
    }
    return reductions;
  }

  /// `first` is the earliest operation that may forward to it.
  void add_scalar(int n, std::size_t first) {
    KernelOp<Scalar>& operation = add_operation(n);
    const std::size_t at = code.size() - 1;
    for (int k = 0; k < 3 && !is_reduction(operation.op); ++k) {
      const std::size_t made_at = made_at_[arg_of(n, k)];
      if (made_at >= first && made_at < at && at - made_at < 256)
        operation.forwarded[k] = static_cast<std::uint8_t>(at - made_at);
    }
    made_at_[n] = at;
  }

  const Plan& plan_;
  bool forwards_;
  const Address& address_;
  const Report& report_;
  std::vector<std::size_t> made_at_;  // by node: its operation, if it has one yet
};

}  // namespace seidel::detail
