// What an operator's name stands for when a program runs: a matrix, a smoother or a function.
#pragma once

#include <functional>
#include <seidel/program/detail/listing.hpp>
#include <seidel/program/operators.hpp>
#include <seidel/smoother/smoother_base.hpp>
#include <seidel/sparse/detail/validate.hpp>
#include <seidel/sparse/spmv.hpp>

namespace seidel::detail {

using program::Future;

template <class Scalar, class Memory>
using Block = Kokkos::View<Scalar**, Kokkos::LayoutLeft, Memory, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

/// A caller's View, of whatever type.
template <class Scalar>
struct BoundVector {
  const Scalar* data = nullptr;
  Index length = 0;
  std::shared_ptr<const void> owner;
};

template <class Scalar, class Space, class Memory>
struct Binding {
  struct Arguments {
    Block<Scalar, Memory> output;
    Block<const Scalar, Memory> input;
    std::optional<Block<Scalar, Memory>> residual;
    bool from_output;  // a sweep from x
  };

  std::function<Future(const Space&, const Arguments&)> call;
  /// Refuses what has changed its size since it was bound. Its result changes whenever the launches of a call
  /// may.
  std::function<std::uint64_t()> edition;
  bool is_replayable = false;
  Cost matrix, vector;                      // of one pass over the matrix, and of each vector in it
  std::function<void(const Space&)> check;  // of the contents, until it has passed
};

inline void require_shape(const char* call, const OperatorKind& kind, Index rows, Index cols) {
  if (rows != kind.rows || cols != kind.cols)
    fail(call, "'", kind.name, "' was declared ", kind.rows, " by ", kind.cols,
         ", but is bound to one that is ", rows, " by ", cols);
}

template <class Scalar>
std::pair<Cost, Cost> product_costs(const OperatorKind& kind, Index entries, std::size_t index_size) {
  const auto count = static_cast<double>(entries);
  return {{0, count * static_cast<double>(sizeof(Scalar) + index_size)},
          {2 * count, static_cast<double>((kind.rows + kind.cols) * sizeof(Scalar))}};
}

template <class Scalar, class Space, class Memory, class Matrix>
Binding<Scalar, Space, Memory> bind_matrix(const char* call, const OperatorKind& kind, const Matrix& matrix) {
  const auto A = accept_matrix<Space>(call, matrix);
  if (kind.is_smoother) fail(call, "'", kind.name, "' was declared as a smoother, but is bound to a matrix");
  require_shape(call, kind, A.num_rows, A.num_cols);
  const auto [pass, each] = product_costs<Scalar>(kind, length(A.entries), sizeof(A.entries(0)));
  return {[A](const Space& space, const auto& given) {
            seidel::spmv(space, given.output, A, given.input);
            return Future{};
          },
          nullptr,
          true,
          pass,
          each,
          [A, where = concat(call, "(\"", kind.name, "\")")](const Space& space) {
            check_pattern(where.c_str(), space, A);
          }};
}

/// Without a sweep, it takes the smoother's default.
template <class Scalar, class Space, class Memory, class Smoother, class... MaybeSweep>
Binding<Scalar, Space, Memory> bind_smoother(const char* call, const OperatorKind& kind,
                                             const Smoother& smoother, const MaybeSweep&... sweep) {
  if (!kind.is_smoother) fail(call, "'", kind.name, "' is bound to a smoother, but was not declared as one");
  const auto edition = [call, kind, &smoother, sweep...] {
    require_shape(call, kind, smoother.num_rows(), smoother.num_cols());
    (check_count(call, sweep.count), ...);
    (smoother.impl_engine().check_sweep(call, sweep.direction, accept_omega<Scalar>(call, sweep.omega)), ...);
    return smoother.impl_engine().edition();
  };
  edition();
  const auto [pass, each] =
      product_costs<Scalar>(kind, smoother.impl_engine().num_entries(), sizeof(smoother.order()(0)));
  return {[&smoother, sweep...](const Space& space, const auto& given) {
            const auto& [x, b, residual, from_x] = given;
            if (from_x && residual) smoother.apply_with_residual(space, x, b, *residual, sweep...);
            if (from_x && !residual) smoother.apply(space, x, b, sweep...);
            if (!from_x && residual) smoother.precondition_with_residual(space, x, b, *residual, sweep...);
            if (!from_x && !residual) smoother.precondition(space, x, b, sweep...);
            return Future{};
          },
          edition, true, pass, each};
}

/// A function of Seidel's own that only launches kernels, the same ones in every call, on the instance that
/// it is passed. A caller's may launch on its own copy of the run's instance, which a recording would miss.
template <class Function>
struct Replayable : Function {
  explicit Replayable(const Function& function) : Function(function) {}
};

template <class Function>
inline constexpr bool is_marked_replayable = false;
template <class Function>
inline constexpr bool is_marked_replayable<Replayable<Function>> = true;

template <class Scalar, class Space, class Memory, class Function>
Binding<Scalar, Space, Memory> bind_function(const char* call, const OperatorKind& kind, Function function) {
  if (kind.is_smoother)
    fail(call, "'", kind.name, "' was declared as a smoother, but is bound to a function");
  return {[function](const Space& space, const auto& given) mutable -> Future {
            if constexpr (std::is_void_v<decltype(function(space, given.output, given.input))>) {
              function(space, given.output, given.input);
              return {};
            } else {
              return function(space, given.output, given.input);
            }
          },
          nullptr,
          is_marked_replayable<Function>,
          {},
          {kind.traits.flops, kind.traits.bytes}};
}

/// A smoother is counted as a symmetric Gauss-Seidel sweep. The matrix is read once for every four vectors.
template <class SomeBinding>
Cost cost_of(const OperatorCall& call, const SomeBinding& binding) {
  const auto width = static_cast<Index>(call.outputs.size());
  const double passes = 1 + (call.starts.empty() ? 0 : 0.5) + (call.residuals.empty() ? 0 : 0.5);
  const double vectors = passes * static_cast<double>(width);
  return {vectors * binding.vector.flops,
          vectors * binding.vector.bytes +
              passes * static_cast<double>(divide_up(width, 4)) * binding.matrix.bytes};
}

}  // namespace seidel::detail
