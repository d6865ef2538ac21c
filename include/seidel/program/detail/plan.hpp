// A compiled step. The passes in compile.hpp fill it in, one part each.
#pragma once

#include <seidel/program/detail/dataflow.hpp>

namespace seidel::detail {

inline constexpr int max_registers = 16;  // vectors that live inside one kernel at a time
inline constexpr int max_sums = 4;        // reductions in one kernel

/// Memory that is written once: a variable's old value, a node's, or the columns of a batch.
struct Storage {
  Index size;
  int home = none;      // the variable whose new value it holds
  int variable = none;  // the one in whose memory it lies
  Index address = -1;   // in the arena, unless it lies in a vector variable
};

/// Where a node's value lies.
struct Place {
  int storage = none;
  int in_register = none;
  Index offset = 0;
};

/// One operator, on as many vectors as it has outputs. Each list is the columns of one storage.
struct OperatorCall {
  int kind;
  std::vector<int> inputs, starts, outputs, residuals;  // a sweep turns its starts into its outputs
};

struct Instruction {
  enum class Kind { kernel, call, wait };

  Kind kind;
  int call = none;
  // A kernel's nodes are part of the plan's `code`: those over `length` entries, and after them the scalars.
  int begin = 0, scalars_begin = 0, end = 0;
  Index length = 0;
  int registers = 0;
};

struct Plan {
  Declarations declared;
  std::vector<Node> nodes;
  std::vector<int> uses;      // by node: the live nodes and assignments that take it
  std::vector<Place> places;  // by node
  std::vector<Storage> storages;
  std::vector<OperatorCall> calls;  // in an order that no length has a say in
  std::vector<int> code;
  std::vector<Instruction> instructions;
  Index arena_size = 0;

  int size() const { return static_cast<int>(nodes.size()); }
  const OperatorKind& kind_of(const OperatorCall& call) const { return declared.operators[call.kind]; }

  /// The node whose memory this one names.
  int base(int n) const { return nodes[n].op == Op::slice ? nodes[n].args[0] : n; }
  Place place(int n) const {
    Place found = places[base(n)];
    if (nodes[n].op == Op::slice) found.offset += nodes[n].which;
    return found;
  }

  /// The one whose storage holds the node, or none.
  int variable_of(int n) const {
    return place(n).storage == none ? none : storages[place(n).storage].variable;
  }

  /// Whether the node is computed once, after its kernel's loop.
  bool is_scalar_work(int n) const { return nodes[n].is_scalar && !is_reduction(nodes[n].op); }
  Index loop_length(int n) const { return nodes[is_reduction(nodes[n].op) ? nodes[n].args[0] : n].length; }

  int add_storage(Index elements) {
    storages.push_back({elements});
    return static_cast<int>(storages.size()) - 1;
  }

  /// Gives the node a storage of its own, unless it has one.
  void store(int n) {
    if (places[n].storage == none) places[n].storage = add_storage(nodes[n].length);
  }

  /// A node that takes over one use of `of`, and lies at that place. `like` gives its shape.
  int add_copy(int of, int like, const Place& at) {
    nodes.push_back({Op::copy, nodes[like].is_scalar, {of, none, none}, nodes[like].length, 0});
    uses.push_back(1);
    places.push_back(at);
    return size() - 1;
  }

  /// Visits each node that the instruction reads. A call that is waited for reads until then.
  template <class Visit>
  void for_each_read(const Instruction& instruction, const Visit& visit) const {
    for (int k = instruction.begin; k < instruction.end; ++k) nodes[code[k]].for_each_arg(visit);
    if (instruction.call == none) return;
    for (const int n : calls[instruction.call].inputs) visit(n);
    for (const int n : calls[instruction.call].starts) visit(n);
  }

  template <class Visit>
  void for_each_written(const Instruction& instruction, const Visit& visit) const {
    for (int k = instruction.begin; k < instruction.end; ++k) visit(code[k]);
    if (instruction.call == none) return;
    for (const int n : calls[instruction.call].outputs) visit(n);
    for (const int n : calls[instruction.call].residuals) visit(n);
  }
};

/// A list of integers for each key, all in one array.
class Lists {
 public:
  struct Range {
    const int *first, *last;
    const int* begin() const { return first; }
    const int* end() const { return last; }
    int size() const { return static_cast<int>(last - first); }
  };

  Lists() = default;

  /// `for_each_pair(add)` calls add(key, item), and is called twice. Each list keeps that order.
  template <class ForEachPair>
  Lists(int keys, const ForEachPair& for_each_pair) : offsets_(keys + 2, 0) {
    for_each_pair([&](int key, int /*item*/) { ++offsets_[key + 2]; });
    for (int key = 0; key <= keys; ++key) offsets_[key + 1] += offsets_[key];
    items_.resize(offsets_.back());
    for_each_pair([&](int key, int item) { items_[offsets_[key + 1]++] = item; });
  }

  Range operator[](int key) const {
    return {items_.data() + offsets_[key], items_.data() + offsets_[key + 1]};
  }

 private:
  std::vector<int> offsets_, items_;
};

}  // namespace seidel::detail
