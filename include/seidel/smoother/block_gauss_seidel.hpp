#pragma once

#include <seidel/smoother/detail/block_diagonal.hpp>
#include <seidel/smoother/detail/block_relaxation.hpp>
#include <seidel/smoother/detail/lay_out_in_order.hpp>
#include <seidel/smoother/detail/sweep_plan.hpp>
#include <seidel/smoother/smoother_base.hpp>

namespace seidel {

template <class Ordinal = int, class Device = DefaultDevice>
struct BlockGaussSeidelOptions {
  std::int64_t block_size = 0;              ///< 0 takes it from a BsrMatrix
  Ordering ordering = Ordering::automatic;  ///< of the blocks: any but cluster
  Labeling<Ordinal, Device> coloring;       ///< replaces first-fit
  std::int64_t long_row_threshold = 0;
  Precision precision = Precision::full;  ///< of the values outside the diagonal blocks
  SingularBlock singular_block = SingularBlock::error;
};

namespace detail {

template <class Stored>
class BlockGaussSeidelMethod : public Method<Stored> {
 public:
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Memory = typename Stored::memory_space;
  using Ordinal = typename Stored::ordinal_type;
  using Options = BlockGaussSeidelOptions<Ordinal, Kokkos::Device<Space, Memory>>;
  using typename Method<Stored>::Inverses;
  static constexpr const char* name = "seidel::BlockGaussSeidel";
  static constexpr std::array keys{"block"};
  static constexpr bool sweeps_in_place = true;

  static Options read_options(ParameterReader& reader, const std::string& /*key*/) {
    Options options;
    read_blocks(reader, options);
    reader.read("ordering", options.ordering,
                {{"auto", Ordering::automatic},
                 {"multicolor", Ordering::multicolor},
                 {"natural", Ordering::natural}});
    read_storage(reader, options);
    return options;
  }

  static Options options_for(const char* call, Options options, Index matrix_block_size) {
    options.block_size = agreed_block_size(call, options.block_size, matrix_block_size);
    if (options.block_size == 0) fail(call, "set block_size, or pass a BsrMatrix");
    return options;
  }

  BlockGaussSeidelMethod(const char* call, const Space& /*space*/, const typename Stored::Csr& A,
                         const Options& options)
      : on_singular_(options.singular_block), size_(options.block_size) {
    if (options.ordering == Ordering::cluster)
      fail(call, "blocks are ordered by color or naturally, not in clusters");
    if (options.ordering == Ordering::natural && options.coloring)
      fail(call, "coloring cannot apply to the natural order");
    check_block_size(call, options.block_size, A.num_rows);
  }

  static Stored store(const char* call, const Space& space, const typename Stored::Csr& A,
                      const Options& options) {
    StorageFormat format = format_for(call, A, options);
    format.block_size = options.block_size;
    const bool has_nodes =
        !options.coloring && fits_nodes(space, A, format.block_size, options.long_row_threshold);
    const GaussSeidelOptions<Scalar, Ordinal, typename Stored::device_type> order{options.ordering};
    return with_room_for_blocks<Stored>(
        space,
        has_nodes
            ? lay_out_nodes_in_order<Stored>(call, space, A, order, format.block_size, format.block_size)
            : lay_out_by_levels(call, space, A, options, format),
        options.precision);
  }

  static typename Stored::Layout lay_out_by_levels(const char* call, const Space& space,
                                                   const typename Stored::Csr& A, const Options& options,
                                                   const StorageFormat& format) {
    const bool is_natural = options.ordering == Ordering::natural;
    const Groups<Ordinal> blocks = equal_groups(first_integers<Ordinal>(A.num_rows), options.block_size);
    const auto graph = contract(space, host_pattern(space, A), blocks);
    const Groups<Ordinal> rows =
        rows_by_color(blocks, is_natural ? find_levels(graph, first_integers<Ordinal>(blocks.count()))
                                         : color<Memory>(call, space, graph, options.coloring));
    auto layout = lay_out<Stored>(call, space, A,
                                  to_device<Memory>(space, "seidel::Layout::order", rows.members), format);
    Schedule schedule;
    add_levels(schedule, rows.offsets, StageKind::level, 1, [](Index /*color*/) { return true; });
    add_schedule(space, layout, std::move(schedule));
    if (is_natural) {
      layout.sweep_order = to_device<Memory>(space, "seidel::BlockGaussSeidel::order", blocks.members);
    } else {
      layout.color_offsets = rows.offsets;
    }
    return layout;
  }

  std::size_t scratch_values() const { return larger<Index>(rows_per_team, size_); }

  template <class Pool>
  void set_values(const char* call, const Space& space, Stored& matrix, const typename Stored::Csr& A,
                  const Inverses& /*none*/, const Pool& /*pool*/) {
    commit_blocks(call, space, matrix, A,
                  invert_diagonal_blocks<Stored>(call, space, *matrix.layout, A, on_singular_));
  }

  template <class Value>
  struct Work {
    PermutedVector<Value> x, kept, residuals;
  };

  template <class Value, class Pool>
  static Work<Value> make_work(const Space& space, const typename Stored::Layout& layout, Pool& pool) {
    return {pool.add_vector(space, layout), pool.add_vector(space, layout), pool.add_vector(space, layout)};
  }

  template <class Value>
  Swept<Value> sweep(const StageRunner<Stored>& runner, const SweepArguments<Scalar>& given,
                     const Work<Value>& work) const {
    const auto& layout = runner.layout;
    const SweepPlan plan(layout, given, Turns::apart);
    if (plan.gathers_apart) gather(runner.space, layout, work.kept, given.b);
    load_x(runner.space, layout, work.x, given);
    plan.for_each_stage(layout.stages, [&](const Stage& stage, const HalfSweep& half, const auto& /*back*/) {
      runner.run_blocks(
          stage,
          BlockRelaxation<Stored, Value>{row_numbers(layout, given), runner.matrix.diagonal_blocks(),
                                         runner.matrix.block_inverses(), work.x, work.kept, given.b, given.x,
                                         given.omega, half},
          work.residuals);
    });
    if (plan.scatters_apart) scatter(runner.space, layout, given.x, work.x);
    const Swept<Value> swept = plan.result(layout, work.x, work.kept);
    if (given.residual)
      store_residual(runner, 0, layout.num_rows, *given.residual, given.b, swept.x, swept.kept, swept.ahead);
    return swept;
  }

 private:
  SingularBlock on_singular_;
  Index size_;
};

SEIDEL_COMPILED_ENGINES(BlockGaussSeidelMethod);

}  // namespace detail

/// For each block I in order(): x_I += omega * inverse(A_II) * (b_I - sum_J A_IJ x_J).
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class BlockGaussSeidel : public SmootherBase<Scalar, Ordinal, Offset, Device> {
 public:
  using Options = BlockGaussSeidelOptions<Ordinal, detail::plain_device<Device>>;

  BlockGaussSeidel() = default;

  template <class Space, class Matrix>
  BlockGaussSeidel(const Space& space, const Matrix& matrix,
                   const std::common_type_t<Options>& options = {}) {
    this->set_up(detail::MethodTag<detail::BlockGaussSeidelMethod>{}, space, matrix, options);
  }
};

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
BlockGaussSeidel(
    const Space&, const Matrix&,
    const BlockGaussSeidelOptions<typename Plain::ordinal_type, detail::device_for<Space, Matrix>>& = {})
    -> BlockGaussSeidel<typename Plain::scalar_type, typename Plain::ordinal_type,
                        typename Plain::offset_type, detail::device_for<Space, Matrix>>;

}  // namespace seidel
