// Sharing PETSc's GPU: its device, its stream, and the arrays that lie there.
#pragma once

#include <petscdevice.h>
#include <petscmat.h>
#include <functional>
#include <seidel/interop/detail/petsc_calls.hpp>
#include <seidel/launch/detail/instance.hpp>
#include <seidel/support/detail/columns.hpp>
#include <vector>

#if defined(PETSC_HAVE_CUDA) || defined(PETSC_HAVE_HIP)
#define SEIDEL_PETSC_HAS_A_GPU
#endif

namespace seidel::detail {

using PetscValue =
    std::conditional_t<std::is_floating_point_v<PetscScalar>, PetscScalar, Kokkos::complex<PetscReal>>;

#if defined(SEIDEL_PETSC_HAS_A_GPU) && PETSC_VERSION_GE(3, 20, 0)
template <class Space>
inline constexpr bool can_share_petscs_gpu = ForeignStream<Space>::is_possible;

/// A pointer to the stream.
inline void* petscs_stream() {
  PetscDeviceContext context = nullptr;
  void* stream = nullptr;
  must(PetscDeviceContextGetCurrentContext(&context));
  must(PetscDeviceContextGetStreamHandle(context, &stream));
  return stream;
}
#else
template <class Space>
inline constexpr bool can_share_petscs_gpu = false;

inline void* petscs_stream() { return nullptr; }
#endif

/// Kokkos would choose a device of its own, and make it the current one.
inline void start_kokkos_on_petscs_device() {
#if defined(PETSC_HAVE_KOKKOS)
  must(PetscKokkosInitializeCheck());
  if (Kokkos::is_initialized()) return;  // unless the program has a Kokkos apart from PETSc's
#endif
  std::vector<std::string> words{"seidel"};
#ifdef SEIDEL_PETSC_HAS_A_GPU
  if (!can_access<Kokkos::DefaultExecutionSpace, Kokkos::HostSpace>) {
    PetscDeviceContext context = nullptr;
    PetscDevice device = nullptr;
    PetscInt id = 0;
    must(PetscDeviceContextGetCurrentContext(&context));
    must(PetscDeviceContextGetDevice(context, &device));
    must(PetscDeviceGetDeviceId(device, &id));
    words.push_back(concat("--kokkos-device-id=", id));
  }
#endif
  auto count = static_cast<int>(words.size());
  std::array<char*, 3> arguments{words.front().data(), words.back().data(), nullptr};
  Kokkos::initialize(count, arguments.data());
  must(PetscRegisterFinalize([] { return without_throwing([] { Kokkos::finalize(); }); }));
}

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
  start_kokkos_on_petscs_device();
}

/// The array of a Vec or of a dense Mat. It stays where it lies if it `may_stay`, and else comes to the host.
/// `Element` is const for an input.
template <class Element>
class PetscColumns {
  static constexpr bool reads = std::is_const_v<Element>;
  using Pointer = std::conditional_t<reads, const PetscScalar*, PetscScalar*>;

 public:
  Columns<Element> columns;
  PetscMemType where = PETSC_MEMTYPE_HOST;

  PetscColumns(Vec x, bool may_stay) {
    PetscInt rows = 0;
    must(VecGetLocalSize(x, &rows));
    if constexpr (reads) {
      must(may_stay ? VecGetArrayReadAndMemType(x, &data_, &where) : VecGetArrayRead(x, &data_));
      restore_ = [=](Pointer* data) {
        return may_stay ? VecRestoreArrayReadAndMemType(x, data) : VecRestoreArrayRead(x, data);
      };
    } else {
      must(may_stay ? VecGetArrayAndMemType(x, &data_, &where) : VecGetArray(x, &data_));
      restore_ = [=](Pointer* data) {
        return may_stay ? VecRestoreArrayAndMemType(x, data) : VecRestoreArray(x, data);
      };
    }
    columns = {reinterpret_cast<Element*>(data_), rows, 1, 1, 0};
  }

  PetscColumns(Mat X, [[maybe_unused]] bool may_stay) {
    PetscInt rows = 0, count = 0, stride = 0;
    must(MatGetLocalSize(X, &rows, nullptr));
    must(MatGetSize(X, nullptr, &count));
    must(MatDenseGetLDA(X, &stride));
#if PETSC_VERSION_GE(3, 20, 0)
    if (may_stay) take_where_it_lies(X);
#endif
    if (!restore_) take_on_host(X);
    columns = {reinterpret_cast<Element*>(data_), rows, count, 1, stride};
  }

  /// An error here has been reported by PETSc, and cannot be passed on.
  ~PetscColumns() { static_cast<void>(restore_(&data_)); }
  PetscColumns(const PetscColumns&) = delete;
  PetscColumns& operator=(const PetscColumns&) = delete;

 private:
  void take_on_host(Mat X) {
    if constexpr (reads) {
      must(MatDenseGetArrayRead(X, &data_));
      restore_ = [=](Pointer* data) { return MatDenseRestoreArrayRead(X, data); };
    } else {
      must(MatDenseGetArray(X, &data_));
      restore_ = [=](Pointer* data) { return MatDenseRestoreArray(X, data); };
    }
  }

#if PETSC_VERSION_GE(3, 20, 0)
  void take_where_it_lies(Mat X) {
    if constexpr (reads) {
      must(MatDenseGetArrayReadAndMemType(X, &data_, &where));
      restore_ = [=](Pointer* data) { return MatDenseRestoreArrayReadAndMemType(X, data); };
    } else {
      must(MatDenseGetArrayAndMemType(X, &data_, &where));
      restore_ = [=](Pointer* data) { return MatDenseRestoreArrayAndMemType(X, data); };
    }
  }
#endif

  Pointer data_ = nullptr;
  std::function<PetscErrorCode(Pointer*)> restore_;
};

}  // namespace seidel::detail
