// The calls that every smoother has. docs/smoothers.md describes them.
#pragma once

#include <cstdint>
#include <seidel/smoother/detail/engine.hpp>
#include <seidel/sparse/point_matrix.hpp>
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

template <class Device>
using plain_device = Kokkos::Device<typename Device::execution_space, typename Device::memory_space>;

template <class Space, class Matrix>
using device_for = Kokkos::Device<Space, typename plain_t<Matrix>::memory_space>;

/// Columns at or past num_rows() are ghosts: read, never written. A smoother keeps its own copy of the
/// matrix. Sweeps do not wait for the device. They share a workspace, so calls on one smoother run in turn.
/// A call that throws changes neither the smoother nor the caller's vectors.
template <class Scalar, class Ordinal, class Offset, class Device>
class SmootherBase {
 public:
  using execution_space = typename Device::execution_space;
  using memory_space = typename Device::memory_space;

  /// Sweeps from x, which has num_cols() rows. b has num_rows(). Both are Views of rank 1 or 2.
  template <class X, class B>
  void apply(const execution_space& space, const X& x, const B& b, const Sweep& sweep) const {
    run(space, Start::from_x, x, b, std::nullopt, sweep);
  }

  /// Sweeps from zero, ghosts included. Never reads z, which has num_rows() or num_cols() rows.
  template <class Z, class R>
  void precondition(const execution_space& space, const Z& z, const R& r, const Sweep& sweep) const {
    run(space, Start::from_zero, z, r, std::nullopt, sweep);
  }

  /// Also sets residual = b - A x, for the new x.
  template <class X, class B, class Residual>
  void apply_with_residual(const execution_space& space, const X& x, const B& b, const Residual& residual,
                           const Sweep& sweep) const {
    run(space, Start::from_x, x, b, columns_of<Scalar, execution_space>(residual), sweep);
  }

  /// Also sets residual = r - A z.
  template <class Z, class R, class Residual>
  void precondition_with_residual(const execution_space& space, const Z& z, const R& r,
                                  const Residual& residual, const Sweep& sweep) const {
    run(space, Start::from_zero, z, r, columns_of<Scalar, execution_space>(residual), sweep);
  }

  /// The same four with the default sweep: Sweep{}, unless an AnySmoother was given another.
  template <class X, class B>
  void apply(const execution_space& space, const X& x, const B& b) const {
    apply(space, x, b, sweep_);
  }
  template <class Z, class R>
  void precondition(const execution_space& space, const Z& z, const R& r) const {
    precondition(space, z, r, sweep_);
  }
  template <class X, class B, class Residual>
  void apply_with_residual(const execution_space& space, const X& x, const B& b,
                           const Residual& residual) const {
    apply_with_residual(space, x, b, residual, sweep_);
  }
  template <class Z, class R, class Residual>
  void precondition_with_residual(const execution_space& space, const Z& z, const R& r,
                                  const Residual& residual) const {
    precondition_with_residual(space, z, r, residual, sweep_);
  }

  /// Takes new values for the same row map and entries. A smoother that was built with the caller's
  /// inverse diagonal needs a new one. Waits until it is done.
  template <class Matrix>
  void update_values(
      const execution_space& space, const Matrix& matrix,
      const std::optional<Kokkos::View<const Scalar*, memory_space>>& inverse_diagonal = std::nullopt) {
    Engine<Split>& held = engine();
    const char* const call = names_->update_values.c_str();
    const Region region(call);
    if (has_given_inverse_ != inverse_diagonal.has_value()) {
      fail(call, inverse_diagonal ? "the smoother inverts its own diagonal; to give one, build a new smoother"
                                  : "the smoother was built with an inverse_diagonal; pass a new one");
    }
    refuse_capture(call, space);
    const auto turn = held.call_order.take_turn(call, space);
    naming_memory_errors(call, [&] {
      held.set_values(call, space, point_matrix<typename Split::Csr>(call, space, matrix), inverse_diagonal);
    });
  }

  std::int64_t num_rows() const { return method().split.num_rows; }
  std::int64_t num_cols() const { return method().split.num_cols; }
  std::int64_t num_long_rows() const { return length(method().split.long_rows.rows); }

