// What one solve with a Multigrid leaves for the next. Such a solve takes so few iterations that allocating
// its vectors and reading the scales of its matrix would be a tenth of it.
#pragma once

#include <optional>
#include <seidel/multigrid/detail/solver_memory.hpp>
#include <seidel/solver/detail/row_scales.hpp>
#include <seidel/sparse/detail/fingerprint.hpp>

namespace seidel::detail {

/// Hands an array out again once nobody else holds it.
template <class T, class Memory>
class ReusedArrays {
 public:
  template <class Space>
  Array<T, Memory> take(const Space& space, const char* label, Index size) {
    for (const auto& array : arrays_) {
      if (array.use_count() == 1 && length(array) == size) return array;
    }
    return arrays_.emplace_back(allocate<T, Memory>(space, label, size));
  }

  std::size_t bytes() const {
    std::size_t total = 0;
    for (const auto& array : arrays_) total += bytes_of(array);
    return total;
  }

 private:
  std::vector<Array<T, Memory>> arrays_;
};

template <class Space, class Matrix>
class KeptBySolver final : public SolverMemory {
 public:
  ReusedArrays<typename Matrix::scalar_type, typename Matrix::memory_space> vectors;
  ReusedArrays<real_t<typename Matrix::scalar_type>, typename Matrix::memory_space> reals;

  const RowScales<Space, Matrix>& row_scales(const Space& space, const Matrix& A, const Fingerprint& print) {
    if (!row_scales_ || !print_.matches(print)) row_scales_.emplace(space, A);
    print_ = print;
    return *row_scales_;
  }

  std::size_t bytes() const override {
    return vectors.bytes() + reals.bytes() + (row_scales_ ? bytes_of(row_scales_->rows()) : 0);
  }

 private:
  Fingerprint print_{};
  std::optional<RowScales<Space, Matrix>> row_scales_;
};

}  // namespace seidel::detail
