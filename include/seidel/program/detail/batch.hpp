// Gathering the applications of each operator into calls.
//
// It plays the step through. Whenever only applications are left to run, it takes the one with the most
// others still to follow it, and with it all of its kind that are ready. So no call depends on itself.
// Lengths play no part, and ranks that state the same step get the same calls in the same order.
#pragma once

#include <algorithm>
#include <seidel/program/detail/plan.hpp>
#include <seidel/program/detail/ready_queue.hpp>

namespace seidel::detail {

class Batcher {
 public:
  explicit Batcher(Plan& plan)
      : plan_(plan),
        count_(plan.size()),
        users_(count_, [&](const auto& add) { for_each_edge(add); }),
        missing_(count_, 0),
        height_(count_, 0),
        residual_(count_, none),
        ready_(4 * plan.declared.operators.size()) {
    for_each_edge([&](int /*arg*/, int n) { ++missing_[n]; });
    for (int n = count_ - 1; n >= 0; --n) {
      for (const int user : users_[n]) height_[n] = std::max(height_[n], height_[user]);
      if (plan.nodes[n].op == Op::apply) ++height_[n];
      if (plan.nodes[n].op == Op::residual && plan.uses[n] > 0) residual_[plan.nodes[n].args[0]] = n;
    }
  }

  void run() {
    for (int n = 0; n < count_; ++n) {
      if (plan_.uses[n] > 0 && plan_.nodes[n].args[0] == none) finish(n);
    }
    while (!queue_.empty()) {
      const int first = -queue_.top().second;
      queue_.pop();
      if (plan_.places[first].storage != none) continue;
      std::vector<int> members{first};
      if (plan_.declared.operators[plan_.nodes[first].which].traits.batches)
        members = std::exchange(ready_[form(first)], {});
      std::sort(members.begin(), members.end());
      add_call(members);
      for (const int n : members) finish(n);
    }
  }

 private:
  template <class Visit>
  void for_each_edge(const Visit& visit) const {
    for (int n = 0; n < count_; ++n) {
      if (plan_.uses[n] > 0) plan_.nodes[n].for_each_arg([&](int arg) { visit(arg, n); });
    }
  }

  /// Equal for the applications that can share a call.
  Index form(int n) const {
    return 4 * plan_.nodes[n].which + (plan_.nodes[n].args[1] != none ? 2 : 0) +
           (residual_[n] != none ? 1 : 0);
  }

  /// Also finishes all that can then run without a call.
  void finish(int first) {
    for (finished_.push_back(first); !finished_.empty();) {
      const int n = finished_.back();
      finished_.pop_back();
      for (const int user : users_[n]) {
        if (--missing_[user] > 0) continue;
        if (plan_.nodes[user].op == Op::apply) {
          ready_[form(user)].push_back(user);
          queue_.push({height_[user], -user});
        } else {
          finished_.push_back(user);
        }
      }
    }
  }

  /// A sweep overwrites its start, so that is always a copy. Inputs are copies where they must lie side by
  /// side.
  void add_call(const std::vector<int>& members) {
    const Node first = plan_.nodes[members[0]];
    const auto width = static_cast<Index>(members.size());
    const Index input_length = plan_.nodes[first.args[0]].length;
    const int inputs = width > 1 ? plan_.add_storage(width * input_length) : none;
    const int outputs = plan_.add_storage(width * first.length);
    const int residuals = residual_[members[0]] != none ? plan_.add_storage(width * input_length) : none;
    OperatorCall call{static_cast<int>(first.which)};
    for (Index j = 0; j < width; ++j) {
      const int n = members[j];
      const int input = plan_.nodes[n].args[0], start = plan_.nodes[n].args[1];
      const Place output{outputs, none, j * first.length};
      plan_.places[call.outputs.emplace_back(n)] = output;
      call.inputs.push_back(width > 1 ? plan_.add_copy(input, input, {inputs, none, j * input_length})
                                      : input);
      if (width == 1) plan_.store(plan_.base(input));
      if (start != none) call.starts.push_back(plan_.add_copy(start, start, output));
      if (residuals != none)
        plan_.places[call.residuals.emplace_back(residual_[n])] = {residuals, none, j * input_length};
    }
    plan_.calls.push_back(std::move(call));
  }

  Plan& plan_;
  int count_;  // of the nodes before any copies
  Lists users_;
  std::vector<int> missing_, height_, residual_, finished_;
  std::vector<std::vector<int>> ready_;    // by form
  ReadyQueue<std::pair<int, int>> queue_;  // heights and negated nodes
};

}  // namespace seidel::detail
