// A method with its matrix and workspace, behind an interface that knows neither it nor the caller's View
// types.
#pragma once

#include <atomic>
#include <memory>
#include <seidel/launch/detail/call_order.hpp>
#include <seidel/smoother/detail/method.hpp>
#include <seidel/sparse/detail/fingerprint.hpp>
#include <seidel/sparse/detail/validate.hpp>

namespace seidel::detail {

inline std::atomic<std::uint64_t> last_edition{0};

template <class Stored>
class Engine {
 public:
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Csr = typename Stored::Csr;
  using Inverses = typename Method<Stored>::Inverses;

  virtual ~Engine() = default;

  const CallOrder<Space> call_order;
  Sweep default_sweep;

  const Stored& matrix() const { return matrix_; }
  const typename Stored::Layout& layout() const { return *matrix_.layout; }
  Index num_entries() const { return num_entries_; }
  /// No other engine, and no other values of this one, have the same.
  std::uint64_t edition() const { return edition_; }

  /// Whether the default sweep is one symmetric SOR sweep of all of the very matrix that has this
  /// fingerprint.
  bool is_one_symmetric_sweep_of(const Fingerprint& print) const {
    return is_sor_ && default_sweep.direction == Direction::symmetric && default_sweep.count == 1 &&
           !matrix_.values.are_rounded && layout().num_swept() == layout().num_rows &&
           fingerprint_->matches(print);
  }

  /// Needed where the first set_values may get another matrix than setup did.
  void remember_pattern(const Space& space, Csr A) {
    A.values = {};
    fingerprint_ = fingerprint(space, A);
  }

  virtual bool is_symmetric() const = 0;
  virtual std::size_t bytes() const = 0;
  virtual void check_sweep(const char* call, Direction direction, const Scalar& omega) const = 0;

  /// Must come before the first sweep. Refuses another pattern.
  virtual void set_values(const char* call, const Space& space, const Csr& A, const Inverses& given) = 0;
  /// The checks and allocations that sweep() begins with. After them, it throws nothing.
  virtual void prepare(const Space& space, const SweepArguments<Scalar>& given) = 0;
  virtual void sweep(const Space& space, const SweepArguments<Scalar>& given) = 0;

 protected:
  Engine(const Space& space, const Csr& A, bool is_sor)
      : call_order(space), num_entries_(length(A.entries)), is_sor_(is_sor) {}

  /// Calls take(matrix) if A has the pattern, and values that can be stored.
  template <class Take>
  void replace_values(const char* call, const Space& space, const Csr& A, const Take& take) {
    if (A.num_rows != layout().num_rows || A.num_cols != layout().num_cols ||
        length(A.entries) != num_entries_) {
      fail(call, "the matrix is ", A.num_rows, " by ", A.num_cols, " with ", length(A.entries),
           " entries, but the smoother's is ", layout().num_rows, " by ", layout().num_cols, " with ",
           num_entries_, "; build a new smoother");
    }
    const Fingerprint print = fingerprint(space, A);
    if (fingerprint_ && print.pattern != fingerprint_->pattern) {
      fail(call, "the row map or the column indices differ from those at setup; build a new smoother");
    }
    if (print.non_finite > 0) refuse_non_finite(call, space, A);
    if (matrix_.values.are_rounded) check_single_range(call, space, A);
    take(matrix_);
    fingerprint_ = print;
    edition_ = ++last_edition;
  }

  void adopt(Stored stored) { matrix_ = std::move(stored); }

 private:
  Stored matrix_;
  Index num_entries_;
  bool is_sor_;
  std::optional<Fingerprint> fingerprint_;
  std::uint64_t edition_ = 0;
};

template <class Stored, class SomeMethod>
class EngineFor final : public Engine<Stored> {
 public:
  using typename Engine<Stored>::Scalar;
  using typename Engine<Stored>::Space;
  using typename Engine<Stored>::Csr;
  using typename Engine<Stored>::Inverses;

  EngineFor(const char* call, const Space& space, const Csr& A, const typename SomeMethod::Options& options)
      : Engine<Stored>(space, A, SomeMethod::is_sor), method_(call, space, A, options) {
    this->adopt(method_.store(call, space, A, options));
    narrow_ = new_workspace<Scalar>(space);
  }

  const SomeMethod& method() const { return method_; }
  bool is_symmetric() const override { return method_.is_symmetric(); }

  std::size_t bytes() const override {
    return this->matrix().bytes() + method_.bytes() + narrow_.pool.bytes() +
           (wide_ ? wide_->pool.bytes() : 0);
  }

  void check_sweep(const char* call, Direction direction, const Scalar& omega) const override {
    method_.check_sweep(call, direction, omega);
  }

  void set_values(const char* call, const Space& space, const Csr& A, const Inverses& given) override {
    this->replace_values(call, space, A, [&](Stored& stored) {
      method_.set_values(call, space, stored, A, given, narrow_.pool);
    });
  }

  void prepare(const Space& space, const SweepArguments<Scalar>& given) override {
    check_count(given.call, given.count);
    method_.check_sweep(given.call, given.direction, given.omega);
    check_vectors(given, this->layout().num_rows, this->layout().num_cols);
    if (given.x.count <= 1 || wide_) return;
    refuse_capture(given.call, space);
    naming_memory_errors(given.call, [&] { wide_ = new_workspace<Wide>(space); });
  }

  void sweep(const Space& space, const SweepArguments<Scalar>& given) override {
    const auto hold = this->call_order.hold(given.call, space);
    prepare(space, given);
    const StageRunner runner(space, this->matrix());
    Index done = 0;
    for (; done + 1 < given.x.count; done += batch_width)
      method_.sweep(runner, given.batch(done, batch_width), wide_->work);
    if (done < given.x.count) method_.sweep(runner, given.batch(done, 1), narrow_.work);
  }

 private:
  static constexpr int batch_width = 4;
  using Wide = Pack<Scalar, batch_width>;

  template <class Value>
  struct Workspace {
    typename Stored::template Pool<Value> pool;
    typename SomeMethod::template Work<Value> work;
  };

  template <class Value>
  Workspace<Value> new_workspace(const Space& space) const {
    reserve_scratch(space, Backend<Space>::grows_scratch
                               ? job_scratch_bytes(method_.scratch_values() * sizeof(Value))
                               : 8);
    Workspace<Value> fresh;
    fresh.work = method_.template make_work<Value>(space, this->layout(), fresh.pool);
    return fresh;
  }

  SomeMethod method_;
  Workspace<Scalar> narrow_;
  std::optional<Workspace<Wide>> wide_;  // once it is needed
};

/// The work that depends on the pattern alone. All of a method's kernels are instantiated from here, so an
/// `extern template` of this function keeps them out of a translation unit.
template <template <class> class SomeMethod, class Stored>
std::unique_ptr<Engine<Stored>> make_engine(const char* call, const typename Stored::execution_space& space,
                                            const typename Stored::Csr& A,
                                            const typename SomeMethod<Stored>::Options& options) {
  if (A.num_cols < A.num_rows) {
    fail(call, "the matrix has ", A.num_rows, " rows but only ", A.num_cols,
         " columns; every row needs a diagonal");
  }
  require_fit<typename Stored::ordinal_type>(call, A.num_cols, "columns", "Ordinal");
  check_pattern(call, space, A);
  return std::make_unique<EngineFor<Stored, SomeMethod<Stored>>>(call, space, A, options);
}

}  // namespace seidel::detail
