// Values that are their own flags: a place begins as a NaN that no thread posts.
#pragma once

#include <seidel/prepared/detail/format.hpp>
#include <seidel/sparse/detail/pack.hpp>
#include <seidel/support/detail/compiler.hpp>
#include <seidel/support/detail/scalar.hpp>

namespace seidel::detail {

/// Each real part is read and written whole, and is tested on its own.
template <class Value>
struct Posted {
  using Word = bits_t<real_t<typename ScalarOf<Value>::type>>;
  static constexpr int words = sizeof(Value) / sizeof(Word);
  static constexpr Word unsent = ~Word{0};

  Word word[words];

  /// A GPU compares 32 bits at a time, and the upper ones already make a NaN.
  KOKKOS_FUNCTION static bool is_unsent(Word bits) {
    return static_cast<std::uint32_t>(bits >> (8 * sizeof(Word) - 32)) == ~0U;
  }

  KOKKOS_FUNCTION static void clear(Value* place) {
    for (int w = 0; w < words; ++w) reinterpret_cast<volatile Word*>(place)[w] = unsent;
  }

  KOKKOS_FUNCTION static void post(Value* place, const Value& value) {
    const auto bits = detail::bit_cast<Posted>(value);
    for (int w = 0; w < words; ++w) {
      reinterpret_cast<volatile Word*>(place)[w] = is_unsent(bits.word[w]) ? unsent >> 1 : bits.word[w];
    }
  }

  KOKKOS_FUNCTION static Posted peek(const Value* place) {
    Posted seen;
    for (int w = 0; w < words; ++w) seen.word[w] = reinterpret_cast<const volatile Word*>(place)[w];
    return seen;
  }

  KOKKOS_FUNCTION bool has_arrived() const {
    bool arrived = true;
    for (int w = 0; w < words; ++w) arrived = arrived && !is_unsent(word[w]);
    return arrived;
  }
};

/// A place for each of `count` slots from `first` on.
template <class Value, class Ordinal>
struct Posts {
  Value* by_slot;
  Ordinal first, count;

  KOKKOS_FUNCTION bool holds(Ordinal slot) const {
    using Unsigned = std::make_unsigned_t<Ordinal>;
    return static_cast<Unsigned>(slot - first) < static_cast<Unsigned>(count);
  }

  KOKKOS_FUNCTION Value* place(Ordinal slot) const { return by_slot + slot; }
  KOKKOS_FUNCTION void post(Ordinal slot, const Value& value) const {
    Posted<Value>::post(place(slot), value);
  }
  KOKKOS_FUNCTION void clear(Ordinal slot) const { Posted<Value>::clear(place(slot)); }

  KOKKOS_FUNCTION Value await(Ordinal slot) const {
    while (true) {
      const auto seen = Posted<Value>::peek(place(slot));
      if (seen.has_arrived()) return detail::bit_cast<Value>(seen);
    }
  }

  /// Adds a chunk's products in a fixed order, once their operands are posted. It leaves out the slot
  /// `padding`.
  template <class Entries>
  KOKKOS_FORCEINLINE_FUNCTION void add_products(const Entries& entries, Ordinal padding, Value& sum) const {
    constexpr int in_flight = Entries::template operands_in_flight<Value>;
    SEIDEL_UNROLL(8)
    for (int begin = 0; begin < Entries::capacity; begin += in_flight) {
      const Ordinal* const slot = entries.column + begin;
      Posted<Value> operand[in_flight];
      // A post changes once in a launch, so the first look may go through the cache.
      SEIDEL_UNROLL(in_flight)
      for (int j = 0; j < in_flight; ++j)
        operand[j] = detail::bit_cast<Posted<Value>>(slot[j] == padding ? Value{} : Value(*place(slot[j])));
      for (bool is_late = true; is_late;) {
        is_late = false;
        SEIDEL_UNROLL(in_flight)
        for (int j = 0; j < in_flight; ++j) {
          if (operand[j].has_arrived()) continue;
          operand[j] = Posted<Value>::peek(place(slot[j]));
          is_late = true;
        }
      }
      SEIDEL_UNROLL(in_flight)
      for (int j = 0; j < in_flight; ++j)
        sum += entries.value[begin + j] * detail::bit_cast<Value>(operand[j]);
    }
  }
};

/// Two sets of posts for each side. A pass uses one and clears the other, so it needs no launch before it.
template <class Value>
struct PostSets {
  static constexpr int sets = 4;

  Value* values = nullptr;
  Index first = 0, count = 0;

  template <class Ordinal>
  KOKKOS_FUNCTION Posts<Value, Ordinal> open(int set) const {
    return {values + (set * count - first), static_cast<Ordinal>(first), static_cast<Ordinal>(count)};
  }
};

struct Ticket {
  int number;
  unsigned parities;  // a bit for each Side

  /// The one that is clear.
  KOKKOS_FUNCTION int set(Side behind) const { return 2 * behind + static_cast<int>(parities >> behind & 1); }
};

/// Numbers the teams of a launch as they start, or by their rank if there is no counter.
struct Tickets {
  std::uint64_t* counter = nullptr;  // with the parities in its upper half
  unsigned sides = 0;                // those that the launch passes, as bits

  /// The team that draws the last readies the counter for the next launch.
  template <class Team>
  KOKKOS_FUNCTION Ticket draw(const Team& team) const {
    if (counter == nullptr) return {team.league_rank(), 0};
    std::uint64_t drawn = 0;
    if (team.team_rank() == 0) {
      drawn = Kokkos::atomic_fetch_add(counter, std::uint64_t{1});
      if (static_cast<int>(drawn) + 1 == team.league_size())
        Kokkos::atomic_exchange(counter, (drawn >> 32 ^ sides) << 32);
    }
    team.team_broadcast(drawn, 0);
    return {static_cast<int>(drawn), static_cast<unsigned>(drawn >> 32)};
  }
};

/// What a workspace holds for the stages of bundles. Only the guesses are there if no team may wait.
template <class Value>
struct BundleBuffers {
  Value* guesses = nullptr;
  Value* posts = nullptr;
  std::uint64_t* counters = nullptr;  // by stage
};

}  // namespace seidel::detail
