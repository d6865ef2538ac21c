// Recognizing a matrix without keeping it.
#pragma once

#include <cstdint>
#include <numeric>
#include <seidel/launch/detail/host_loops.hpp>
#include <seidel/launch/detail/memory_hints.hpp>
#include <seidel/reduce/reduce.hpp>
#include <seidel/sparse/csr.hpp>

namespace seidel::detail {

/// Hashes of the arrays in their stored order, whatever the types of the indices.
struct Fingerprint {
  std::uint64_t pattern, values;
  Index non_finite;  // values

  bool matches(const Fingerprint& other) const { return pattern == other.pattern && values == other.values; }

  KOKKOS_FUNCTION Fingerprint operator+(const Fingerprint& more) const {
    return {pattern + more.pattern, values + more.values, non_finite + more.non_finite};
  }
};

/// A term of UMAC's NH, which is one 32-bit product. With 64-bit ones a GPU could not keep up with its
/// memory.
KOKKOS_INLINE_FUNCTION std::uint64_t keyed_product(std::uint64_t word, std::uint64_t key) {
  return std::uint64_t{static_cast<std::uint32_t>(word) + static_cast<std::uint32_t>(key)} *
         (static_cast<std::uint32_t>(word >> 32) + static_cast<std::uint32_t>(key >> 32));
}

template <class Scalar>
KOKKOS_FUNCTION std::uint64_t word_of(const Scalar& value) {
  using Bits = bits_t<real_t<Scalar>>;
  std::uint64_t word{detail::bit_cast<Bits>(real_part(value))};
  if constexpr (is_complex<Scalar>) word = mix(word, detail::bit_cast<Bits>(value.imag()));
  return word;
}

template <class Scalar>
struct TakeFingerprint {
  using value_type = Fingerprint;

  /// Element i of each array, or 0 past its end.
  struct Term {
    Index i;
    std::uint64_t indices;
    Scalar value;
  };

  KOKKOS_FUNCTION Fingerprint identity() const { return {0, 0, 0}; }
  KOKKOS_FUNCTION Fingerprint result(const Fingerprint& sum) const { return sum; }

  KOKKOS_FUNCTION void join(Fingerprint& sum, const Fingerprint& more) const { sum = sum + more; }

  KOKKOS_FUNCTION void add(Fingerprint& sum, const Term& term) const {
    const std::uint32_t low_key = scramble(static_cast<std::uint32_t>(term.i) + 1);
    const std::uint32_t high_key = scramble(low_key + static_cast<std::uint32_t>(term.i >> 32));
    const std::uint64_t key = std::uint64_t{high_key} << 32 | low_key;
    join(sum, {keyed_product(term.indices, key), keyed_product(word_of(term.value), key),
               is_finite(term.value) ? 0 : 1});
  }

  KOKKOS_FUNCTION static std::uint32_t scramble(std::uint32_t word) {
    word *= 0x9e3779b1;
    word = (word ^ word >> 15) * 0x85ebca6b;
    return word ^ word >> 13;
  }
};

template <class Matrix>
struct ElementsAt {
  using Scalar = typename Matrix::scalar_type;
  Matrix A;

  KOKKOS_FUNCTION typename TakeFingerprint<Scalar>::Term operator()(Index i) const {
    const std::uint64_t offset = i <= A.num_rows ? A.row_map(i) : 0;
    const std::uint64_t column = i < length(A.entries) ? A.entries(i) : 0;
    return {i, (offset << 32) + (offset >> 32 << 31) + column,
            i < length(A.values) ? A.values(i) : Scalar(0)};
  }
};

/// The same for a CPU, which is slow to make a key for each element. As in UMAC, all blocks of an array share
/// their keys, and each block's hash is then mixed with its place.
template <class Matrix>
class BlockHashes {
 public:
  static constexpr int block = 256;

  explicit BlockHashes(const Matrix& A) : A_(A) {
    for (int j = 0; j < block; ++j) keys_[j] = mix(j, 0);
  }

  Fingerprint of_block(Index k) const {
    using Scalar = typename Matrix::scalar_type;
    const auto as_word = [](auto index) { return static_cast<std::uint64_t>(index); };
    std::uint32_t non_finite = 0;
    const std::uint64_t values = hash(A_.values, k, [&](const Scalar& value) {
      non_finite += is_finite(value) ? 0 : 1;
      return word_of(value);
    });
    return {mix(hash(A_.row_map, k, as_word), hash(A_.entries, k, as_word)), values, non_finite};
  }

 private:
  template <class View, class AsWord>
  std::uint64_t hash(const View& array, Index k, const AsWord& as_word) const {
    std::uint64_t sum = 0;
    const auto count = smaller<Index>(block, length(array) - k * block);
    if (count <= 0) return 0;
    const auto* const data = array.data() + k * block;
    prefetch_run<block>(data, 2 * block);
    for (Index j = 0; j < count; ++j) sum += keyed_product(as_word(data[j]), keys_[j]);
    return mix(sum, k);
  }

  const Matrix& A_;
  std::uint64_t keys_[block];
};

/// Reads the matrix once. One without values gets the same `pattern`.
template <class Space, class Matrix>
Fingerprint fingerprint(const Space& space, const Matrix& A) {
  using Reducer = TakeFingerprint<typename Matrix::scalar_type>;
  constexpr const char* label = "seidel::fingerprint";
  const Index size = A.num_rows == 0 ? 0 : larger<Index>(A.num_rows + 1, length(A.entries));
  if constexpr (Backend<Space>::coalesces) {
    const UsersTerms<typename Reducer::Term, ElementsAt<Matrix>, 1> terms{{size, 1}, {A}};
    return std::get<0>(reduce_as(space, label, make_reduction(Reducer{}, terms)));
  } else {
    fence(space, label);
    const BlockHashes<Matrix> hashes(A);
    const Parts parts = Parts::of(divide_up(size, hashes.block), size);
    std::vector<Fingerprint> sums(parts.count);
    run_host_tasks(space, label, parts.count, [&](Index part) {
      Fingerprint sum{};
      for (Index k = parts.begin(part), end = parts.end(part); k < end; ++k) sum = sum + hashes.of_block(k);
      sums[part] = sum;
    });
    return std::accumulate(sums.begin(), sums.end(), Fingerprint{});
  }
}

}  // namespace seidel::detail
