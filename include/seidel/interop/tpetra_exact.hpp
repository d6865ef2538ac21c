// Exact sums over Tpetra's multivectors: the same bits for any number of ranks, and any distribution.
#pragma once

#include <Tpetra_MultiVector.hpp>
#include <seidel/interop/detail/teuchos_ranks.hpp>
#include <seidel/reduce/exact.hpp>

namespace seidel {
namespace detail {

template <class Vectors>
auto local_column(const Vectors& x, std::size_t j) {
  return Kokkos::subview(x.getVector(j)->getLocalViewDevice(Tpetra::Access::ReadOnly), Kokkos::ALL, 0);
}

/// Adds up sum_of(j) over the ranks, for each column j of x.
template <class Vectors, class Check, class SumOf>
auto sum_over_ranks(const char* call, const Vectors& x, const Check& check, const SumOf& sum_of) {
  using Sum = ExactSum<typename Vectors::impl_scalar_type>;
  const TeuchosRanks ranks{x.getMap()->getComm()};
  std::vector<Sum> sums;
  std::vector<Index> words;
  const auto add_own_rows = [&] {
    check();
    for (std::size_t j = 0; j < x.getNumVectors(); ++j) {
      const Sum& sum = sums.emplace_back(sum_of(j));
      words.insert(words.end(), sum.words(), sum.words() + Sum::num_words);
    }
  };
  agree(call, ranks, add_own_rows, Shared{"the number of vectors", static_cast<Index>(x.getNumVectors())});
  if (!x.isDistributed()) return sums;
  ranks.sum(words.data(), static_cast<int>(words.size()));
  for (std::size_t j = 0; j < sums.size(); ++j)
    sums[j] = exact::from_words<Sum>(words.data(), static_cast<Index>(j));
  return sums;
}

}  // namespace detail

namespace tpetra {

/// Collective. A std::vector with an ExactSum for each column.
template <class... Types>
auto exact_sum(const Tpetra::MultiVector<Types...>& x) {
  const typename Tpetra::MultiVector<Types...>::execution_space space;
  return detail::sum_over_ranks(
      "seidel::tpetra::exact_sum", x, [] {},
      [&](std::size_t j) { return seidel::exact_sum(space, detail::local_column(x, j)); });
}

/// The same for the dot of each column of x, conjugated, with that of y.
template <class... Types>
auto exact_dot(const Tpetra::MultiVector<Types...>& x, const Tpetra::MultiVector<Types...>& y) {
  const char* const call = "seidel::tpetra::exact_dot";
  const typename Tpetra::MultiVector<Types...>::execution_space space;
  const auto check = [&] {
    if (x.getNumVectors() == y.getNumVectors()) return;
    detail::fail(call, "x has ", x.getNumVectors(), " columns, but y has ", y.getNumVectors());
  };
  return detail::sum_over_ranks(call, x, check, [&](std::size_t j) {
    return seidel::exact_dot(space, detail::local_column(x, j), detail::local_column(y, j));
  });
}

}  // namespace tpetra
}  // namespace seidel
