// Grouping nodes into aggregates, with the same result for any number of threads.
//
// In each round, free nodes bid for themselves and their free neighbors along mutually strong links. A node
// whose bid is the highest on all of those becomes their root. At first only a node with no taken neighbor
// may bid, which makes whole neighborhoods; the last rounds fill the larger gaps between those. The rest join
// a neighbor.
#pragma once

#include <seidel/multigrid/detail/strength.hpp>

namespace seidel::detail {

/// The number of a node or an aggregate, or -1 for none.
template <class Csr>
using node_t = std::make_signed_t<typename Csr::ordinal_type>;

template <class Csr>
struct Auction {
  using Node = node_t<Csr>;
  enum class State : char { open, bidding, waiting_for_gaps, out };

  NodeMatrix<Csr> A;
  const float* links;
  const float* strongest;
  float least_share;
  Node *roots, *joined;    // for each node, before and after the rest have joined
  std::uint64_t* highest;  // bid for each node
  State* states;

  std::uint64_t round = 0;
  std::uint64_t admitted = 0;  // of every 256 nodes, since most bids of a crowd would be wasted
  Index least_free = 100;      // percent of a bidder's strong neighbors

  /// It differs for any two nodes, and exceeds those of earlier rounds.
  KOKKOS_FUNCTION std::uint64_t bid_of(Index node) const {
    constexpr std::uint64_t mask = (std::uint64_t{1} << 56) - 1;
    std::uint64_t hash = (static_cast<std::uint64_t>(node) + (round << 40)) * 0x9e3779b97f4a7c15 & mask;
    hash = (hash ^ hash >> 28) * 0xbf58476d1ce4e5b9 & mask;
    return round << 56 | hash;
  }

  /// A link that only one side finds strong may lead from a soft gap to any of the stiff parts around it,
  /// which must not share an aggregate.
  KOKKOS_FUNCTION bool is_mutual(Index k) const {
    return links[k] > 0 && links[k] >= least_share * strongest[A.column(k)];
  }

  KOKKOS_FUNCTION void begin(Index node) const {
    roots[node] = -1;
    highest[node] = 0;
    states[node] = strongest[node] > 0 ? State::open : State::out;
  }

  KOKKOS_FUNCTION void bid(Index node) const {
    const bool wants_all = least_free == 100;
    if (states[node] == State::out || (states[node] == State::waiting_for_gaps && wants_all)) return;
    const std::uint64_t mine = bid_of(node);
    states[node] = roots[node] < 0 ? State::open : State::out;
    if (roots[node] >= 0 || (mine >> 48 & 255) >= admitted) return;
    const Index first = A.begin(node), end = A.end(node);
    Index strong = 0, available = 0;
    for (Index k = first; k < end; ++k) {
      const Index is_strong = is_mutual(k) ? 1 : 0;
      strong += is_strong;
      available += roots[A.column(k)] < 0 ? is_strong : 0;
    }
    if (available == 0 || 100 * available < least_free * strong) {
      states[node] = wants_all ? State::waiting_for_gaps : State::out;
      return;
    }
    states[node] = State::bidding;
    Kokkos::atomic_fetch_max(highest + node, mine);
    for (Index k = first; k < end; ++k) {
      if (is_mutual(k) && roots[A.column(k)] < 0) Kokkos::atomic_fetch_max(highest + A.column(k), mine);
    }
  }

  KOKKOS_FUNCTION void award(Index node) const {
    if (states[node] != State::bidding) return;
    const std::uint64_t mine = bid_of(node);
    if (highest[node] != mine) return;
    const Index first = A.begin(node), end = A.end(node);
    for (Index k = first; k < end; ++k) {
      if (highest[A.column(k)] > mine && is_mutual(k)) return;
    }
    roots[node] = static_cast<Node>(node);
    for (Index k = first; k < end; ++k) {
      if (highest[A.column(k)] == mine) roots[A.column(k)] = static_cast<Node>(node);
    }
  }

