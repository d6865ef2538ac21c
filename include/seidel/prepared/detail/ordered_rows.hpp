// Rows that read the new values of those before them.
//
// A pass along the schedule multiplies the triangle behind it, whose rows it has already updated, and perhaps
// the triangle ahead. Its row operation holds the arithmetic, and has these members:
//
//   x                             the vector that the triangles multiply and that the pass overwrites
//   behind(), ahead_product()     which triangles those are
//   load(p)                       all else that the row reads, with its old x as the member `x`
//   update(row)                   all that can be computed from that before the product is known
//   value(update, product)        its new x
//   weighs_by_inverse_diagonal()  whether that falls by the stored inverse times the product
//   store(p, update, value, sum)  writes all but x; `sum` is the product behind alone
//   take_ahead(p, product)        receives the product ahead, if that is taken first
//   prefetch_rows<n>(p, lead)     has a CPU fetch what n rows from p on will load and store
//   num_cases, is_case<k>()       common settings of its flags, for each of which a CPU compiles its own loop
//   labels()                      the StageLabels of its kernels
#pragma once

#include <seidel/prepared/detail/format.hpp>
#include <seidel/prepared/detail/row_kernels.hpp>

namespace seidel::detail {

enum class AheadProduct {
  skipped,
  with_row,  // added to the product behind
  first      // taken for a whole stage of bundles before any of its rows is updated
};

struct StageLabels {
  explicit StageLabels(const std::string& name)
      : level{name + "::forward", name + "::backward"},
        chains(name + "::chains"),
        tiles(name + "::tiles"),
        ahead(name + "::ahead"),
        bundles(name + "::bundles"),
        sync_free(name + "::sync_free") {}

  std::string level[2];  // by the Side behind
  std::string chains, tiles, ahead, bundles, sync_free;
};

template <class SomeTriangle, class Operation, int unroll>
struct OrderedRows {
  using Value = typename Operation::value_type;
  static constexpr bool is_lean = unroll == 0 && sizeof(Value) <= 8;

  SomeTriangle behind, ahead;
  Operation operation;

  /// Updates `count` rows of one slice that do not read each other.
  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void run(Index first, bool descends = false) const {
    Value behind_sums[count] = {};
    behind.template multiply<count, unroll>(first, operation.x, behind_sums, descends);
    // A loop for each statement lets a CPU take the rows in vector registers.
    Value values[count];
    for (int r = 0; r < count; ++r) values[r] = behind_sums[r];
    if (operation.ahead_product() == AheadProduct::with_row)
      ahead.template multiply<count, unroll>(first, operation.x, values, descends);
    typename Operation::Update rows[count];
    for (int r = 0; r < count; ++r) rows[r] = operation.update(operation.load(first + r));
    for (int r = 0; r < count; ++r) values[r] = operation.value(rows[r], values[r]);
    for (int r = 0; r < count; ++r) operation.x(first + r) = values[r];
    for (int r = 0; r < count; ++r) operation.store(first + r, rows[r], values[r], behind_sums[r]);
  }
};

/// The row operation that hands over the product ahead. In a stage of bundles nothing would hold back a row
/// that is read by an earlier one without reading it.
template <class Operation>
struct TakeAhead {
  Operation operation;
  KOKKOS_FUNCTION void operator()(Index p, const typename Operation::value_type& product) const {
    operation.take_ahead(p, product);
  }
};

/// For launches with too few rows to hide a GPU's latency by their number, which leave registers to spare.
template <class Space, class Value>
inline constexpr int unroll_for_few_rows = Backend<Space>::loads_in_flight > 1 && sizeof(Value) <= 8
                                               ? Backend<Space>::loads_in_flight
                                               : 0;

}  // namespace seidel::detail
