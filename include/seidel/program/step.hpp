// Stating a solver step. docs/programs.md is the guide.
#pragma once

#include <seidel/program/expression.hpp>

namespace seidel::program {

/// A matrix, smoother or function of a Step, known so far only by its name and sizes.
class Operator {
 public:
  explicit Operator(detail::Handle handle) : flow_(std::move(handle.flow)), index_(handle.id) {}

  /// The product; a smoother's sweep from zero. An operator that is 1 by 1 also takes a scalar, and gives
  /// one.
  Expression operator()(const Expression& x) const {
    const detail::Handle input = accept(x, kind().is_smoother ? kind().rows : kind().cols);
    const bool is_scalar = input.node().is_scalar && kind().rows == 1;
    return share({detail::Op::apply, is_scalar, {input.id, detail::none, detail::none}, kind().rows, index_});
  }

  /// A smoother's sweep from x.
  Expression apply(const Expression& x, const Expression& b) const {
    require_smoother();
    return share({detail::Op::apply,
                  false,
                  {accept(b, kind().rows).id, accept(x, kind().cols).id, detail::none},
                  kind().cols,
                  index_});
  }

  /// b - A x, where x is the result of this smoother's sweep on b. That sweep computes it too.
  Expression residual(const Expression& x) const {
    require_smoother();
    const detail::Handle swept = resolve(call, x, flow_);
    if (swept.node().op != detail::Op::apply || swept.node().which != index_)
      detail::fail(call, "'", kind().name, "' has a residual only for the result of its own sweep");
    return share({detail::Op::residual, false, {swept.id, detail::none, detail::none}, kind().rows, index_});
  }

 private:
  static constexpr const char* call = "seidel::program::Operator";

  const detail::OperatorKind& kind() const { return flow_->declared.operators[index_]; }
  Expression share(const detail::Node& node) const { return Expression({flow_, flow_->share(node)}); }

  void require_smoother() const {
    if (!kind().is_smoother) detail::fail(call, "'", kind().name, "' was not declared as a smoother");
  }

  detail::Handle accept(const Expression& x, detail::Index length) const {
    detail::Handle input = resolve(call, x, flow_);
    if (input.node().length != length)
      detail::fail(call, "'", kind().name, "' takes a vector of length ", length, ", not ", describe(input));
    return input;
  }

  std::shared_ptr<detail::Dataflow> flow_;
  int index_;
};

/// Variables, and the values that they get. Every expression reads the variables as they are before the step.
class Step {
 public:
  Step() = default;
  Step(const Step&) = delete;
  Step(Step&& other) noexcept
      : flow_(other.flow_) {}  // NOLINT(performance-move-constructor-init): both stay usable
  Step& operator=(const Step&) = delete;

  Expression vector(const std::string& name, std::int64_t length) {
    return Expression({flow_, flow_->add_variable("seidel::program::Step::vector", name, length, false)});
  }

  /// It lives on the device, and keeps its value from one run to the next.
  Expression scalar(const std::string& name) {
    return Expression({flow_, flow_->add_variable("seidel::program::Step::scalar", name, 1, true)});
  }

  Operator matrix(const std::string& name, std::int64_t rows, std::int64_t cols) {
    return Operator(
        {flow_, flow_->add_operator("seidel::program::Step::matrix", {name, rows, cols, false, {}})});
  }

  /// `rows` and `cols` are those of the smoother's matrix.
  Operator smoother(const std::string& name, std::int64_t rows, std::int64_t cols) {
    return Operator(
        {flow_, flow_->add_operator("seidel::program::Step::smoother", {name, rows, cols, true, {}})});
  }

  /// Your own operator, from vectors of length `cols` to vectors of length `rows`. Its result must depend on
  /// its input alone.
  Operator function(const std::string& name, std::int64_t rows, std::int64_t cols,
                    const OperatorTraits& traits = {}) {
    return Operator(
        {flow_, flow_->add_operator("seidel::program::Step::function", {name, rows, cols, false, traits})});
  }

  /// A scalar fills a vector.
  void assign(const Expression& variable, const Expression& value) {
    const char* const call = "seidel::program::Step::assign";
    const detail::Handle to = resolve(call, variable, flow_), from = resolve(call, value, flow_);
    if (to.node().op != detail::Op::variable)
      detail::fail(call, "only what vector() or scalar() returned can be assigned");
    if (!from.node().is_scalar && (to.node().is_scalar || to.node().length != from.node().length))
      detail::fail(call, describe(to), ", cannot take ", describe(from));
    detail::Variable& named = flow_->declared.variables[to.node().which];
    if (named.assigned != detail::none)
      detail::fail(call, "'", named.name, "' is assigned twice; a step gives it one value");
    named.assigned = from.id;
  }

 private:
  friend const detail::Dataflow& flow_of(const Step& step) { return *step.flow_; }

  std::shared_ptr<detail::Dataflow> flow_ = std::make_shared<detail::Dataflow>();
};

}  // namespace seidel::program
