// Putting the tasks in the order in which they run, and fusing neighbors in that order into kernels. Since a
// kernel takes only tasks that are ready, no fusion can form a cycle.
//
// A variable's new value is written straight into it if no task still needs the old one, so such a task is
// held back while others can run. If none can, the value goes to a temporary, and is copied at the end.
#pragma once

#include <deque>
#include <seidel/program/detail/kernel_builder.hpp>
#include <seidel/program/detail/ready_queue.hpp>
#include <seidel/program/detail/tasks.hpp>

namespace seidel::detail {

class Scheduler {
 public:
  Scheduler(Plan& plan, int max_vectors)
      : plan_(plan),
        tasks_(plan),
        kernels_(plan, max_vectors),
        missing_(tasks_.count_missing()),
        state_(tasks_.count, State::waiting),
        writer_(plan.declared.variables.size(), none),
        readers_left_(plan.declared.variables.size(), 0),
        first_sharer_(plan.size(), none),
        last_sharer_(plan.size(), none) {
    // A sweep's start shares its output's storage, and is written first. It is the later node.
    for (int n = 0; n < plan.size(); ++n) {
      if (home_of(n) != none) writer_[home_of(n)] = tasks_.task_of[n];
    }
    for (int call = 0; call < tasks_.calls; ++call) {
      for_each_old_value(call, [&](int variable) {
        if (writer_[variable] == call) writer_[variable] = none;  // it needs a temporary whenever it runs
      });
    }
    for (int task = 0; task < tasks_.count; ++task)
      for_each_old_value(task, [&](int variable) { ++readers_left_[variable]; });
  }

  void run() {
    for (int task = 0; task < tasks_.count; ++task) {
      if (missing_[task] == 0) offer(task);
    }
    while (true) {
      run_scalars();
      kernels_.close();
      if (const int task = pop(ready_); task != none) {
        task < tasks_.calls ? run_call(task) : run_kernel(task);
      } else if (const int held = pop(held_); held != none) {
        admit(held);
      } else if (!pending_.empty()) {
        wait();
      } else {
        return copy_displaced();
      }
    }
  }

 private:
  enum class State : char { waiting, held, ready, started };
  using Queue = ReadyQueue<std::pair<Index, int>>;  // priorities and negated tasks, so calls come first

  bool communicates(int task) const {
    return task < tasks_.calls && plan_.kind_of(plan_.calls[task]).traits.communicates;
  }

  int home_of(int n) const {
    return plan_.places[n].storage == none ? none : plan_.storages[plan_.places[n].storage].home;
  }

  /// The storages that the task is the first to write, and that should lie in a variable.
  template <class Visit>
  void for_each_home(int task, const Visit& visit) {
    for (const int n : tasks_.members[task]) {
      if (home_of(n) != none && writer_[home_of(n)] == task) visit(plan_.storages[plan_.places[n].storage]);
    }
  }

  /// A kernel may overwrite an entry that it has just read. A call may not.
  template <class Visit>
  void for_each_old_value(int task, const Visit& visit) const {
    for (const int operand : tasks_.operands[task]) {
      const Node& node = plan_.nodes[plan_.base(operand)];
      if (node.op == Op::variable && (writer_[node.which] != task || task < tasks_.calls))
        visit(static_cast<int>(node.which));
    }
  }

  /// For a task whose operands are all there.
  void offer(int task) {
    bool overwrites = false;
    for_each_home(task,
                  [&](Storage& storage) { overwrites = overwrites || readers_left_[storage.home] > 0; });
    if (!overwrites || communicates(task)) return admit(task);
    state_[task] = State::held;
    held_.push({tasks_.priority[task], -task});
  }

