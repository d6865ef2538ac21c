#pragma once

#include <deque>
#include <queue>

namespace seidel::detail {

/// A priority queue, greatest first. Work mostly becomes ready in the order in which it should run, and
/// such items bypass the heap.
template <class Item>
class ReadyQueue {
 public:
  bool empty() const { return run_.empty() && heap_.empty(); }
  const Item& top() const { return is_run_first() ? run_.front() : heap_.top(); }
  void pop() { is_run_first() ? run_.pop_front() : heap_.pop(); }
  void push(const Item& item) {
    run_.empty() || item < run_.back() ? run_.push_back(item) : heap_.push(item);
  }

 private:
  bool is_run_first() const { return heap_.empty() || (!run_.empty() && heap_.top() < run_.front()); }

  std::deque<Item> run_;  // descending
  std::priority_queue<Item> heap_;
};

}  // namespace seidel::detail
