#pragma once

#include <Teuchos_CommHelpers.hpp>
#include <seidel/interop/detail/agreement.hpp>
#include <vector>

namespace seidel::detail {

struct TeuchosRanks {
  Teuchos::RCP<const Teuchos::Comm<int>> comm;

  int rank() const { return comm->getRank(); }
  int size() const { return comm->getSize(); }
  void minimum(Index* values, int count) const { combine(Teuchos::REDUCE_MIN, values, count); }
  void sum(Index* values, int count) const { combine(Teuchos::REDUCE_SUM, values, count); }
  void broadcast(int root, char* text, int count) const { Teuchos::broadcast(*comm, root, count, text); }
  double total(double own) const { return combined(Teuchos::REDUCE_SUM, own); }
  double largest(double own) const { return combined(Teuchos::REDUCE_MAX, own); }

 private:
  double combined(Teuchos::EReductionType how, double own) const {
    double all = 0;
    Teuchos::reduceAll<int, double>(*comm, how, 1, &own, &all);
    return all;
  }

  void combine(Teuchos::EReductionType how, Index* values, int count) const {
    const std::vector<Index> own(values, values + count);
    Teuchos::reduceAll<int, Index>(*comm, how, count, own.data(), values);
  }
};

}  // namespace seidel::detail