  /// The rows that are swept, in the order of a forward sweep.
  Kokkos::View<const Ordinal*, memory_space> order() const { return method().order; }

  /// Color c is the part of order() from color_offsets()[c] up to color_offsets()[c + 1]. An order that no
  /// coloring gave has a single color.
  std::vector<std::int64_t> color_offsets() const { return method().color_offsets; }
  std::int64_t num_colors() const { return static_cast<std::int64_t>(method().color_offsets.size()) - 1; }

  /// The steps of a forward sweep that must follow one another.
  std::int64_t num_levels() const { return method().depth; }

  /// Whether precondition(space, z, r) is a Hermitian operator if A is one, as CG needs.
  bool is_symmetric() const { return engine().is_symmetric() && sweep_.direction == Direction::symmetric; }

  /// The memory that the smoother holds in memory_space, workspace included.
  std::size_t bytes() const { return engine().bytes(); }

 protected:
  using Split = SplitMatrix<Scalar, Ordinal, Offset, plain_device<Device>>;

  template <template <class> class SomeMethod, class Space, class Matrix>
  void set_up(const Space& space, const Matrix& matrix, const typename SomeMethod<Split>::Options& given) {
    static_assert(std::is_same_v<Space, execution_space>,
                  "A Seidel smoother takes an instance of its own execution space first.");
    static const CallNames names(SomeMethod<Split>::name);
    const char* const call = names.type.c_str();
    const Region region(call);
    refuse_capture(call, space);
    require_threads(space, call);
    naming_memory_errors(call, [&] {
      const auto A = point_matrix<typename Split::Csr>(call, space, matrix);
      const auto options = SomeMethod<Split>::options_for(call, given, block_size_of(matrix));
      const typename Engine<Split>::Inverses inverses = SomeMethod<Split>::given_inverses(options);
      engine_ = make_engine<SomeMethod, Split>(call, space, A, options);
      engine_->set_values(call, space, A, inverses);
      has_given_inverse_ = inverses.has_value();
    });
    names_ = &names;
  }

  /// Refuses now what the first call would.
  void set_default_sweep(const Sweep& sweep) {
    const char* const call = names_->type.c_str();
    check_count(call, sweep.count);
    engine().check_sweep(call, sweep.direction, accept_omega<Scalar>(call, sweep.omega));
    sweep_ = sweep;
  }

  template <template <class> class SomeMethod>
  const SomeMethod<Split>& method_as() const {
    return static_cast<const SomeMethod<Split>&>(method());
  }

 private:
  friend Engine<Split>& engine_of(const SmootherBase& smoother) { return smoother.engine(); }

  /// If the default sweep is a single symmetric one, of the matrix that has this fingerprint.
  friend std::optional<Triangles<Split>> triangles_of(const SmootherBase& smoother,
                                                      const Fingerprint& matrix) {
    const Sweep& sweep = smoother.sweep_;
    if (sweep.direction != Direction::symmetric || sweep.count != 1) return std::nullopt;
    return smoother.engine().triangles(matrix, static_cast<real_t<Scalar>>(sweep.omega));
  }

  Engine<Split>& engine() const {
    if (!engine_) fail("seidel", "the smoother holds no matrix: it was default-constructed or moved from");
    return *engine_;
  }

  const Method<Split>& method() const { return engine().method(); }

  template <class X, class B>
  void run(const execution_space& space, Start start, const X& x, const B& b,
           const std::optional<Columns<Scalar>>& residual, const Sweep& sweep) const {
    Engine<Split>& held = engine();
    const char* const call = (start == Start::from_x ? names_->apply : names_->precondition).c_str();
    held.sweep(space, {call, start, columns_of<Scalar, execution_space>(x),
                       columns_of<const Scalar, execution_space>(b), residual, sweep.direction, sweep.count,
                       accept_omega<Scalar>(call, sweep.omega)});
  }

  std::unique_ptr<Engine<Split>> engine_;
  const CallNames* names_ = nullptr;
  bool has_given_inverse_ = false;
  Sweep sweep_;
};

}  // namespace seidel::detail
