// Filling one kernel after another with nodes, within a kernel's limits.
#pragma once

#include <algorithm>
#include <seidel/program/detail/plan.hpp>

namespace seidel::detail {

class KernelBuilder {
 public:
  KernelBuilder(Plan& plan, int max_vectors)
      : plan_(plan),
        max_vectors_(max_vectors),
        uses_left_(plan.uses),
        made_in_(plan.size(), none),
        read_in_(plan.size(), none) {}

  bool touches(int n) const { return made_in_[n] == kernel_ || read_in_[n] == kernel_; }

  /// Whether a task with that last node, and those operands, can join the open kernel whole.
  bool has_room(int root, const Lists::Range& operands) const {
    if (loop_.empty() || plan_.loop_length(root) != length_) return false;
    if (is_reduction(plan_.nodes[root].op) && sums_ == max_sums) return false;
    int vectors = load_.reads + load_.results + (plan_.nodes[root].is_scalar ? 0 : 1);
    for (const int n : operands) {
      if (comes_too_late(n) || (is_new_read(n) && ++vectors > max_vectors_)) return false;
    }
    return true;
  }

  /// Closes the open kernel first if the node does not fit it.
  void append(int n) {
    if (n >= static_cast<int>(made_in_.size())) {
      uses_left_.resize(n + 1, 1);
      made_in_.resize(n + 1, none);
      read_in_.resize(n + 1, none);
    }
    if (plan_.is_scalar_work(n)) {
      scalars_.push_back(n);
    } else {
      if (!fits(n)) close();
      load_ = load_with(n);
      length_ = plan_.loop_length(n);
      sums_ += is_reduction(plan_.nodes[n].op) ? 1 : 0;
      loop_.push_back(n);
    }
    plan_.nodes[n].for_each_arg([&](int arg) {
      --uses_left_[arg];
      read_in_[arg] = kernel_;
    });
    made_in_[n] = kernel_;
  }

  /// What later instructions need is stored. The rest gets registers.
  void close() {
    Instruction kernel{Instruction::Kind::kernel};
    for (const std::vector<int>* part : {&loop_, &scalars_}) {
      for (const int n : *part) {
        if (uses_left_[n] > 0 || plan_.nodes[n].is_scalar) plan_.store(n);
      }
    }
    kernel.registers = assign_registers();
    kernel.length = loop_.empty() ? 0 : length_;
    kernel.begin = emit({});
    kernel.scalars_begin = emit(loop_);
    kernel.end = emit(scalars_);
    if (kernel.end > kernel.begin) plan_.instructions.push_back(kernel);
    loop_.clear();
    scalars_.clear();
    load_ = {};
    sums_ = 0;
    ++kernel_;
  }

 private:
  /// The vectors that the kernel would read, and store, if it ended here; and those of the latter that may
  /// yet get a register.
  struct Load {
    int reads = 0, results = 0, undecided = 0;
  };

  /// A scalar is known only after the loop.
  bool comes_too_late(int n) const { return plan_.nodes[n].is_scalar && made_in_[n] == kernel_; }
  bool is_new_read(int n) const {
    return !plan_.nodes[n].is_scalar && made_in_[n] != kernel_ && read_in_[n] != kernel_;
  }

  Load load_with(int n) const {
    Load load = load_;
    const auto& args = plan_.nodes[n].args;
    for (const int* arg = args.data(); arg != args.data() + args.size() && *arg != none; ++arg) {
      if (std::find(args.data(), arg, *arg) != arg) continue;
      load.reads += is_new_read(*arg) ? 1 : 0;
      const bool dies = uses_left_[*arg] == std::count(args.begin(), args.end(), *arg);
      if (dies && made_in_[*arg] == kernel_ && plan_.places[*arg].storage == none)
        load = {load.reads, load.results - 1, load.undecided - 1};
    }
    if (plan_.nodes[n].is_scalar) return load;
    return {load.reads, load.results + 1, load.undecided + (plan_.places[n].storage == none ? 1 : 0)};
  }

  bool fits(int n) const {
    bool is_late = false;
    plan_.nodes[n].for_each_arg([&](int arg) { is_late = is_late || comes_too_late(arg); });
    if (is_late || (!loop_.empty() && plan_.loop_length(n) != length_)) return false;
    const Load load = load_with(n);
    return load.reads + load.results <= max_vectors_ && load.undecided <= max_registers &&
           (sums_ < max_sums || !is_reduction(plan_.nodes[n].op));
  }

  /// Backward, so that a value takes its register at its last use and frees it where it is made.
  int assign_registers() {
    std::vector<int> free;
    int count = 0;
    for (auto n = loop_.rbegin(); n != loop_.rend(); ++n) {
      if (plan_.places[*n].in_register != none) free.push_back(plan_.places[*n].in_register);
      plan_.nodes[*n].for_each_arg([&](int arg) {
        Place& place = plan_.places[arg];
        if (made_in_[arg] != kernel_ || place.storage != none || place.in_register != none) return;
        if (free.empty()) free.push_back(count++);
        place.in_register = free.back();
        free.pop_back();
      });
    }
    return count;
  }

  /// Returns the new end of the code. A vector's copy onto itself is left out.
  int emit(const std::vector<int>& nodes) {
    for (const int n : nodes) {
      const Node& node = plan_.nodes[n];
      const bool is_idle = node.op == Op::copy && !node.is_scalar && plan_.variable_of(n) != none &&
                           plan_.variable_of(n) == plan_.variable_of(node.args[0]);
      if (!is_idle) plan_.code.push_back(n);
    }
    return static_cast<int>(plan_.code.size());
  }

  Plan& plan_;
  int max_vectors_;
  std::vector<int> uses_left_, made_in_, read_in_;  // by node; the last two hold kernels
  int kernel_ = 0;
  std::vector<int> loop_, scalars_;
  Index length_ = 0;
  int sums_ = 0;
  Load load_;
};

}  // namespace seidel::detail
