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

 private:
  void combine(Teuchos::EReductionType how, Index* values, int count) const {
    const std::vector<Index> own(values, values + count);
    Teuchos::reduceAll<int, Index>(*comm, how, count, own.data(), values);
  }
};

}  // namespace seidel::detail
