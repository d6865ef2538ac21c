#pragma once

#include <seidel/prepared/detail/relaxation.hpp>
#include <seidel/smoother/detail/lay_out_in_order.hpp>
#include <seidel/smoother/detail/point_method.hpp>
#include <seidel/smoother/detail/sweep_plan.hpp>
#include <seidel/smoother/smoother_base.hpp>

namespace seidel {
namespace detail {

template <class Stored>
struct GaussSeidelMethod : PointMethod<Stored> {
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Memory = typename Stored::memory_space;
  using Options = GaussSeidelOptions<Scalar, typename Stored::ordinal_type, Kokkos::Device<Space, Memory>>;
  static constexpr const char* name = "seidel::GaussSeidel";
  static constexpr std::array keys{"auto", "multicolor", "natural", "cluster"};  // by Ordering
  static constexpr Splitting splitting = Splitting::sor;
  static constexpr bool sweeps_in_place = true;

  using PointMethod<Stored>::PointMethod;

  static Options read_options(ParameterReader& reader, const std::string& key) {
    auto options = read_point_options<Options>(reader);
    options.ordering =
        static_cast<Ordering>(std::find(std::begin(keys), std::end(keys), key) - std::begin(keys));
    read_order_keys(reader, options);
    return options;
  }

  /// A block matrix's own block size is the default wherever one can apply.
  static Options options_for(const char* call, Options options, Index matrix_block_size) {
    const bool is_by_rows = options.ordering == Ordering::cluster || options.colors || options.order ||
                            options.subset || options.block_size == 1;
    if (!is_by_rows) options.block_size = agreed_block_size(call, options.block_size, matrix_block_size);
    return options;
  }

  static Stored store(const char* call, const Space& space, const typename Stored::Csr& A,
                      const Options& options) {
    return PointMethod<Stored>::with_room_for_values(space, lay_out_in_order<Stored>(call, space, A, options),
                                                     options.precision);
  }

  template <class Value>
  struct Work {
    PermutedVector<Value> x, kept;
    BundleBuffers<Value> buffers;
  };

  template <class Value, class Pool>
  static Work<Value> make_work(const Space& space, const typename Stored::Layout& layout, Pool& pool) {
    return {pool.add_vector(space, layout), pool.add_vector(space, layout),
            pool.add_bundle_buffers(space, layout)};
  }

  template <class Value>
  static Relaxation<Stored, Value> relaxation(const Stored& matrix, const SweepArguments<Scalar>& given,
                                              const Work<Value>& work, const HalfSweep& half) {
    return {row_numbers(*matrix.layout, given),
            matrix.values.diagonal,
            work.x,
            work.kept.as_input(),
            work.kept,
            given.b,
            given.x,
            given.omega,
            half};
  }

  template <class Value>
  static Swept<Value> sweep(const StageRunner<Stored>& runner, const SweepArguments<Scalar>& given,
                            const Work<Value>& work) {
    const auto& layout = runner.layout;
    const SweepPlan plan(layout, given, Turns::fused);
    if (plan.gathers_apart) gather(runner.space, layout, work.kept, given.b);
    load_x(runner.space, layout, work.x, given);
    plan.for_each_stage(layout.stages, [&](const Stage& stage, const HalfSweep& half,
                                           const std::optional<HalfSweep>& back) {
      const auto relax = [&](const HalfSweep& some) { return relaxation(runner.matrix, given, work, some); };
      runner.run_stage(stage, relax(half), work.buffers, back ? std::optional(relax(*back)) : std::nullopt);
    });
    if (plan.scatters_apart) scatter(runner.space, layout, given.x, work.x);
    if (given.residual) find_residual(runner, given, plan, work);
    return plan.result(layout, work.x, work.kept);
  }

  /// The rows that were swept have kept one of their two products.
  template <class Value>
  static void find_residual(const StageRunner<Stored>& runner, const SweepArguments<Scalar>& given,
                            const SweepPlan<Scalar>& plan, const Work<Value>& work) {
    const Index swept = given.count > 0 ? runner.layout.num_swept() : 0;
    store_residual(runner, 0, swept, plan.scatters_apart ? Columns<Scalar>{} : *given.residual, given.b,
                   work.x, work.kept, plan.last_ahead());
    if (plan.scatters_apart) scatter(runner.space, runner.layout, *given.residual, work.kept);
    store_residual(runner, swept, runner.layout.num_rows, *given.residual, given.b, work.x);
  }
};

SEIDEL_COMPILED_ENGINES(GaussSeidelMethod);

}  // namespace detail

/// Gauss-Seidel and SOR. For each row i in order(): x_i += omega * dinv_i * (b_i - sum_j a_ij x_j).
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class GaussSeidel : public SmootherBase<Scalar, Ordinal, Offset, Device> {
 public:
  using Options = GaussSeidelOptions<Scalar, Ordinal, detail::plain_device<Device>>;

  /// Holds no matrix until another smoother is moved into it.
  GaussSeidel() = default;

  /// `matrix` is a CsrMatrix or a BsrMatrix, Seidel's or Kokkos Kernels'. Waits until setup is done.
  // Were Space fixed or Options deducible, this would outrank the deduction guide, defaults and all.
  template <class Space, class Matrix>
  GaussSeidel(const Space& space, const Matrix& matrix, const std::common_type_t<Options>& options = {}) {
    this->set_up(detail::MethodTag<detail::GaussSeidelMethod>{}, space, matrix, options);
  }
};

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
GaussSeidel(const Space&, const Matrix&,
            const GaussSeidelOptions<typename Plain::scalar_type, typename Plain::ordinal_type,
                                     detail::device_for<Space, Matrix>>& = {})
    -> GaussSeidel<typename Plain::scalar_type, typename Plain::ordinal_type, typename Plain::offset_type,
                   detail::device_for<Space, Matrix>>;

}  // namespace seidel
