// The calls that every smoother has. docs/smoothers.md describes them.
#pragma once

#include <cstdint>
#include <seidel/smoother/detail/engine.hpp>
#include <seidel/sparse/detail/point_matrix.hpp>
#include <string>

namespace seidel::detail {

/// The names that a smoother's errors and regions carry.
struct CallNames {
  explicit CallNames(const std::string& name)
      : type(name),
        apply(name + "::apply"),
        precondition(name + "::precondition"),
        update_values(name + "::update_values") {}

  std::string type, apply, precondition, update_values;
};

}  // namespace seidel::detail

namespace seidel {

/// The base of every smoother, so a function that takes one by reference takes any method.
///
/// Columns at or past num_rows() are ghosts: read, never written. A smoother keeps its own copy of
/// the matrix. Sweeps do not wait for the device. They share a workspace, so calls on one smoother run in
/// turn. A call that throws changes neither the smoother nor the caller's vectors.
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class SmootherBase {
 public:
  using execution_space = typename Device::execution_space;
  using memory_space = typename Device::memory_space;

  /// Sweeps from x, which has num_cols() rows. b has num_rows(). Both are Views of rank 1 or 2.
  template <class X, class B>
  void apply(const execution_space& space, const X& x, const B& b, const Sweep& sweep) const {
    run(space, detail::Start::from_x, x, b, std::nullopt, sweep);
  }

  /// Sweeps from zero, ghosts included. Never reads z, which has num_rows() or num_cols() rows.
  template <class Z, class R>
  void precondition(const execution_space& space, const Z& z, const R& r, const Sweep& sweep) const {
    run(space, detail::Start::from_zero, z, r, std::nullopt, sweep);
  }

  /// Also sets residual = b - A x, for the new x.
  template <class X, class B, class Residual>
  void apply_with_residual(const execution_space& space, const X& x, const B& b, const Residual& residual,
                           const Sweep& sweep) const {
    run(space, detail::Start::from_x, x, b, detail::columns_of<Scalar, execution_space>(residual), sweep);
  }

  /// Also sets residual = r - A z.
  template <class Z, class R, class Residual>
  void precondition_with_residual(const execution_space& space, const Z& z, const R& r,
                                  const Residual& residual, const Sweep& sweep) const {
    run(space, detail::Start::from_zero, z, r, detail::columns_of<Scalar, execution_space>(residual), sweep);
  }

  /// The same four with the default sweep: Sweep{}, unless an AnySmoother was given another.
  template <class X, class B>
  void apply(const execution_space& space, const X& x, const B& b) const {
    apply(space, x, b, impl_engine().default_sweep);
  }
  template <class Z, class R>
  void precondition(const execution_space& space, const Z& z, const R& r) const {
    precondition(space, z, r, impl_engine().default_sweep);
  }
  template <class X, class B, class Residual>
  void apply_with_residual(const execution_space& space, const X& x, const B& b,
                           const Residual& residual) const {
    apply_with_residual(space, x, b, residual, impl_engine().default_sweep);
  }
  template <class Z, class R, class Residual>
  void precondition_with_residual(const execution_space& space, const Z& z, const R& r,
                                  const Residual& residual) const {
    precondition_with_residual(space, z, r, residual, impl_engine().default_sweep);
  }

  /// Takes new values for the same row map and entries. A smoother that was built with the caller's
  /// inverse diagonal needs a new one. Waits until it is done.
  template <class Matrix>
  void update_values(
      const execution_space& space, const Matrix& matrix,
      const std::optional<Kokkos::View<const Scalar*, memory_space>>& inverse_diagonal = std::nullopt) {
    auto& held = impl_engine();
    held.update_values(names_->update_values.c_str(), space, matrix, inverse_diagonal);
  }

  std::int64_t num_rows() const { return layout().num_rows; }
  std::int64_t num_cols() const { return layout().num_cols; }
  std::int64_t num_long_rows() const { return detail::length(layout().long_rows.rows); }

  /// The size of the dense blocks that are stored with one index each, or 1.
  std::int64_t stored_block_size() const { return layout().format.node_size; }

  /// The rows that are swept, in the order of a forward sweep.
  Kokkos::View<const Ordinal*, memory_space> order() const { return layout().sweep_order; }

  /// Color c is the part of order() from color_offsets()[c] up to color_offsets()[c + 1]. An order that no
  /// coloring gave has a single color.
  std::vector<std::int64_t> color_offsets() const { return layout().color_offsets; }
  std::int64_t num_colors() const { return static_cast<std::int64_t>(layout().color_offsets.size()) - 1; }

  /// The sets of rows that a forward sweep must take one after another.
  std::int64_t num_levels() const { return layout().num_levels; }

  /// Whether precondition(space, z, r) is a Hermitian operator if A is one, as CG needs.
  bool is_symmetric() const {
    return impl_engine().is_symmetric() && impl_engine().default_sweep.direction == Direction::symmetric;
  }

  /// The memory that the smoother holds in memory_space, workspace included.
  std::size_t bytes() const { return impl_engine().bytes(); }

  /// Not part of the interface.
  auto& impl_engine() const {
    if (!engine_)
      detail::fail("seidel", "the smoother holds no matrix: it was default-constructed or moved from");
    return *engine_;
  }
  auto impl_share() const { return std::shared_ptr<detail::HeldMatrix<Stored>>(engine_, &impl_engine()); }

 protected:
  SmootherBase() = default;
  SmootherBase(SmootherBase&&) noexcept = default;
  SmootherBase& operator=(SmootherBase&&) noexcept = default;
  ~SmootherBase() = default;

  using Stored = detail::StoredMatrix<Scalar, Ordinal, Offset, detail::plain_device<Device>>;

  template <template <class> class SomeMethod, class Space, class Matrix>
  void set_up(detail::MethodTag<SomeMethod> /*method*/, const Space& space, const Matrix& matrix,
              const typename SomeMethod<Stored>::Options& given) {
    static_assert(std::is_same_v<Space, execution_space>,
                  "A Seidel smoother takes an instance of its own execution space first.");
    static const detail::CallNames names(SomeMethod<Stored>::name);
    const char* const call = names.type.c_str();
    const detail::Region region(call);
    detail::refuse_capture(call, space);
    detail::require_threads(space, call);
    detail::naming_memory_errors(call, [&] {
      const auto A = detail::point_matrix<typename Stored::Csr>(call, space, matrix);
      const auto options = SomeMethod<Stored>::options_for(call, given, detail::block_size_of(matrix));
      const typename detail::Engine<Stored>::Inverses inverses = SomeMethod<Stored>::given_inverses(options);
      engine_ = detail::make_engine<SomeMethod, Stored>(call, space, A, options);
      engine_->set_values(call, space, A, inverses);
      engine_->has_given_inverse = inverses.has_value();
    });
    names_ = &names;
  }

  /// Refuses now what the first call would.
  void set_default_sweep(const Sweep& sweep) {
    const char* const call = names_->type.c_str();
    detail::check_count(call, sweep.count);
    impl_engine().check_sweep(call, sweep.direction, detail::accept_omega<Scalar>(call, sweep.omega));
    impl_engine().default_sweep = sweep;
  }

 private:
  const typename Stored::Layout& layout() const { return impl_engine().layout(); }

  template <class X, class B>
  void run(const execution_space& space, detail::Start start, const X& x, const B& b,
           const std::optional<detail::Columns<Scalar>>& residual, const Sweep& sweep) const {
    auto& held = impl_engine();
    const char* const call = (start == detail::Start::from_x ? names_->apply : names_->precondition).c_str();
    held.sweep(space, {call, start, detail::columns_of<Scalar, execution_space>(x),
                       detail::columns_of<const Scalar, execution_space>(b), residual, sweep.direction,
                       sweep.count, detail::accept_omega<Scalar>(call, sweep.omega)});
  }

  std::shared_ptr<detail::Engine<Stored>> engine_;
  const detail::CallNames* names_ = nullptr;
};

}  // namespace seidel
