// A stage of many levels in one launch, for devices whose threads may wait for each other.
//
// Each row posts its new x in a mailbox that began as a NaN that no row posts, so the value is its own
// flag: a level costs one store and one load, and no fence. Teams draw rows in the sweep's order from a
// counter, so a row waits only for rows that a running thread holds, and the earliest of them never waits.
#pragma once

#include <seidel/launch/progress.hpp>
#include <seidel/smoother/detail/relax.hpp>

namespace seidel::detail {

/// Each real part is read and written whole, and is tested on its own.
template <class Value>
struct Mail {
  using Real = real_t<typename Value::scalar_type>;
  using Word = bits_t<Real>;
  static constexpr int words = sizeof(Value) / sizeof(Word);
  static constexpr Word unsent = ~Word{0};

  Word word[words];

  KOKKOS_FUNCTION static void clear(Value* box) {
    for (int w = 0; w < words; ++w) reinterpret_cast<volatile Word*>(box)[w] = unsent;
  }

  KOKKOS_FUNCTION static void post(Value* box, const Value& value) {
    const auto mail = detail::bit_cast<Mail>(value);
    for (int w = 0; w < words; ++w) {
      reinterpret_cast<volatile Word*>(box)[w] = mail.word[w] == unsent ? unsent - 1 : mail.word[w];
    }
  }

  KOKKOS_FUNCTION static Mail peek(const Value* box) {
    Mail mail;
    for (int w = 0; w < words; ++w) mail.word[w] = reinterpret_cast<const volatile Word*>(box)[w];
    return mail;
  }

  KOKKOS_FUNCTION bool has_arrived() const {
    bool arrived = true;
    for (int w = 0; w < words; ++w) arrived = arrived && word[w] != unsent;
    return arrived;
  }
};

/// Empties the mailboxes. It also takes the product ahead, since nothing would hold back a row that is read
/// by an earlier one without reading it.
template <class Split, class Value>
struct OpenWavefront {
  using Memory = typename Split::memory_space;

  Array<Value, Memory> mailbox;
  KeepRest<Split, Value> keep;  // its `kept` is empty if that has its values, or needs none
  Index* drawn;
  Index begin;

  KOKKOS_FUNCTION void operator()(Index p, const Value& ahead_sum) const {
    if (p == begin) *drawn = 0;
    Mail<Value>::clear(&mailbox(p - begin));
    if (keep.kept.data() != nullptr) keep(p, ahead_sum);
  }
};

template <class Space, class Split, class Value>
struct RelaxWavefront {
  static constexpr int depth = sizeof(Value) <= 8 ? 16 : 4;

  Relaxation<Split, Value> on;
  Value* mailbox;  // by position, for those of the stage alone
  Index* drawn;
  Index begin, end;

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    const Index low = slice_edge<Space>(begin);
    const Index high = slice_edge<Space>(end + Split::height - 1);
    while (true) {
      const Index first = draw(team, drawn);
      if (first >= high - low) return;
      const Index offset = first + team.team_rank();
      const Index p = on.half.behind == lower ? low + offset : high - 1 - offset;
      if (p >= begin && p < end) relax(p);
    }
  }

  /// A thread that is done stays in the loop with its warp, so that its post is not put off until the threads
  /// that need it have left.
  KOKKOS_FUNCTION void relax(Index p) const {
    const auto row = on.load(p);
    Index next = on.behind.row_begin(p);
    auto left = on.behind.width(p);
    decltype(on.behind.template chunk<depth>(0, 0)) entries;
    Mail<Value> operand[depth] = {};
    unsigned awaited = 0;
    Value sum{};
    const Lockstep warp;
    for (bool is_busy = true; warp.any(is_busy);) {
      if (!is_busy) continue;
      if (awaited == 0) {
        // The last chunk, which holds the nearest columns, is a full one.
        const int count = left == 0 ? 0 : static_cast<int>((left - 1) % depth) + 1;
        entries = on.behind.template chunk<depth>(next, count);
        next += Index{count} * Split::height;
        left -= count;
        SEIDEL_UNROLL(depth)
        for (int j = 0; j < depth; ++j) {
          const auto slot = static_cast<Index>(entries.column[j]);
          const bool is_in_stage = slot >= begin && slot < end;
          if (j < count && is_in_stage) awaited |= 1U << j;
          operand[j] = detail::bit_cast<Mail<Value>>(j < count && !is_in_stage ? on.x(slot) : Value{});
        }
      }
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j) {
        if ((awaited >> j & 1) != 0) operand[j] = Mail<Value>::peek(mailbox + entries.column[j]);
      }
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j) {
        if (operand[j].has_arrived()) awaited &= ~(1U << j);
      }
      if (awaited != 0) continue;
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j) sum += entries.value[j] * detail::bit_cast<Value>(operand[j]);
      if (left > 0) continue;
      Mail<Value>::post(mailbox + p, on.updated(row, sum));
      is_busy = false;
    }
    const Value value = on.updated(row, sum);
    on.x(p) = value;
    on.pass_on(p, row, value, sum);
  }
};

/// At most 128 registers, which leaves room for four teams on a core.
template <class Space, class Split, class Value>
struct BoundsFor<RelaxWavefront<Space, Split, Value>> {
  using type = Kokkos::LaunchBounds<512, 1>;
};

template <class Space, class Split, class Value, class Memory>
void relax_wavefront(const Space& space, const Method<Split>& method, Relaxation<Split, Value> on,
                     const Stage& stage, const Array<Value, Memory>& mailbox,
                     const Array<Index, Memory>& drawn) {
  using Vector = Array<Value, Memory>;
  static const std::string labels[] = {"seidel::GaussSeidel::open_wavefront",
                                       "seidel::GaussSeidel::wavefront"};
  const bool multiplies = on.half.ahead == Ahead::multiply;
  multiply_rows(space, labels[0], method, stage.begin, stage.end,
                Multiplicands<Vector>::only(opposite(on.half.behind), multiplies ? on.x : Vector()),
                OpenWavefront<Split, Value>{
                    mailbox, {on.order, multiplies ? on.kept : Vector(), on.b}, drawn.data(), stage.begin});
  if (multiplies) {
    on.half.ahead = Ahead::kept;
    on.b_is_kept = false;
  }

  // Enough levels are in flight for their loads to be done in time. More would only crowd the cache with
  // polls.
  constexpr int team_size = 128;
  const Index in_flight = 6 * stage.widest_step;
  launch::Request request;
  request.league_size = divide_up(smaller(in_flight, stage.end - stage.begin), team_size) + 4;
  request.tuned_team_size = is_host_space<Space> ? 1 : team_size;
  launch::parallel_for(space, labels[1], request,
                       RelaxWavefront<Space, Split, Value>{on, mailbox.data() - stage.begin, drawn.data(),
                                                           stage.begin, stage.end});
}

}  // namespace seidel::detail
