// The smoother of one PETSc matrix, on the host or on its GPU.
#pragma once

#include <seidel/interop/detail/hybrid.hpp>
#include <seidel/interop/detail/petsc_exchange.hpp>

namespace seidel::detail {

inline constexpr const char* petsc_call = "-pc_type seidel";

class PetscSmoother {
 public:
  virtual ~PetscSmoother() = default;

  /// Collective. A later call only takes new values. It returns false if one of them is not finite.
  virtual bool set_up(const PetscRanks& ranks, const AijBlocks& blocks) = 0;
  /// Collective. Each step is all of the sweeps.
  virtual void sweep(const PetscRanks& ranks, const PetscColumns<PetscValue>& x,
                     const PetscColumns<const PetscValue>& b, Start start, Index steps) = 0;
  virtual bool is_symmetric() const = 0;
  virtual bool is_on_gpu() const = 0;
  virtual const char* space_name() const = 0;
};

template <class Space, class Memory>
class PetscSmootherOn final : public PetscSmoother {
  using Hybrid = HybridSmoother<PetscValue, PetscInt, std::size_t, Kokkos::Device<Space, Memory>>;
  static constexpr bool has_gpu = !std::is_same_v<Memory, Kokkos::HostSpace>;

 public:
  /// Collective.
  PetscSmootherOn(const Space& space, Mat A, const AijBlocks& blocks, Parameters::Map keys)
      : space_(space), exchange_(space, A, blocks, has_gpu ? blocks.where : PETSC_MEMTYPE_HOST) {
    if (keys.at("method") == "block") keys.emplace("block_size", concat(blocks.block_size));
    agree(petsc_call, PetscRanks(A), [&] { settings_ = {petsc_call, keys}; });
    agree(
        petsc_call, PetscRanks(A), [] {}, Shared{"the number of sweeps", settings_.sweep.count});
  }

  bool set_up(const PetscRanks& ranks, const AijBlocks& blocks) override {
    typename Hybrid::Csr A;
    try {
      hybrid_.set_up(petsc_call, space_, ranks, exchange_, settings_, [&] {
        if (!exchange_.fits(blocks)) fail(petsc_call, "the ghosts have changed");
        return A = local_rows<Memory>(space_, blocks);
      });
    } catch (const Error&) {
      if (ranks.largest(first_non_finite(space_, A.values) < length(A.values) ? 1 : 0) > 0) return false;
      throw;
    }
    return true;
  }

  /// Setup has made every check and allocation for one column, so only for more need the ranks agree again.
  void sweep(const PetscRanks& ranks, const PetscColumns<PetscValue>& output,
             const PetscColumns<const PetscValue>& input, Start start, Index steps) override {
    Array<PetscValue, Memory> own_x, own_b;
    const Columns<PetscValue> x = within_reach(output, own_x);
    const auto round =
        hybrid_.first_round(petsc_call, settings_, start, x, within_reach(input, own_b), exchange_);
    const auto prepare = [&] {
      hybrid_.local().impl_engine().prepare(space_, round);
      exchange_.aim_at(x);
    };
    x.count > 1 ? agree(petsc_call, ranks, prepare) : prepare();
    hybrid_.sweep(space_, round, steps * settings_.sweep.count, exchange_);
    for (Index j = 0; j < x.count && length(own_x) > 0; ++j)
      deep_copy_on(space_, column_in<Kokkos::HostSpace>(output.columns, j), column_in<Memory>(x, j));
    if (!has_gpu || length(own_x) + length(own_b) > 0) fence(space_, petsc_call);
  }

  bool is_symmetric() const override { return hybrid_.local().is_symmetric(); }
  bool is_on_gpu() const override { return has_gpu; }
  const char* space_name() const override { return Space::name(); }

 private:
  template <class Where, class Element>
  static Array<Element, Where> column_in(const Columns<Element>& all, Index j) {
    return Array<Element, Where>(all.batch(j, 1).data, all.rows);
  }

  /// PETSc may keep a vector on the host while the matrix is on the GPU, and on some ranks only.
  template <class Element>
  Columns<Element> within_reach(const PetscColumns<Element>& given, Array<PetscValue, Memory>& copy) const {
    if (!has_gpu || !PetscMemTypeHost(given.where)) return given.columns;
    const Index rows = given.columns.rows, count = given.columns.count;
    copy = allocate<PetscValue, Memory>(space_, "seidel::petsc::vector", rows * count);
    const Columns<PetscValue> columns{copy.data(), rows, count, 1, rows};
    for (Index j = 0; j < count; ++j)
      deep_copy_on(space_, column_in<Memory>(columns, j), column_in<Kokkos::HostSpace>(given.columns, j));
    return {copy.data(), rows, count, 1, rows};
  }

  Space space_;
  PetscExchange<Space, Memory> exchange_;
  typename Hybrid::Settings settings_;
  Hybrid hybrid_;
};

/// Collective. It has no values yet.
template <class HostSpace, class GpuSpace = Kokkos::DefaultExecutionSpace>
std::unique_ptr<PetscSmoother> new_petsc_smoother(Mat A, const AijBlocks& blocks,
                                                  const Parameters::Map& keys) {
  if constexpr (can_share_petscs_gpu<GpuSpace>) {
    if (PetscMemTypeDevice(blocks.where)) {
      return std::make_unique<PetscSmootherOn<GpuSpace, typename GpuSpace::memory_space>>(
          ForeignStream<GpuSpace>::on(petscs_stream()), A, blocks, keys);
    }
  }
  return std::make_unique<PetscSmootherOn<HostSpace, Kokkos::HostSpace>>(HostSpace(), A, blocks, keys);
}

}  // namespace seidel::detail
