// The state and the operations of a PC of the type "seidel".
#pragma once

#include <petsc/private/pcimpl.h>
#include <seidel/interop/detail/petsc_smoother.hpp>

namespace seidel::detail {

template <class Space>
class PetscPc {
 public:
  static PetscErrorCode create(PC pc) {
    pc->ops->setup = [](PC self) { return with(self, [&](PetscPc& state) { state.set_up(self); }); };
    pc->ops->apply = apply<Vec>;
    pc->ops->matapply = apply<Mat>;
    pc->ops->applytranspose = apply_transpose;
    pc->ops->applyrichardson = apply_richardson;
    pc->ops->setfromoptions = set_from_options;
    pc->ops->view = view;
    pc->ops->reset = [](PC self) { return with(self, [](PetscPc& state) { state.forget(); }); };
    pc->ops->destroy = [](PC self) {
      return without_throwing([&] { delete static_cast<PetscPc*>(std::exchange(self->data, nullptr)); });
    };
    return without_throwing([&] { pc->data = new PetscPc; });
  }

 private:
  template <class Work>
  static PetscErrorCode with(PC pc, const Work& work) {
    return without_throwing([&] { work(*static_cast<PetscPc*>(pc->data)); });
  }

  template <class Vectors>
  static PetscErrorCode apply(PC pc, Vectors b, Vectors x) {
    return with(pc, [&](PetscPc& state) { state.sweep(pc, b, x, Start::from_zero, 1); });
  }

  static PetscErrorCode apply_transpose(PC pc, Vec b, Vec x) {
    return with(pc, [&](PetscPc& state) {
      PetscBool is_known = PETSC_FALSE, is_symmetric = PETSC_FALSE;
      must(MatIsSymmetricKnown(pc->pmat, &is_known, &is_symmetric));
      if (!state.smoother_) state.set_up(pc);
      if (is_known == PETSC_FALSE || is_symmetric == PETSC_FALSE ||
          (state.smoother_ && !state.smoother_->is_symmetric())) {
        fail(petsc_call,
             "a transposed apply needs a symmetric sweep, and a matrix that is marked MAT_SYMMETRIC");
      }
      state.sweep(pc, b, x, Start::from_zero, 1);
    });
  }

  /// Like PCSOR's, it takes all the steps, and tests no residual.
  static PetscErrorCode apply_richardson(PC pc, Vec b, Vec x, Vec /*work*/, PetscReal /*relative*/,
                                         PetscReal /*absolute*/, PetscReal /*divergence*/, PetscInt steps,
                                         PetscBool is_zero, PetscInt* taken,
                                         PCRichardsonConvergedReason* reason) {
    *taken = steps;
    *reason = PCRICHARDSON_CONVERGED_ITS;
    return with(pc, [&](PetscPc& state) {
      state.sweep(pc, b, x, is_zero == PETSC_TRUE ? Start::from_zero : Start::from_x, steps);
    });
  }

  /// The type of `PetscOptionsObject`, which PETSc's macros use by that name, differs between its versions.
  template <class Items>
  static PetscErrorCode set_from_options(PC pc, Items PetscOptionsObject) {  // NOLINT(*-identifier-naming)
    return with(pc, [&](PetscPc& state) {
      std::set<std::string> keys = all_keys<PetscValue, PetscInt, Kokkos::Device<Space, Kokkos::HostSpace>>();
      keys.insert(local_sweeps_key);
      for (const std::string& key : keys) {
        std::array<char, 256> value{};
        PetscBool is_set = PETSC_FALSE;
        const std::string old = state.keys_.count(key) > 0 ? state.keys_.at(key) : "";
        must(PetscOptionsString(("-pc_seidel_" + key).c_str(), "A key of seidel::AnySmoother", "",
                                old.c_str(), value.data(), value.size(), &is_set));
        if (is_set == PETSC_FALSE || (old == value.data() && !old.empty())) continue;
        state.keys_[key] = value.data();
        state.forget();
      }
    });
  }

  static PetscErrorCode view(PC pc, PetscViewer viewer) {
    return with(pc, [&](PetscPc& state) {
      PetscBool is_text = PETSC_FALSE;
      must(PetscObjectTypeCompare(reinterpret_cast<PetscObject>(viewer), PETSCVIEWERASCII, &is_text));
      if (is_text == PETSC_FALSE) return;
      std::string text =
          concat("Seidel on Kokkos::", state.smoother_ ? state.smoother_->space_name() : Space::name(), ":");
      for (const auto& [key, value] : state.keys_) text += concat(' ', key, '=', value);
      must(PetscViewerASCIIPrintf(viewer, "  %s\n", text.c_str()));
    });
  }

  void forget() { smoother_.reset(); }

  /// Collective. After an error, or on a value that is not finite, no rank has a smoother. The second is
  /// only a failed reason, since SNES and TS can then try a shorter step.
  void set_up(PC pc) try {
    start_kokkos_for_petsc();
    const PetscRanks ranks(pc);
    const AijBlocks blocks(petsc_call, pc->pmat);
    must(PCSetFailedReason(pc, PC_NOERROR));
    pc->ops->applyrichardson = apply_richardson;
    if (smoother_ && pc->flag == SAME_NONZERO_PATTERN && try_new_values(ranks, blocks)) return;
    forget();
    smoother_ = new_petsc_smoother<Space>(pc->pmat, blocks, keys_);
    if (smoother_->set_up(ranks, blocks)) return;
    forget();
    if (pc->erroriffailure == PETSC_TRUE) fail(petsc_call, "the matrix has a value that is not finite");
    must(PCSetFailedReason(pc, PC_SETUP_ERROR));
    pc->ops->applyrichardson = nullptr;  // which could only report convergence
  } catch (...) {
    forget();
    throw;
  }

  /// PETSc's word on the pattern can be wrong, as after MatHeaderReplace. A bad value fails again in setup.
  bool try_new_values(const PetscRanks& ranks, const AijBlocks& blocks) try {
    return smoother_->set_up(ranks, blocks);
  } catch (const std::exception&) {
    return false;
  }

  template <class Vectors>
  void sweep(PC pc, Vectors b, Vectors x, Start start, Index steps) {
    if (!smoother_) set_up(pc);
    const bool is_on_gpu = smoother_ && smoother_->is_on_gpu();
    const PetscColumns<const PetscValue> input(b, is_on_gpu);
    const PetscColumns<PetscValue> output(x, is_on_gpu);
    if (smoother_) return smoother_->sweep(PetscRanks(pc), output, input, start, steps);
    // That is how a KSP learns of a failure.
    for (Index j = 0; j < output.columns.count; ++j)
      std::fill_n(output.columns.batch(j, 1).data, output.columns.rows,
                  std::numeric_limits<PetscReal>::infinity());
  }

  Parameters::Map keys_{{"method", "auto"}};
  std::unique_ptr<PetscSmoother> smoother_;
};

}  // namespace seidel::detail
