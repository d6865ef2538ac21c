// A value that is its own flag: its place begins as a NaN that no thread posts.
#pragma once

#include <seidel/sparse/detail/pack.hpp>
#include <seidel/support/detail/scalar.hpp>

namespace seidel::detail {

/// Each real part is read and written whole, and is tested on its own.
template <class Value>
struct Posted {
  using Word = bits_t<real_t<typename ScalarOf<Value>::type>>;
  static constexpr int words = sizeof(Value) / sizeof(Word);
  static constexpr Word unsent = ~Word{0};

  Word word[words];

  KOKKOS_FUNCTION static void clear(Value* place) {
    for (int w = 0; w < words; ++w) reinterpret_cast<volatile Word*>(place)[w] = unsent;
  }

  KOKKOS_FUNCTION static void post(Value* place, const Value& value) {
    const auto bits = detail::bit_cast<Posted>(value);
    for (int w = 0; w < words; ++w) {
      reinterpret_cast<volatile Word*>(place)[w] = bits.word[w] == unsent ? unsent - 1 : bits.word[w];
    }
  }

  KOKKOS_FUNCTION static Posted peek(const Value* place) {
    Posted seen;
    for (int w = 0; w < words; ++w) seen.word[w] = reinterpret_cast<const volatile Word*>(place)[w];
    return seen;
  }

  KOKKOS_FUNCTION bool has_arrived() const {
    bool arrived = true;
    for (int w = 0; w < words; ++w) arrived = arrived && word[w] != unsent;
    return arrived;
  }
};

}  // namespace seidel::detail
