// Recognizing a matrix without keeping it.
#pragma once

#include <cstdint>
#include <seidel/reduce/reduce.hpp>
#include <seidel/sparse/csr.hpp>

namespace seidel::detail {

/// Hashes of the arrays in their stored order, whatever the types of the indices.
struct Fingerprint {
  std::uint64_t pattern, values;
  Index non_finite;  // values

  bool matches(const Fingerprint& other) const { return pattern == other.pattern && values == other.values; }
};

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

  KOKKOS_FUNCTION void join(Fingerprint& sum, const Fingerprint& more) const {
    sum = {sum.pattern + more.pattern, sum.values + more.values, sum.non_finite + more.non_finite};
  }

  KOKKOS_FUNCTION void add(Fingerprint& sum, const Term& term) const {
    using Bits = bits_t<real_t<Scalar>>;
    std::uint64_t bits{detail::bit_cast<Bits>(real_part(term.value))};
    if constexpr (is_complex<Scalar>) bits = mix(bits, detail::bit_cast<Bits>(term.value.imag()));
    const std::uint32_t low_key = scramble(static_cast<std::uint32_t>(term.i) + 1);
    const std::uint32_t high_key = scramble(low_key + static_cast<std::uint32_t>(term.i >> 32));
    // UMAC's NH, which is one 32-bit product. With 64-bit ones a GPU could not keep up with its memory.
    const auto hash = [&](std::uint64_t word) {
      return std::uint64_t{static_cast<std::uint32_t>(word) + low_key} *
             (static_cast<std::uint32_t>(word >> 32) + high_key);
    };
    join(sum, {hash(term.indices), hash(bits), is_finite(term.value) ? 0 : 1});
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

/// Reads the matrix once. One without values gets the same `pattern`.
template <class Space, class Matrix>
Fingerprint fingerprint(const Space& space, const Matrix& A) {
  using Reducer = TakeFingerprint<typename Matrix::scalar_type>;
  const UsersTerms<typename Reducer::Term, ElementsAt<Matrix>, 1> terms{
      {A.num_rows == 0 ? 0 : larger<Index>(A.num_rows + 1, length(A.entries)), 1}, {A}};
  return std::get<0>(reduce_as(space, "seidel::fingerprint", make_reduction(Reducer{}, terms)));
}

}  // namespace seidel::detail