  /// A node that is left joins the aggregate that it is linked to the most, or else becomes one.
  KOKKOS_FUNCTION void join(Index node) const {
    joined[node] = roots[node];
    if (roots[node] >= 0 || strongest[node] == 0) return;
    auto best = static_cast<Node>(node);
    float most = 0;
    for (Index k = A.begin(node), end = A.end(node); k < end; ++k) {
      const Node root = links[k] > 0 ? roots[A.column(k)] : -1;
      if (root < 0 || root == best) continue;
      float sum = 0;
      for (Index j = k; j < end; ++j) sum += roots[A.column(j)] == root ? links[j] : 0;
      if (sum > most) best = root;
      most = larger(most, sum);
    }
    joined[node] = best;
  }
};

enum class AuctionStep { begin, bid, award, join };

template <class Csr, AuctionStep step>
struct RunAuction {
  Auction<Csr> auction;

  KOKKOS_FUNCTION void operator()(Index node) const {
    if constexpr (step == AuctionStep::begin) auction.begin(node);
    if constexpr (step == AuctionStep::bid) auction.bid(node);
    if constexpr (step == AuctionStep::award) auction.award(node);
    if constexpr (step == AuctionStep::join) auction.join(node);
  }
};

template <class Node>
struct IsRoot {
  const Node* roots;
  KOKKOS_FUNCTION Index operator()(Index node) const { return roots[node] == node ? 1 : 0; }
};

template <class Node>
struct NumberByRoot {
  const Node* numbers;
  Node* roots;
  KOKKOS_FUNCTION void operator()(Index node) const {
    roots[node] = roots[node] < 0 ? -1 : numbers[roots[node]];
  }
};

template <class Csr>
struct Aggregates {
  Array<node_t<Csr>, typename Csr::memory_space> of_node;  // -1 for a node without links
  Index count;
};

/// They are numbered in the order of their roots, which keeps neighbors near each other.
template <class Space, class Csr>
Aggregates<Csr> find_aggregates(const Space& space, const Strength<Csr>& level) {
  using Memory = typename Csr::memory_space;
  static const std::string label = "seidel::Multigrid::aggregate";
  const Index nodes = level.A.blocks.num_rows;
  const auto roots = allocate<node_t<Csr>, Memory>(space, label, nodes + 1),
             joined = allocate<node_t<Csr>, Memory>(space, label, nodes);
  const auto highest = allocate<std::uint64_t, Memory>(space, label, nodes);
  const auto states = allocate<typename Auction<Csr>::State, Memory>(space, label, nodes);
  Auction<Csr> auction{level.A,      level.links,   level.strongest, level.least_share,
                       roots.data(), joined.data(), highest.data(),  states.data()};
  for_each(space, label, nodes, RunAuction<Csr, AuctionStep::begin>{auction});
  constexpr std::pair<int, int> rounds[] = {{16, 100},  {32, 100}, {64, 100}, {256, 100}, {256, 100},
                                            {256, 100}, {256, 70}, {256, 70}, {256, 70}};
  for (const auto& [admitted, least_free] : rounds) {
    ++auction.round;
    auction.admitted = admitted;
    auction.least_free = least_free;
    for_each(space, label, nodes, RunAuction<Csr, AuctionStep::bid>{auction});
    for_each(space, label, nodes, RunAuction<Csr, AuctionStep::award>{auction});
  }
  for_each(space, label, nodes, RunAuction<Csr, AuctionStep::join>{auction});
  const auto& numbers = roots;
  const Index count = scan_counts(space, label, numbers, IsRoot<node_t<Csr>>{joined.data()});
  for_each(space, label, nodes, NumberByRoot<node_t<Csr>>{numbers.data(), joined.data()});
  fence(space, label.c_str());
  return {joined, count};
}

}  // namespace seidel::detail
