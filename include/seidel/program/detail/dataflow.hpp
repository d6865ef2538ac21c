// A step as its user states it: a dataflow graph in which equal expressions are one node.
#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <map>
#include <seidel/program/operators.hpp>
#include <seidel/support/detail/scalar.hpp>
#include <seidel/support/error.hpp>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace seidel::detail {

using program::OperatorTraits;

enum class Op : std::uint8_t {
  // These name memory, and compute nothing.
  variable,
  constant,
  slice,
  // A call computes these: operator(arg 0), a sweep on arg 0 from arg 1, and the residual of either.
  apply,
  residual,
  // A kernel computes the rest. The products are arg 0 +- arg 1 * arg 2.
  copy,
  negate,
  conjugate,
  real,
  sqrt,
  add,
  subtract,
  multiply,
  divide,
  if_positive,
  add_product,
  subtract_product,
  sum,
  dot,
  norm2
};

constexpr bool is_in_kernel(Op op) { return op >= Op::copy; }
KOKKOS_INLINE_FUNCTION constexpr bool is_reduction(Op op) { return op >= Op::sum; }

inline constexpr int none = -1;

struct Node {
  Op op;
  bool is_scalar;
  std::array<int, 3> args;  // earlier nodes, then `none`
  Index length;
  Index which;  // the variable, constant or operator, or where a slice begins

  bool operator==(const Node& other) const {
    return op == other.op && args == other.args && which == other.which;
  }

  template <class Visit>
  void for_each_arg(const Visit& visit) const {
    for (const int arg : args) {
      if (arg != none) visit(arg);
    }
  }
};

struct Variable {
  std::string name;
  int node;
  int assigned = none;
};

struct OperatorKind {
  std::string name;
  Index rows, cols;
  bool is_smoother;
  OperatorTraits traits;
};

/// All that has a name, or a value, apart from the nodes.
struct Declarations {
  struct Named {
    bool is_operator;
    int index;
  };

  std::vector<Variable> variables;
  std::vector<OperatorKind> operators;
  std::vector<std::complex<double>> constants;
  std::unordered_map<std::string, Named> names;
};

class Dataflow {
 public:
  std::vector<Node> nodes;
  Declarations declared;

  int add_variable(const char* call, const std::string& name, Index length, bool is_scalar) {
    if (length < 0) fail(call, "'", name, "' has length ", length, "; it must not be negative");
    const auto index = static_cast<int>(declared.variables.size());
    claim(call, name, {false, index});
    declared.variables.push_back(
        {name, append({Op::variable, is_scalar, {none, none, none}, length, index})});
    return declared.variables.back().node;
  }

  int add_operator(const char* call, const OperatorKind& kind) {
    if (kind.rows < 0 || kind.cols < 0)
      fail(call, "'", kind.name, "' is ", kind.rows, " by ", kind.cols, "; sizes must not be negative");
    const auto index = static_cast<int>(declared.operators.size());
    claim(call, kind.name, {true, index});
    declared.operators.push_back(kind);
    return index;
  }

  int add_constant(std::complex<double> value) {
    const auto [place, is_new] = constant_nodes_.try_emplace(
        {detail::bit_cast<std::uint64_t>(value.real()), detail::bit_cast<std::uint64_t>(value.imag())}, none);
    if (!is_new) return place->second;
    declared.constants.push_back(value);
    return place->second = append({Op::constant,
                                   true,
                                   {none, none, none},
                                   1,
                                   static_cast<Index>(declared.constants.size()) - 1});
  }

  /// Never shared: two slices that coincide on one rank may differ on another, whose calls must match.
  int add_slice(int of, Index begin, Index length) {
    const Node whole = nodes[of];
    if (whole.op == Op::slice) return append({Op::slice, false, whole.args, length, whole.which + begin});
    return append({Op::slice, false, {of, none, none}, length, begin});
  }

  /// The equal node, if there is one. Most nodes are the first to use their newest operand, and so stay out
  /// of the table, whose every probe would miss the cache.
  int share(const Node& node) {
    const int newest = larger(node.args[0], node.args[1]), first = first_user_[newest];
    if (first == none) {
      const int added = append(node);
      return first_user_[newest] = added;
    }
    if (nodes[first] == node) return first;
    if (2 * in_table_ >= table_.size()) grow_table();
    int& slot = slot_for(node);
    if (slot != none) return slot;
    ++in_table_;
    return slot = append(node);
  }

 private:
  int append(const Node& node) {
    nodes.push_back(node);
    first_user_.push_back(none);
    return static_cast<int>(nodes.size()) - 1;
  }

  void claim(const char* call, const std::string& name, Declarations::Named named) {
    if (!declared.names.emplace(name, named).second) fail(call, "the name '", name, "' is taken");
  }

  int& slot_for(const Node& node) {
    const std::uint64_t hash =
        mix(mix(node.args[0], node.args[1]), mix(static_cast<int>(node.op), node.which));
    for (std::size_t k = hash;; ++k) {
      int& slot = table_[k & (table_.size() - 1)];
      if (slot == none || nodes[slot] == node) return slot;
    }
  }

  void grow_table() {
    for (const int n :
         std::exchange(table_, std::vector<int>(larger<std::size_t>(2 * table_.size(), 64), none))) {
      if (n != none) slot_for(nodes[n]) = n;
    }
  }

  std::vector<int> first_user_;  // by node, among those whose newest operand it is
  std::vector<int> table_;       // the other nodes, by open addressing; its size is a power of two
  std::size_t in_table_ = 0;
  std::map<std::pair<std::uint64_t, std::uint64_t>, int> constant_nodes_;
};

}  // namespace seidel::detail
