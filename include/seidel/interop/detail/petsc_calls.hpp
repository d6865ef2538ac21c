// Calling PETSc from code that throws, and being called by it.
#pragma once

#include <petscsys.h>
#include <new>
#include <seidel/interop/detail/agreement.hpp>

namespace seidel::detail {

/// PETSc has already reported the cause.
struct PetscFailure : Error {
  explicit PetscFailure(PetscErrorCode given)
      : Error(concat("seidel: a PETSc call failed with the code ", static_cast<int>(given))), code(given) {}
  PetscErrorCode code;
};

inline void must(PetscErrorCode code) {
  if (static_cast<int>(code) != 0) throw PetscFailure(code);
}

/// Turns an exception into a PETSc error. It is raised on each rank alone: on a wider communicator, PETSc's
/// default handler ends all ranks but the first.
template <class Work>
PetscErrorCode without_throwing(const Work& work) noexcept {
  const auto raise = [](PetscErrorCode code, PetscErrorType type, const char* message) {
    return PetscError(PETSC_COMM_SELF, __LINE__, "PCSeidel", __FILE__, code, type, "%s", message);
  };
  try {
    work();
    return PetscErrorCode{};
  } catch (const PetscFailure& failure) {
    return raise(failure.code, PETSC_ERROR_REPEAT, " ");
  } catch (const std::bad_alloc& error) {
    return raise(PETSC_ERR_MEM, PETSC_ERROR_INITIAL, error.what());
  } catch (const std::exception& error) {
    return raise(PETSC_ERR_ARG_WRONG, PETSC_ERROR_INITIAL, error.what());
  }
}

/// Runs `undo` at the end of a scope. An error in it has been reported by PETSc, and cannot be passed on.
template <class Undo>
class Finally {
 public:
  explicit Finally(Undo undo) : undo_(std::move(undo)) {}
  ~Finally() { static_cast<void>(undo_()); }
  Finally(const Finally&) = delete;
  Finally& operator=(const Finally&) = delete;

 private:
  Undo undo_;
};

template <class Object, PetscErrorCode (*destroy)(Object*)>
class Owned {
 public:
  Owned() = default;
  ~Owned() { static_cast<void>(destroy(&object_)); }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;

  Object* out() { return &object_; }
  operator Object() const { return object_; }

 private:
  Object object_ = nullptr;
};

class PetscRanks {
 public:
  template <class Object>
  explicit PetscRanks(Object object) : comm_(PetscObjectComm(reinterpret_cast<PetscObject>(object))) {
    check(MPI_Comm_rank(comm_, &rank_));
    check(MPI_Comm_size(comm_, &size_));
  }

  MPI_Comm comm() const { return comm_; }
  int rank() const { return rank_; }
  int size() const { return size_; }
  void minimum(Index* values, int count) const {
    check(MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, MPI_MIN, comm_));
  }
  void broadcast(int root, char* text, int count) const {
    check(MPI_Bcast(text, count, MPI_CHAR, root, comm_));
  }
  double total(double own) const { return combined(MPI_SUM, own); }
  double largest(double own) const { return combined(MPI_MAX, own); }

 private:
  double combined(MPI_Op how, double number) const {
    check(MPI_Allreduce(MPI_IN_PLACE, &number, 1, MPI_DOUBLE, how, comm_));
    return number;
  }

  static void check(int status) {
    if (status != MPI_SUCCESS) fail("seidel", "an MPI call failed with the code ", status);
  }

  MPI_Comm comm_;
  int rank_ = 0, size_ = 1;
};

}  // namespace seidel::detail
