// The units of scheduling, and what each must wait for.
//
// A task is a call, or a node of a kernel together with the vectors that only it needs. Those are computed
// when it is and no sooner, so that they need not be stored.
#pragma once

#include <algorithm>
#include <seidel/program/detail/plan.hpp>

namespace seidel::detail {

struct Tasks {
  int calls;  // call c is task c, and the rest follow
  int count;
  std::vector<int> task_of;        // by node; none for those that compute nothing
  Lists members;                   // by task; the last is the one that the others serve
  Lists operands;                  // by task: the nodes outside it that it reads, once each
  Lists followers;                 // by task: those that need its results
  std::vector<int> next_exchange;  // by call: the communicating one that may start once it has
  std::vector<Index> priority;

  explicit Tasks(const Plan& plan)
      : calls(static_cast<int>(plan.calls.size())),
        count(calls),
        task_of(plan.size(), none),
        next_exchange(calls, none) {
    number_tasks(plan);
    members = Lists(count, [&](const auto& add) {
      for (int n = 0; n < plan.size(); ++n) {
        if (task_of[n] != none) add(task_of[n], n);
      }
    });
    operands = Lists(count, [&](const auto& add) { list_operands(plan, add); });
    followers = Lists(count, [&](const auto& add) {
      for (int task = 0; task < count; ++task) {
        for (const int n : operands[task]) {
          if (task_of[plan.base(n)] != none) add(task_of[plan.base(n)], task);
        }
      }
    });
    for (int call = calls - 1, later = none; call >= 0; --call) {
      if (plan.kind_of(plan.calls[call]).traits.communicates)
        next_exchange[call] = std::exchange(later, call);
    }
    spread_priorities(plan);
  }

  int root(int task) const { return *(members[task].end() - 1); }

  /// For each task, the results and the starts that it waits for.
  std::vector<int> count_missing() const {
    std::vector<int> missing(count, 0);
    for (int task = 0; task < count; ++task) for_each_later(task, [&](int later) { ++missing[later]; });
    return missing;
  }

 private:
  template <class Visit>
  void for_each_later(int task, const Visit& visit) const {
    for (const int follower : followers[task]) visit(follower);
    if (task < calls && next_exchange[task] != none) visit(next_exchange[task]);
  }

  void number_tasks(const Plan& plan) {
    for (int call = 0; call < calls; ++call)
      plan.for_each_written({Instruction::Kind::call, call}, [&](int n) { task_of[n] = call; });
    const auto is_computed = [&](int n) { return plan.uses[n] > 0 && is_in_kernel(plan.nodes[n].op); };
    const auto is_private = [&](int n) {
      return is_computed(n) && plan.uses[n] == 1 && !plan.nodes[n].is_scalar &&
             plan.places[n].storage == none;
    };
    for (int n = 0; n < plan.size(); ++n) {
      if (is_computed(n) && !is_private(n)) task_of[n] = count++;
    }
    for (int n = plan.size() - 1; n >= 0; --n) {
      if (!is_computed(n)) continue;
      plan.nodes[n].for_each_arg([&](int arg) {
        if (is_private(arg)) task_of[arg] = task_of[n];
      });
    }
  }

  template <class Add>
  void list_operands(const Plan& plan, const Add& add) const {
    std::vector<int> last_reader(plan.size(), none);
    for (int task = 0; task < count; ++task) {
      const auto read = [&](int n) {
        if (task_of[n] != task && std::exchange(last_reader[n], task) != task) add(task, n);
      };
      if (task < calls) {
        plan.for_each_read({Instruction::Kind::call, task}, read);
      } else {
        for (const int n : members[task]) plan.nodes[n].for_each_arg(read);
      }
    }
  }

  /// A task is as urgent as any that waits for it. Among equals, communication comes first.
  void spread_priorities(const Plan& plan) {
    std::vector<int> missing = count_missing(), order;
    for (int task = 0; task < count; ++task) {
      if (missing[task] == 0) order.push_back(task);
    }
    for (std::size_t k = 0; k < order.size(); ++k) {
      for_each_later(order[k], [&](int later) {
        if (--missing[later] == 0) order.push_back(later);
      });
    }
    priority.assign(count, 0);
    for (auto task = order.rbegin(); task != order.rend(); ++task) {
      Index& own = priority[*task];
      if (*task < calls) {
        const OperatorTraits& traits = plan.kind_of(plan.calls[*task]).traits;
        own = Index{2} * traits.priority + (traits.communicates ? 1 : 0);
      }
      // What has no priority of its own must not lift a negative one.
      for_each_later(*task, [&](int later) {
        if (priority[later] > 0) own = std::max(own, priority[later]);
      });
    }
  }
};

}  // namespace seidel::detail
