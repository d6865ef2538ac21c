// What a PreparedMatrix is made of. All of its kernels are instantiated from the members of Multiplier that
// are not inline, so an `extern template` of that class keeps them out of a translation unit.
#pragma once

#include <seidel/prepared/detail/compiled.hpp>
#include <seidel/prepared/detail/fill_values.hpp>
#include <seidel/prepared/detail/held_matrix.hpp>
#include <seidel/prepared/detail/stored_product.hpp>
#include <seidel/prepared/detail/to_csr.hpp>
#include <seidel/prepared/detail/whole_rows.hpp>
#include <seidel/prepared/storage_options.hpp>
#include <seidel/sparse/detail/transpose.hpp>

namespace seidel::detail {

template <class Stored>
class HeldWholeRows final : public HeldMatrix<Stored> {
 public:
  using typename HeldMatrix<Stored>::Space;
  using typename HeldMatrix<Stored>::Csr;

  HeldWholeRows(const char* call, const Space& space, const Csr& A, Precision precision)
      : HeldMatrix<Stored>(space, A, "PreparedMatrix") {
    require_fit<typename Stored::ordinal_type>(call, A.num_rows, "rows", "Ordinal");
    check_pattern(call, space, A);
    this->adopt({space, lay_out_whole_rows<Stored>(call, space, A), precision == Precision::single});
  }

  std::size_t bytes() const override { return this->matrix().bytes(); }

  void set_values(const char* call, const Space& space, const Csr& A,
                  const typename HeldMatrix<Stored>::Inverses& /*none*/) override {
    this->replace_values(call, space, A, [&](const Stored& stored) {
      fill_values(space, stored, A);
      fence(space, call);
    });
  }
};

template <class Stored>
class Multiplier {
 public:
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Csr = typename Stored::Csr;

  Multiplier(const char* call, const Space& space, const Csr& A, Precision precision);
  Multiplier(const Space& space, std::shared_ptr<HeldMatrix<Stored>> shared);

  HeldMatrix<Stored>& held() const { return *held_; }

  // NOLINTNEXTLINE(misc-no-recursion): a transpose has none of its own
  std::size_t bytes() const {
    return held_->bytes() + narrow_.bytes() + wide_.bytes() + (transpose_ ? transpose_->bytes() : 0);
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  void multiply(const Space& space, const ProductArguments<Scalar>& given, MatrixForm form);
  Csr plain_copy(const char* call, const Space& space) const;

 private:
  using Memory = typename Stored::memory_space;
  using Wide = Pack<Scalar, 4>;

  template <class Value>
  struct Work {
    Array<Value, Memory> x, pieces;  // x only once it is needed
    std::size_t bytes() const { return bytes_of(x, pieces); }
  };

  template <class Value>
  void reserve(const Space& space, Work<Value>& work, bool copies_x) const {
    const auto& layout = held_->layout();
    const Index slots = !copies_x ? 0 : layout.format.is_whole() ? layout.num_cols : layout.slots();
    const Index pieces = layout.format.is_whole() ? layout.long_rows.pieces() : 0;
    if (length(work.x) >= slots && length(work.pieces) == pieces) return;
    refuse_capture(spmv_call, space);
    naming_memory_errors(spmv_call, [&] {
      reserve_scratch(space, Backend<Space>::grows_scratch ? job_scratch_bytes(fold_bytes<Space, Value>) : 8);
      if (length(work.pieces) != pieces)
        work.pieces = allocate<Value, Memory>(space, "seidel::PreparedMatrix::pieces", pieces);
      work.x = allocate<Value, Memory>(space, "seidel::PreparedMatrix::x", slots);
    });
    fill_with(space, "seidel::Workspace::clear", work.x.data(), slots, Value{});
  }

  std::shared_ptr<HeldMatrix<Stored>> held_;
  Work<Scalar> narrow_;
  Work<Wide> wide_;
  std::unique_ptr<Multiplier> transpose_;  // once it is needed
  std::uint64_t transposed_edition_ = 0;
};

template <class Stored>
Multiplier<Stored>::Multiplier(const char* call, const Space& space, const Csr& A, Precision precision)
    : Multiplier(space, std::make_shared<HeldWholeRows<Stored>>(call, space, A, precision)) {
  held_->set_values(call, space, A, std::nullopt);
}

template <class Stored>
Multiplier<Stored>::Multiplier(const Space& space, std::shared_ptr<HeldMatrix<Stored>> shared)
    : held_(std::move(shared)) {
  reserve_scratch(space, 8);
  reserve(space, narrow_, !held_->layout().format.is_whole());
  fence(space, "seidel::PreparedMatrix");
}

template <class Stored>
typename Stored::Csr Multiplier<Stored>::plain_copy(const char* call, const Space& space) const {
  const auto hold = held_->call_order.hold(call, space);
  return to_csr(call, space, held_->matrix());
}

template <class Stored>
void Multiplier<Stored>::multiply(const Space& space, const ProductArguments<Scalar>& given,
                                  MatrixForm form) {
  const auto hold = held_->call_order.hold(spmv_call, space);
  if (transposes(form)) {
    if (transposed_edition_ != held_->edition()) {
      refuse_capture(spmv_call, space);
      naming_memory_errors(spmv_call, [&] {
        const Csr T = transpose(spmv_call, space, plain_copy(spmv_call, space));
        if (transpose_) return transpose_->held_->update_values(spmv_call, space, T, std::nullopt);
        transpose_ = std::make_unique<Multiplier>(spmv_call, space, T, Precision::full);
      });
      transposed_edition_ = held_->edition();
    }
    return transpose_->multiply(space, given, MatrixForm::plain);
  }
  if (given.count() > 1) reserve(space, wide_, true);
  if (given.count() % 4 == 1)
    reserve(space, narrow_, !reads_in_place(held_->layout(), given.batch(given.count() - 1, 1).input));
  const StageRunner runner(space, held_->matrix());
  Index j = 0;
  for (; j + 1 < given.count(); j += 4)
    multiply_stored<Stored, Scalar, Wide>(runner, given.batch(j, 4), {wide_.x.data()}, {wide_.pieces.data()});
  if (j < given.count())
    multiply_stored<Stored, Scalar, Scalar>(runner, given.batch(j, 1), {narrow_.x.data()},
                                            {narrow_.pieces.data()});
}

SEIDEL_FOR_SMOOTHERS(SEIDEL_CLASS, class Multiplier);

}  // namespace seidel::detail
