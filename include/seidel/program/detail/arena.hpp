// Giving each temporary an address in one array, for no longer than it lives.
#pragma once

#include <map>
#include <seidel/program/detail/plan.hpp>
#include <set>

namespace seidel::detail {

/// Best fit. Gaps that touch are joined, so that vectors of all different lengths still share memory.
class Arena {
 public:
  Index size() const { return size_; }

  Index take(Index elements) {
    const Index wanted = rounded(elements);
    const auto gap = by_size_.lower_bound({wanted, 0});
    if (gap == by_size_.end()) {
      size_ = larger(size_, top_ + wanted);
      return std::exchange(top_, top_ + wanted);
    }
    const auto [room, address] = *gap;
    remove_gap(by_address_.find(address));
    if (room > wanted) add_gap(address + wanted, room - wanted);
    return address;
  }

  void give_back(Index address, Index elements) {
    Index end = address + rounded(elements);
    auto next = by_address_.lower_bound(address);
    if (next != by_address_.begin() && std::prev(next)->first + std::prev(next)->second == address) {
      address = std::prev(next)->first;
      remove_gap(std::prev(next));
    }
    if (next != by_address_.end() && next->first == end) {
      end += next->second;
      remove_gap(next);
    }
    if (end == top_) {
      top_ = address;
    } else {
      add_gap(address, end - address);
    }
  }

 private:
  /// Keeps every vector aligned to a GPU's cache line.
  static Index rounded(Index elements) { return 32 * divide_up(larger<Index>(elements, 1), 32); }

  void add_gap(Index address, Index room) {
    by_address_.emplace(address, room);
    by_size_.emplace(room, address);
  }

  void remove_gap(std::map<Index, Index>::iterator gap) {
    by_size_.erase({gap->second, gap->first});
    by_address_.erase(gap);
  }

  Index top_ = 0, size_ = 0;
  std::map<Index, Index> by_address_;
  std::set<std::pair<Index, Index>> by_size_;
};

/// The arena begins with the constants, and a place for each variable that is used if it is a scalar.
inline void assign_addresses(Plan& plan) {
  const auto constants = static_cast<Index>(plan.declared.constants.size());
  Arena arena;
  arena.take(constants + static_cast<Index>(plan.declared.variables.size()));
  for (Storage& storage : plan.storages) {
    if (storage.variable != none) storage.address = constants + storage.variable;
  }
  const auto for_each_storage = [&](const Instruction& instruction, const auto& visit) {
    const auto touch = [&](int n) {
      if (plan.place(n).storage != none) visit(plan.place(n).storage);
    };
    plan.for_each_read(instruction, touch);
    plan.for_each_written(instruction, touch);
  };
  std::vector<const Instruction*> last_use(plan.storages.size(), nullptr);
  for (const Instruction& instruction : plan.instructions) {
    for_each_storage(instruction, [&](int s) {
      if (plan.storages[s].address < 0) last_use[s] = &instruction;
    });
  }
  for (const Instruction& instruction : plan.instructions) {
    for_each_storage(instruction, [&](int s) {
      if (plan.storages[s].address < 0) plan.storages[s].address = arena.take(plan.storages[s].size);
    });
    for_each_storage(instruction, [&](int s) {
      if (last_use[s] != &instruction) return;
      arena.give_back(plan.storages[s].address, plan.storages[s].size);
      last_use[s] = nullptr;
    });
  }
  plan.arena_size = arena.size();
}

}  // namespace seidel::detail
