// The values of a Step, and the arithmetic on them. Nothing here computes: it only records.
#pragma once

#include <memory>
#include <seidel/program/detail/dataflow.hpp>
#include <utility>

namespace seidel::detail {

/// A node, and the step that it belongs to.
struct Handle {
  std::shared_ptr<Dataflow> flow;
  int id = none;

  const Node& node() const { return flow->nodes[id]; }
};

}  // namespace seidel::detail

namespace seidel::program {

/// A vector or a scalar. Cheap to copy. A number converts to one wherever it meets another.
class Expression {
 public:
  Expression() = default;
  Expression(double number) : number_(number), is_number_(true) {}
  Expression(const Kokkos::complex<double>& number)
      : number_(number.real(), number.imag()), is_number_(true) {}
  explicit Expression(detail::Handle handle) : handle_(std::move(handle)) {}

 private:
  /// The node in that step, or in the expression's own if there is none.
  friend detail::Handle resolve(const char* call, const Expression& value,
                                const std::shared_ptr<detail::Dataflow>& flow) {
    if (value.is_number_ && flow) return {flow, flow->add_constant(value.number_)};
    if (!value.handle_.flow) detail::fail(call, "the expression belongs to no step");
    if (flow && flow != value.handle_.flow) detail::fail(call, "the expressions belong to different steps");
    return value.handle_;
  }

  friend std::shared_ptr<detail::Dataflow> flow_of(const Expression& a, const Expression& b) {
    return a.handle_.flow ? a.handle_.flow : b.handle_.flow;
  }

  detail::Handle handle_;
  std::complex<double> number_;
  bool is_number_ = false;
};

}  // namespace seidel::program

namespace seidel::detail {

using program::Expression;

/// For error messages.
inline std::string describe(const Handle& value) {
  const Node& node = value.node();
  const std::string name =
      node.op == Op::variable ? concat("'", value.flow->declared.variables[node.which].name, "', ") : "";
  return node.is_scalar ? name + "a scalar" : concat(name, "a vector of length ", node.length);
}

inline Expression record(const char* call, Op op, const Expression& operand) {
  const Handle a = resolve(call, operand, nullptr);
  if (is_reduction(op) && a.node().is_scalar) fail(call, "it takes a vector, not ", describe(a));
  const bool is_scalar = a.node().is_scalar || is_reduction(op);
  return Expression(
      {a.flow, a.flow->share({op, is_scalar, {a.id, none, none}, is_scalar ? 1 : a.node().length, 0})});
}

inline Expression record(const char* call, Op op, const Expression& left, const Expression& right) {
  const auto flow = flow_of(left, right);
  Handle a = resolve(call, left, flow), b = resolve(call, right, flow);
  const bool has_scalar = a.node().is_scalar || b.node().is_scalar;
  if (has_scalar ? is_reduction(op) : a.node().length != b.node().length)
    fail(call, "the operands disagree: ", describe(a), ", and ", describe(b));
  // One order for operands that commute, with a scalar last.
  const auto rank = [](const Handle& value) { return std::pair(value.node().is_scalar, value.id); };
  if ((op == Op::add || op == Op::multiply) && rank(b) < rank(a)) std::swap(a, b);
  const bool is_scalar = (a.node().is_scalar && b.node().is_scalar) || is_reduction(op);
  const Index length = is_scalar ? 1 : (a.node().is_scalar ? b : a).node().length;
  return Expression({flow, flow->share({op, is_scalar, {a.id, b.id, none}, length, 0})});
}

}  // namespace seidel::detail

namespace seidel::program {

// Entry by entry. A scalar goes with every entry of a vector.
inline Expression operator+(const Expression& a, const Expression& b) {
  return detail::record("seidel::program::operator+", detail::Op::add, a, b);
}
inline Expression operator-(const Expression& a, const Expression& b) {
  return detail::record("seidel::program::operator-", detail::Op::subtract, a, b);
}
inline Expression operator*(const Expression& a, const Expression& b) {
  return detail::record("seidel::program::operator*", detail::Op::multiply, a, b);
}
inline Expression operator/(const Expression& a, const Expression& b) {
  return detail::record("seidel::program::operator/", detail::Op::divide, a, b);
}
inline Expression operator-(const Expression& a) {
  return detail::record("seidel::program::operator-", detail::Op::negate, a);
}
inline Expression conj(const Expression& a) {
  return detail::record("seidel::program::conj", detail::Op::conjugate, a);
}
inline Expression real(const Expression& a) {
  return detail::record("seidel::program::real", detail::Op::real, a);
}

/// Of the real part.
inline Expression sqrt(const Expression& a) {
  return detail::record("seidel::program::sqrt", detail::Op::sqrt, a);
}

/// `value` where the real part of `test` is positive, and 0 elsewhere, whatever `value` is there.
inline Expression if_positive(const Expression& test, const Expression& value) {
  return detail::record("seidel::program::if_positive", detail::Op::if_positive, test, value);
}

inline Expression sum(const Expression& x) {
  return detail::record("seidel::program::sum", detail::Op::sum, x);
}

/// Conjugates x.
inline Expression dot(const Expression& x, const Expression& y) {
  return detail::record("seidel::program::dot", detail::Op::dot, x, y);
}

/// Free of overflow and underflow.
inline Expression norm2(const Expression& x) {
  return detail::record("seidel::program::norm2", detail::Op::norm2, x);
}

/// The entries from `begin` up to `end`, without a copy.
inline Expression slice(const Expression& x, std::int64_t begin, std::int64_t end) {
  const char* const call = "seidel::program::slice";
  const detail::Handle whole = resolve(call, x, nullptr);
  if (whole.node().is_scalar || begin < 0 || end < begin || end > whole.node().length)
    detail::fail(call, "the entries from ", begin, " up to ", end, " do not lie in ", describe(whole));
  return Expression({whole.flow, whole.flow->add_slice(whole.id, begin, end - begin)});
}

}  // namespace seidel::program
