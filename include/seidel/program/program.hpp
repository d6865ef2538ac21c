// Compiling a solver step once, and running it many times. docs/programs.md is the guide.
#pragma once

#include <seidel/program/detail/compile.hpp>
#include <seidel/program/detail/executor.hpp>
#include <seidel/program/step.hpp>

namespace seidel::detail {

template <class Smoother>
using EngineCall = decltype(std::declval<const Smoother&>().impl_engine());

}  // namespace seidel::detail

namespace seidel::program {

struct Options {
  int max_vectors = 16;  ///< that one kernel reads or stores; at least 4
};

/// It owns its temporaries, so its runs take turns. It is move-only, and does not need its Step again.
template <class Scalar = double, class Device = DefaultDevice>
class Program {
 public:
  using execution_space = typename Device::execution_space;
  using memory_space = typename Device::memory_space;

  /// What a function is called with, as (space, output, input): a column for each vector of the batch.
  using Output = detail::Block<Scalar, memory_space>;
  using Input = detail::Block<const Scalar, memory_space>;

  /// Holds no step until another program is moved into it.
  Program() = default;

  Program(const execution_space& space, const Step& step, const Options& options = {}) {
    static_assert(detail::is_supported_scalar<Scalar>,
                  "A seidel::program::Program computes in float, double, or a Kokkos::complex of either.");
    const char* const call = "seidel::program::Program";
    const detail::Region region(call);
    if (options.max_vectors < 4)
      detail::fail(call, "max_vectors is ", options.max_vectors, ", but one operation can need 4");
    detail::refuse_capture(call, space);
    detail::naming_memory_errors(call, [&] {
      executor_ =
          std::make_unique<Executor>(call, space, detail::compile(flow_of(step), options.max_vectors));
    });
  }

  /// Gives a name its meaning, until it is bound again. A contiguous View of rank 1 or a matrix is shared,
  /// and a function is copied. A smoother must outlive the runs.
  template <class Thing>
  void bind(const std::string& name, Thing&& thing) {
    using Plain = std::decay_t<Thing>;
    if constexpr (Kokkos::is_view<Plain>::value) {
      bind_vector(name, thing);
    } else if constexpr (detail::is_valid<detail::EngineCall, Plain>) {
      static_assert(
          std::is_lvalue_reference_v<Thing>,
          "seidel::program::Program::bind does not keep a smoother alive; pass one that has a name.");
      bind_operator(name, [&](const auto& kind) {
        return detail::bind_smoother<Scalar, execution_space, memory_space>(bind_call, kind, thing);
      });
    } else if constexpr (detail::is_valid<detail::csr_t, Plain>) {
      bind_operator(name, [&](const auto& kind) {
        return detail::bind_matrix<Scalar, execution_space, memory_space>(bind_call, kind, thing);
      });
    } else {
      static_assert(
          std::is_invocable_v<Plain&, const execution_space&, const Output&, const Input&>,
          "seidel::program::Program::bind takes a View, a CRS matrix, a smoother, or a function (space, "
          "output, input). Scalars are given with set().");
      bind_operator(name, [&](const auto& kind) {
        return detail::bind_function<Scalar, execution_space, memory_space>(bind_call, kind, thing);
      });
    }
  }

  /// A smoother, with another sweep than its default.
  template <class Smoother>
  void bind(const std::string& name, Smoother& smoother, const Sweep& sweep) {
    bind_operator(name, [&](const auto& kind) {
      return detail::bind_smoother<Scalar, execution_space, memory_space>(bind_call, kind, smoother, sweep);
    });
  }

  /// The value that the next run begins with.
  void set(const std::string& name, const Scalar& value) {
    executor().set_scalar(variable("seidel::program::Program::set", name, true), value);
  }

  /// Waits for the instance.
  Scalar get(const execution_space& space, const std::string& name) const {
    const char* const call = "seidel::program::Program::get";
    const auto value = executor().scalar(space, variable(call, name, true));
    if (!value)
      detail::fail(call, "'", name, "' has no value yet: it has been neither set nor assigned by a run");
    return *value;
  }

  /// Checks its inputs before it writes anything. It waits only for futures, and after new bindings.
  void run(const execution_space& space) { executor().run("seidel::program::Program::run", space); }

  std::int64_t num_instructions() const {
    return static_cast<std::int64_t>(executor().plan.instructions.size());
  }

  /// The memory that the program holds in memory_space.
  std::size_t bytes() const { return executor().bytes(); }

  /// The counts of an operator are 0 until it is bound.
  std::string listing() const { return printer().listing(); }
  std::string graphviz() const { return printer().graphviz(); }

 private:
  using Executor = detail::Executor<Scalar, execution_space, memory_space>;
  static constexpr const char* bind_call = "seidel::program::Program::bind";

  Executor& executor() const {
    if (!executor_)
      detail::fail("seidel::program::Program", "it holds no step: it was default-constructed or moved from");
    return *executor_;
  }

  detail::Printer printer() const { return {executor().plan, executor().call_costs(), sizeof(Scalar)}; }

  int find(const char* call, const std::string& name, bool is_operator) const {
    const auto& names = executor().plan.declared.names;
    const auto found = names.find(name);
    if (found == names.end()) detail::fail(call, "the step has nothing named '", name, "'");
    if (found->second.is_operator != is_operator)
      detail::fail(call, "'", name,
                   is_operator ? "' is a variable, not an operator" : "' is an operator, not a variable");
    return found->second.index;
  }

  int variable(const char* call, const std::string& name, bool is_scalar) const {
    const detail::Plan& plan = executor().plan;
    const int index = find(call, name, false);
    if (plan.nodes[plan.declared.variables[index].node].is_scalar != is_scalar)
      detail::fail(call, "'", name,
                   is_scalar ? "' is a vector; bind a View to it" : "' is a scalar; use set() and get()");
    return index;
  }

  template <class View>
  void bind_vector(const std::string& name, const View& view) {
    static_assert(detail::rank_of<View> == 1, "seidel::program::Program::bind takes Views of rank 1.");
    const auto given = detail::columns_of<const Scalar, execution_space>(view);
    const int index = variable(bind_call, name, false);
    const detail::Variable& declared = executor().plan.declared.variables[index];
    const detail::Index length = executor().plan.nodes[declared.node].length;
    if (given.rows != length)
      detail::fail(bind_call, "'", name, "' was declared with length ", length, ", but the View has ",
                   given.rows);
    if (given.row_stride != 1 && length > 1)
      detail::fail(bind_call, "the View for '", name, "' has stride ", given.row_stride,
                   "; it must be contiguous");
    if (std::is_const_v<typename View::value_type> && declared.assigned != detail::none)
      detail::fail(bind_call, "'", name, "' is assigned, so it cannot be a View of const");
    executor().bind_vector(index, {given.data, length, std::make_shared<View>(view)});
  }

  template <class Bind>
  void bind_operator(const std::string& name, const Bind& make_binding) {
    const int kind = find(bind_call, name, true);
    executor().bind_operator(kind, make_binding(executor().plan.declared.operators[kind]));
  }

  std::unique_ptr<Executor> executor_;
};

template <class Space>
Program(const Space&, const Step&, const Options& = {}) -> Program<double, typename Space::device_type>;

}  // namespace seidel::program
