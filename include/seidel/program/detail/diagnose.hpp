// Refusing a run whose inputs are missing or overlap.
#pragma once

#include <algorithm>
#include <seidel/program/detail/plan.hpp>

namespace seidel::detail {

/// The first few, and the count of the rest.
inline std::string list_some(const std::vector<std::string>& items) {
  constexpr std::size_t shown = 8;
  std::string text;
  for (std::size_t k = 0; k < std::min(items.size(), shown); ++k) text += (k == 0 ? "" : ", ") + items[k];
  return items.size() > shown ? concat(text, " and ", items.size() - shown, " more") : text;
}

/// Names what is missing, and each instruction that needs it, directly or through another. A scalar that is
/// only assigned needs no value.
template <class HasVariable, class HasOperator>
void require_inputs(const char* call, const Plan& plan, const HasVariable& has_variable,
                    const HasOperator& has_operator) {
  std::vector<std::string> missing, stuck;
  std::vector<char> lacks_value(plan.size(), 0),
      is_named(plan.declared.variables.size() + plan.declared.operators.size(), 0);
  for (std::size_t i = 0; i < plan.instructions.size(); ++i) {
    const Instruction& instruction = plan.instructions[i];
    bool is_stuck = false;
    const auto lack = [&](std::size_t index, const std::string& name) {
      if (std::exchange(is_named[index], 1) == 0) missing.push_back("'" + name + "'");
      is_stuck = true;
    };
    const auto need = [&](int n, bool is_old_value) {
      const int v = plan.variable_of(n);
      if (v != none && (is_old_value || !plan.nodes[n].is_scalar) && !has_variable(v))
        lack(v, plan.declared.variables[v].name);
    };
    plan.for_each_read(instruction, [&](int n) {
      need(n, plan.nodes[n].op == Op::variable);
      is_stuck = is_stuck || lacks_value[plan.base(n)] != 0;
    });
    plan.for_each_written(instruction, [&](int n) { need(n, false); });
    std::string what = "a kernel";
    if (instruction.call != none) {
      const int kind = plan.calls[instruction.call].kind;
      what = plan.declared.operators[kind].name;
      if (!has_operator(kind)) lack(plan.declared.variables.size() + kind, what);
    }
    if (!is_stuck) continue;
    stuck.push_back(concat(i, " (", what, ")"));
    plan.for_each_written(instruction, [&](int n) { lacks_value[n] = 1; });
  }
  if (!missing.empty())
    fail(call, "nothing is bound to ", list_some(missing),
         ", so these instructions cannot run: ", list_some(stuck));
}

/// Vectors that are only read may share memory. `vectors` is by variable.
template <class Vector>
void refuse_overlaps(const char* call, const Plan& plan, const std::vector<Vector>& vectors) {
  const std::vector<Variable>& variables = plan.declared.variables;
  const auto begin = [&](int v) { return reinterpret_cast<std::uintptr_t>(vectors[v].data); };
  const auto end = [&](int v) {
    return reinterpret_cast<std::uintptr_t>(vectors[v].data + vectors[v].length);
  };
  std::vector<int> sorted;
  for (int v = 0; v < static_cast<int>(vectors.size()); ++v) {
    if (vectors[v].length > 0) sorted.push_back(v);
  }
  std::stable_sort(sorted.begin(), sorted.end(), [&](int a, int b) { return begin(a) < begin(b); });
  int furthest = none;
  for (const int v : sorted) {
    if (furthest != none && begin(v) < end(furthest) &&
        (variables[v].assigned != none || variables[furthest].assigned != none))
      fail(call, "'", variables[furthest].name, "' and '", variables[v].name,
           "' overlap in memory, and one of them is assigned");
    if (furthest == none || end(v) > end(furthest)) furthest = v;
  }
}

}  // namespace seidel::detail