  void admit(int task) {
    state_[task] = State::ready;
    if (task >= tasks_.calls && plan_.is_scalar_work(tasks_.root(task))) return scalars_.push_back(task);
    ready_.push({tasks_.priority[task], -task});
    // A huge task would be tried, and would fail, for every kernel that shares an operand with it.
    if (task < tasks_.calls || tasks_.operands[task].size() > 256) return;
    for (const int n : tasks_.operands[task]) {
      const auto link = static_cast<int>(sharers_.size());
      sharers_.push_back({task, none});
      (first_sharer_[n] == none ? first_sharer_[n] : sharers_[last_sharer_[n]].next) = link;
      last_sharer_[n] = link;
      if (kernels_.touches(n)) shared_.push_back(n);
    }
  }

  int pop(Queue& queue) {
    for (; !queue.empty(); queue.pop()) {
      const int task = -queue.top().second;
      if (state_[task] == (&queue == &held_ ? State::held : State::ready)) return task;
    }
    return none;
  }

  void start(int task) {
    state_[task] = State::started;
    for_each_home(task, [&](Storage& storage) {
      if (readers_left_[storage.home] == 0) storage.variable = storage.home;
    });
  }

  void release(int task) {
    if (--missing_[task] == 0) offer(task);
  }

  void finish(int task) {
    for_each_old_value(task, [&](int variable) {
      const int writer = writer_[variable];
      if (--readers_left_[variable] == 0 && writer != none && state_[writer] == State::held) offer(writer);
    });
    for (const int follower : tasks_.followers[task]) release(follower);
  }

  void run_call(int call) {
    start(call);
    plan_.instructions.push_back({Instruction::Kind::call, call});
    if (!communicates(call)) return finish(call);
    pending_.push_back(call);
    if (tasks_.next_exchange[call] != none) release(tasks_.next_exchange[call]);
  }

  void wait() {
    const int call = pending_.front();
    pending_.pop_front();
    plan_.instructions.push_back({Instruction::Kind::wait, call});
    finish(call);
  }

  void append(int task) {
    start(task);
    for (const int n : tasks_.members[task]) kernels_.append(n);
    finish(task);
  }

  void run_scalars() {
    for (; !scalars_.empty(); scalars_.pop_front()) append(scalars_.front());
  }

  /// Goes on with the ready tasks that share an operand with those taken, or read their results, while they
  /// fit.
  void run_kernel(int first) {
    const auto take = [&](int task) {
      shared_.insert(shared_.end(), tasks_.operands[task].begin(), tasks_.operands[task].end());

      append(task);
    };
    shared_.clear();
    for (take(first); !shared_.empty(); shared_.pop_front()) {
      for (int& link = first_sharer_[shared_.front()]; link != none; link = sharers_[link].next) {
        const int task = sharers_[link].task;
        if (state_[task] != State::ready) continue;
        if (!kernels_.has_room(tasks_.root(task), tasks_.operands[task])) break;
        take(task);
      }
    }
  }

  void copy_displaced() {
    for (int v = 0; v < static_cast<int>(writer_.size()); ++v) {
      const Variable& variable = plan_.declared.variables[v];
      if (variable.assigned == none || plan_.storages[plan_.places[variable.assigned].storage].variable == v)
        continue;
      const int storage = plan_.add_storage(plan_.nodes[variable.node].length);
      plan_.storages[storage].variable = plan_.storages[storage].home = v;
      kernels_.append(plan_.add_copy(variable.assigned, variable.node, {storage}));
    }
    kernels_.close();
  }

  struct Sharer {
    int task, next;
  };

  Plan& plan_;
  Tasks tasks_;
  KernelBuilder kernels_;
  std::vector<int> missing_;
  std::vector<State> state_;
  std::vector<int> writer_,
      readers_left_;  // by variable: the first task to write it, and those that need it as it is
  Queue ready_, held_;
  std::deque<int> scalars_, pending_;
  std::deque<int> shared_;  // nodes of the open kernel whose readers are yet to be tried
  // For each node, a queue of the ready tasks that read it.
  std::vector<Sharer> sharers_;
  std::vector<int> first_sharer_, last_sharer_;
};

}  // namespace seidel::detail
