// Getting a reduction's results to the caller: as values, or in a View.
#pragma once

#include <seidel/reduce/detail/workspace.hpp>
#include <seidel/support/detail/columns.hpp>
#include <tuple>
#include <vector>

namespace seidel::detail {

/// A result View of rank 0, 1 or 2 as columns, once its extents are checked.
template <class Result, int rank, class View>
Columns<Result> result_columns(const char* call, const View& view, Index rows, Index count = 1) {
  static_assert(
      Kokkos::is_view<View>::value && rank_of<View> == rank,
      "A result View has rank 0 for a vector, rank 1 for a multivector or for segments, and rank 2 for "
      "the inner products of two multivectors or for their segments.");
  static_assert(std::is_same_v<typename View::value_type, Result>,
                "A result View must hold the reduction's result type, and not be const.");
  if constexpr (rank == 0) {
    if (view.data() == nullptr) fail(call, "the result View is not allocated; give it a label");
    return {view.data(), 1, 1, 1};
  } else {
    const auto columns = columns_of<Result, typename View::execution_space>(view);
    if (columns.rows != rows || columns.count != count) {
      fail(call, "the result is ", columns.rows, " by ", columns.count, ", but it must be ", rows, " by ",
           count);
    }
    return columns;
  }
}

/// One column's result may be stored before the next column is read.
template <class Result, class Terms>
void require_apart(const char* call, const Columns<Result>& results, const Terms& terms) {
  if (results.rows == 1 || !terms.reads(results)) return;
  for (Index j = 0; j < results.rows; ++j) {  // entry by entry, the test is exact
    if (terms.reads(Columns<Result>{&results(j), 1, 1, 0}))
      fail(call, "the result and the vectors overlap in memory");
  }
}

/// Room for results that the call waits for.
template <class Result, class Space>
Workspace<Result, ResultMemory<Space>> host_results(const char* call, const Space& space, Index count) {
  refuse_capture(call, space);
  return {space, count};
}

/// Results for the host: one value for a vector, and a std::vector for a multivector.
template <class Space, class Result, int rank>
class ToValues {
 public:
  static constexpr bool waits = true;

  ToValues(const char* call, const Space& space, Index count)
      : buffer_(host_results<Result>(call, space, count)), count_(count) {}

  Columns<Result> output() const { return {buffer_.data(), count_, 1, 1}; }

  auto collect() const {
    if constexpr (rank == 1) {
      return std::tuple<Result>(*buffer_.data());
    } else {
      return std::tuple<std::vector<Result>>(std::vector<Result>(buffer_.data(), buffer_.data() + count_));
    }
  }

 private:
  Workspace<Result, ResultMemory<Space>> buffer_;
  Index count_;
};

/// Results for a View. A kernel writes one that it can reach; a host View is filled after a wait.
template <class Space, class Result, class Memory>
class ToView {
 public:
  static constexpr bool waits = !can_access<Space, Memory>;
  static_assert(!waits || can_access<Kokkos::DefaultHostExecutionSpace, Memory>,
                "A result View must be accessible to the execution space or to the host.");

  ToView(const char* call, const Space& space, const Columns<Result>& view)
      : view_(view),
        buffer_(waits ? host_results<Result>(call, space, view.rows * view.count)
                      : decltype(buffer_)(space, 0)) {}

  Columns<Result> output() const {
    return waits ? Columns<Result>{buffer_.data(), view_.rows, view_.count, 1, view_.rows} : view_;
  }

  std::tuple<> collect() const {
    for (Index j = 0; waits && j < view_.count; ++j) {
      for (Index i = 0; i < view_.rows; ++i) view_(i, j) = output()(i, j);
    }
    return {};
  }

 private:
  Columns<Result> view_;
  Workspace<Result, ResultMemory<Space>> buffer_;
};

struct ToNowhere {
  static constexpr bool waits = false;
  static std::tuple<> collect() { return {}; }
};

/// Waits if any delivery needs it, and returns the values that are for the host.
template <class Space, class... Deliveries>
auto collect(const Space& space, const char* call, const Deliveries&... deliveries) {
  if ((Deliveries::waits || ...)) fence(space, call);
  return std::tuple_cat(deliveries.collect()...);
}

}  // namespace seidel::detail
