// The state and the operations of a PC of the type "seidel".
#pragma once

#include <petsc/private/pcimpl.h>
#include <seidel/interop/detail/hybrid.hpp>
#include <seidel/interop/detail/petsc_part.hpp>

namespace seidel::detail {

/// A PETSc program need not know of Kokkos.
inline void start_kokkos_for_petsc() {
  if (Kokkos::is_initialized()) return;
  static bool has_started = false;
#if KOKKOS_VERSION >= 30700
  has_started |= Kokkos::is_finalized();
#endif
  if (std::exchange(has_started, true)) {
    fail("-pc_type seidel",
         "Kokkos has ended, perhaps with an earlier PetscFinalize, and cannot start again; initialize it "
         "yourself, around all uses of PETSc");
  }
  Kokkos::initialize();
  must(PetscRegisterFinalize([] { return without_throwing([] { Kokkos::finalize(); }); }));
}

template <class Space>
class PetscPc {
 public:
  static PetscErrorCode create(PC pc) {
    pc->ops->setup = [](PC self) { return with(self, [&](PetscPc& state) { state.set_up(self); }); };
    pc->ops->apply = apply;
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
  using Device = Kokkos::Device<Space, PetscPart::Memory>;
  using Settings = HybridSettings<PetscValue, PetscInt, Device>;
  static constexpr const char* call = "-pc_type seidel";

  template <class Work>
  static PetscErrorCode with(PC pc, const Work& work) {
    return without_throwing([&] { work(*static_cast<PetscPc*>(pc->data)); });
  }

  static PetscErrorCode apply(PC pc, Vec b, Vec x) {
    return with(pc, [&](PetscPc& state) { state.sweep(pc, b, x, Start::from_zero, 1); });
  }

  static PetscErrorCode apply_transpose(PC pc, Vec b, Vec x) {
    return with(pc, [&](PetscPc& state) {
      PetscBool is_known = PETSC_FALSE, is_symmetric = PETSC_FALSE;
      must(MatIsSymmetricKnown(pc->pmat, &is_known, &is_symmetric));
      if (!state.smoother_) state.set_up(pc);
      if (is_known == PETSC_FALSE || is_symmetric == PETSC_FALSE || !state.smoother_->is_symmetric()) {
        fail(call, "a transposed apply needs a symmetric sweep, and a matrix that is marked MAT_SYMMETRIC");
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
      std::set<std::string> keys = all_keys<PetscValue, PetscInt, Device>();
      keys.insert(Settings::local_key);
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
      std::string text = concat("Seidel on Kokkos::", Space::name(), ":");
      for (const auto& [key, value] : state.keys_) text += concat(' ', key, '=', value);
      must(PetscViewerASCIIPrintf(viewer, "  %s\n", text.c_str()));
    });
  }

  void forget() {
    smoother_.reset();
    part_.reset();
  }

  /// Collective. After an error, no rank has a smoother.
  void set_up(PC pc) try {
    start_kokkos_for_petsc();
    const PetscRanks ranks(pc);
    if (smoother_ && pc->flag == SAME_NONZERO_PATTERN && try_new_values(ranks, pc->pmat)) return;
    forget();
    agree(call, ranks, [&] { settings_ = Settings(call, keys_); });
    part_.emplace(call, pc->pmat);
    const auto build = [&] {
      smoother_.emplace(Space(), PetscPart::local_matrix(call, Space(), pc->pmat), settings_.options,
                        settings_.sweep);
    };
    agree(call, ranks, build, Shared{"the number of sweeps", settings_.sweep.count});
  } catch (...) {
    forget();
    throw;
  }

  /// PETSc's word on the pattern can be wrong, as after MatHeaderReplace. A bad value fails again in setup.
  bool try_new_values(const PetscRanks& ranks, Mat A) try {
    agree(call, ranks, [&] {
      if (!part_->fits(call, A)) fail(call, "the ghosts have changed");
      smoother_->update_values(Space(), PetscPart::local_matrix(call, Space(), A));
    });
    return true;
  } catch (const std::exception&) {
    return false;
  }

  /// Setup has made every check and allocation, so the ranks need not agree again.
  void sweep(PC pc, Vec b, Vec x, Start start, Index steps) {
    if (!smoother_) set_up(pc);
    const PetscScalar* b_values = nullptr;
    PetscScalar* x_values = nullptr;
    must(VecGetArrayRead(b, &b_values));
    const Finally restore_b([&] { return VecRestoreArrayRead(b, &b_values); });
    must(VecGetArray(x, &x_values));
    const Finally restore_x([&] { return VecRestoreArray(x, &x_values); });
    part_->aim_at(x_values);
    sweep_in_rounds(
        Space(), *smoother_,
        settings_.first_round(call, start, part_->column(reinterpret_cast<PetscValue*>(x_values)),
                              part_->column(reinterpret_cast<const PetscValue*>(b_values)), *part_),
        steps * settings_.sweep.count, *part_);
    fence(Space(), call);
  }

  Parameters::Map keys_{{"method", "auto"}};
  Settings settings_;
  std::optional<PetscPart> part_;
  std::optional<AnySmoother<PetscValue, PetscInt, std::size_t, Device>> smoother_;
};

}  // namespace seidel::detail
