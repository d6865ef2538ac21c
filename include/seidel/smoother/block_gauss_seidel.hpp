#pragma once

#include <seidel/smoother/detail/block_relax.hpp>
#include <seidel/smoother/detail/choose_order.hpp>
#include <seidel/smoother/detail/residual.hpp>
#include <seidel/smoother/detail/smoother_base.hpp>

namespace seidel {

template <class Ordinal = int, class Device = DefaultDevice>
struct BlockGaussSeidelOptions {
  std::int64_t block_size = 0;              ///< 0 takes it from a BsrMatrix
  Ordering ordering = Ordering::automatic;  ///< of the blocks: multicolor, or natural with a launch a level
  Labeling<Ordinal, Device> coloring;       ///< replaces first-fit
  std::int64_t long_row_threshold = 0;
  Precision precision = Precision::full;  ///< of the values outside the diagonal blocks
};

namespace detail {

template <class Split>
class BlockGaussSeidelMethod : public Method<Split> {
 public:
  using Scalar = typename Split::scalar_type;
  using Space = typename Split::execution_space;
  using Memory = typename Split::memory_space;
  using Ordinal = typename Split::ordinal_type;
  using Options = BlockGaussSeidelOptions<Ordinal, Kokkos::Device<Space, Memory>>;
  using typename Method<Split>::Inverses;
  static constexpr const char* name = "seidel::BlockGaussSeidel";

  static Options options_for(const char* call, Options options, Index matrix_block_size) {
    options.block_size = agreed_block_size(call, options.block_size, matrix_block_size);
    if (options.block_size == 0) fail(call, "set block_size, or pass a BsrMatrix");
    return options;
  }

  static Inverses given_inverses(const Options& /*options*/) { return std::nullopt; }

  BlockGaussSeidelMethod(const char* call, const Space& space, const typename Split::Csr& A,
                         const Options& options) {
    const bool is_natural = options.ordering == Ordering::natural;
    if (options.ordering == Ordering::cluster)
      fail(call, "blocks are ordered by color or naturally, not in clusters");
    if (is_natural && options.coloring) fail(call, "coloring cannot apply to the natural order");
    check_block_size(call, options.block_size, A.num_rows);
    SplitFormat format = format_for(call, A, options);
    format.block_size = options.block_size;

    const Groups<Ordinal> blocks = equal_groups(first_integers<Ordinal>(A.num_rows), options.block_size);
    const auto graph = contract(host_pattern(space, A), blocks);
    const Groups<Ordinal> rows =
        rows_by_color(blocks, is_natural ? find_levels(graph, first_integers<Ordinal>(blocks.count()))
                                         : color<Memory>(call, space, graph, options.coloring));
    this->split = allocate_split_matrix<Split>(
        call, space, A, to_device<Memory>(space, "seidel::SplitMatrix::order", rows.members), format,
        this->long_rows);
    this->order = is_natural ? to_device<Memory>(space, "seidel::BlockGaussSeidel::order", blocks.members)
                             : this->split.order;
    this->color_offsets = is_natural ? single_group(A.num_rows) : rows.offsets;
    this->depth = rows.count();
    stages_ = schedule_levels(rows, false, [](Index /*color*/) { return true; }).stages;
  }

  int num_vectors() const { return 3; }
  std::size_t bytes() const { return Method<Split>::bytes() + bytes_of(blocks_.values, blocks_.inverses); }
  std::size_t scratch_values() const { return larger<Index>(rows_per_team, this->split.format.block_size); }

  void set_values(const char* call, const Space& space, const typename Split::Csr& A,
                  const Inverses& /*none*/, const typename Method<Split>::NarrowWork& /*work*/) {
    const auto fresh = invert_diagonal_blocks(call, space, this->split, A);
    fill_split_matrix(space, this->split, A);
    fence(space, call);
    blocks_ = fresh;
  }

  template <class Value>
  void sweep(const Space& space, const SweepCall<Scalar>& call,
             const WorkVectors<Value, Memory>& work) const {
    using Vector = Array<Value, Memory>;
    const Vector& x = work[0];
    const Vector& kept = work[1];
    const Split& A = this->split;
    load_x(space, A, x, call);
    run_halves(space, *this, stages_, x, call, Turns::apart, [&](const HalfSweep& plan, const Stage& stage) {
      relax_blocks(space, RelaxBlocks<Space, Split, Value>{
                              A.triangle[plan.behind], A.triangle[opposite(plan.behind)], A.order, blocks_, x,
                              kept, work[2], call.b, call.x, call.omega, plan, stage.begin, stage.end});
    });
    store_residual(space, *this, blocks_, call, 0, A.num_rows, x, call.count > 0 ? kept : Vector(),
                   last_ahead(call));
  }

 private:
  std::vector<Stage> stages_;
  DiagonalBlocks<Scalar, Memory> blocks_;
};

}  // namespace detail

/// For each block I in order(): x_I += omega * inverse(A_II) * (b_I - sum_J A_IJ x_J).
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class BlockGaussSeidel : public detail::SmootherBase<Scalar, Ordinal, Offset, Device> {
 public:
  using Options = BlockGaussSeidelOptions<Ordinal, detail::plain_device<Device>>;

  BlockGaussSeidel() = default;

  template <class Space, class Matrix>
  BlockGaussSeidel(const Space& space, const Matrix& matrix,
                   const std::common_type_t<Options>& options = {}) {
    this->template set_up<detail::BlockGaussSeidelMethod>(space, matrix, options);
  }
};

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
BlockGaussSeidel(
    const Space&, const Matrix&,
    const BlockGaussSeidelOptions<typename Plain::ordinal_type, detail::device_for<Space, Matrix>>& = {})
    -> BlockGaussSeidel<typename Plain::scalar_type, typename Plain::ordinal_type,
                        typename Plain::offset_type, detail::device_for<Space, Matrix>>;

}  // namespace seidel
