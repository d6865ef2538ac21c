// Sums and dots without rounding errors: the same bits for any order of the input, on any backend.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <seidel/reduce/detail/delivery.hpp>
#include <seidel/reduce/detail/exact_kernel.hpp>
#include <vector>

namespace seidel {
namespace detail::exact {

/// Depends on a type, so that only a use of the exact sums fails to compile.
template <class Scalar>
inline constexpr bool keeps_ieee_arithmetic =
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
    false;
#else
    true;
#endif

}  // namespace detail::exact

/// A sum held without error, on the host. It starts at zero, and is trivially copyable.
template <class Scalar = double>
class ExactSum {
  static_assert(detail::is_supported_scalar<Scalar>,
                "seidel::ExactSum holds float, double or their Kokkos::complex.");
  static_assert(detail::exact::keeps_ieee_arithmetic<Scalar>,
                "Seidel's exact sums cannot be compiled with -ffast-math.");

 public:
  /// To merge sums across MPI ranks, add these words up, as MPI_INT64_T under MPI_SUM.
  static constexpr int num_words = detail::exact::parts_of<Scalar> * detail::exact::words;
  std::int64_t* words() { return words_.data(); }
  const std::int64_t* words() const { return words_.data(); }

  ExactSum& operator+=(const ExactSum& other) {
    for (int w = 0; w < num_words; ++w) words_[w] += other.words_[w];
    for (int w = 0; w < num_words; w += detail::exact::words) detail::exact::normalize(words() + w);
    return *this;
  }

  /// The nearest Scalar; ties go to even.
  Scalar value() const {
    using Real = detail::real_t<Scalar>;
    auto copy = words_;
    const Real real = detail::exact::round<Real>(copy.data());
    if constexpr (detail::is_complex<Scalar>) {
      return {real, detail::exact::round<Real>(copy.data() + detail::exact::words)};
    } else {
      return real;
    }
  }

 private:
  std::array<std::int64_t, num_words> words_{};
};

namespace detail::exact {

template <class Space, class X>
Summands<Operand<X>> summands(const X& x) {
  static_assert(Operand<X>::template runs_on<Space>,
                "The execution space of seidel::exact_sum must be able to access x.");
  return {Operand<X>(x)};
}

template <class Space, class X, class Y>
Products<Operand<X>, Operand<Y>> products(const X& x, const Y& y) {
  static_assert(Operand<X>::template runs_on<Space> && Operand<Y>::template runs_on<Space>,
                "The execution space of seidel::exact_dot must be able to access x and y.");
  const Products<Operand<X>, Operand<Y>> terms{Operand<X>(x), Operand<Y>(y)};
  require_same_shape("seidel::exact_dot", terms.x, terms.y);
  return terms;
}

/// Sum j of those whose words, not yet normalized, lie one after another.
template <class Accumulator>
Accumulator from_words(const std::int64_t* all, Index j) {
  Accumulator unnormalized;
  std::copy_n(all + j * Accumulator::num_words, Accumulator::num_words, unnormalized.words());
  return Accumulator() += unnormalized;
}

template <class Space, class Terms>
auto to_accumulators(const Space& space, const char* call, const Terms& terms) {
  using Accumulator = ExactSum<typename Terms::Scalar>;
  const Index count = terms.x.columns.count;
  const auto sums = host_results<Word>(call, space, count * Accumulator::num_words);
  add_exactly(space, call, terms, {sums.data(), {}});
  fence(space, call);
  const auto accumulator = [&](Index j) { return from_words<Accumulator>(sums.data(), j); };
  if constexpr (decltype(terms.x)::rank == 1) {
    return accumulator(0);
  } else {
    std::vector<Accumulator> all(count);
    for (Index j = 0; j < count; ++j) all[j] = accumulator(j);
    return all;
  }
}

template <class Space, class Result, class Terms>
void to_view(const Space& space, const char* call, const Result& result, const Terms& terms) {
  using Scalar = typename Terms::Scalar;
  static_assert(keeps_ieee_arithmetic<Scalar>, "Seidel's exact sums cannot be compiled with -ffast-math.");
  const auto output =
      result_columns<Scalar, decltype(terms.x)::rank - 1>(call, result, terms.x.columns.count);
  require_apart(call, output, terms);
  const ToView<Space, Scalar, typename Result::memory_space> delivery(call, space, output);
  add_exactly(space, call, terms, {nullptr, delivery.output()});
  collect(space, call, delivery);
}

}  // namespace detail::exact

/// An ExactSum for a vector, and a std::vector of them for a multivector.
template <class Space, class X>
auto exact_sum(const Space& space, const X& x) {
  return detail::exact::to_accumulators(space, "seidel::exact_sum", detail::exact::summands<Space>(x));
}

/// The rounded sums into a View. Does not wait if the device can write it.
template <class Space, class Result, class X>
void exact_sum(const Space& space, const Result& result, const X& x) {
  detail::exact::to_view(space, "seidel::exact_sum", result, detail::exact::summands<Space>(x));
}

/// Conjugates x. The products are exact too, even those beyond the range of the type.
template <class Space, class X, class Y>
auto exact_dot(const Space& space, const X& x, const Y& y) {
  return detail::exact::to_accumulators(space, "seidel::exact_dot", detail::exact::products<Space>(x, y));
}

template <class Space, class Result, class X, class Y>
void exact_dot(const Space& space, const Result& result, const X& x, const Y& y) {
  detail::exact::to_view(space, "seidel::exact_dot", result, detail::exact::products<Space>(x, y));
}

}  // namespace seidel
