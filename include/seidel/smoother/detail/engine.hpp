// A method with its matrix and workspace, behind an interface that knows neither it nor the caller's View
// types.
#pragma once

#include <memory>
#include <seidel/prepared/detail/compiled.hpp>
#include <seidel/prepared/detail/held_matrix.hpp>
#include <seidel/smoother/detail/method.hpp>

namespace seidel::detail {

template <class Stored>
class Engine : public HeldMatrix<Stored> {
 public:
  using typename HeldMatrix<Stored>::Scalar;
  using typename HeldMatrix<Stored>::Space;
  using typename HeldMatrix<Stored>::Csr;

  Sweep default_sweep;

  Splitting splitting() const { return splitting_; }

  /// That of the default sweep, if it is a single symmetric one of all of the very matrix that has this
  /// fingerprint.
  Splitting splitting_of(const Fingerprint& other) const {
    const bool is_one_sweep = default_sweep.direction == Direction::symmetric && default_sweep.count == 1 &&
                              this->layout().num_swept() == this->layout().num_rows;
    return is_one_sweep && !this->matrix().values.are_rounded && this->print().matches(other)
               ? splitting_
               : Splitting::other;
  }

  virtual bool is_symmetric() const = 0;
  virtual void check_sweep(const char* call, Direction direction, const Scalar& omega) const = 0;

  /// The checks and allocations that sweep() begins with. After them, it throws nothing.
  virtual void prepare(const Space& space, const SweepArguments<Scalar>& given) = 0;
  virtual void sweep(const Space& space, const SweepArguments<Scalar>& given) = 0;

  /// For a multigrid cycle, which checks the arguments and orders the calls itself.
  virtual bool sweeps_in_place() const = 0;
  virtual Swept<Scalar> sweep_in_place(const Space& space, const SweepArguments<Scalar>& given) = 0;
  /// Spares the next set_values its estimate of dinv A's largest eigenvalue, if it makes one.
  virtual void take_eigenvalue(double largest) = 0;
  /// An engine that shares this one's layout and workspace, and whose set_values leaves this one as it is.
  virtual std::unique_ptr<Engine> with_room_for_new_values(const Space& space) const = 0;

 protected:
  Engine(const Space& space, const Csr& A, Splitting of_method)
      : HeldMatrix<Stored>(space, A, "smoother"), splitting_(of_method) {}

 private:
  Splitting splitting_;
};

/// Whether an engine has the kernels for several columns at once.
enum class Batches { one_column, several };

template <class Stored, class SomeMethod, Batches batches = Batches::several>
class EngineFor final : public Engine<Stored> {
 public:
  using typename Engine<Stored>::Scalar;
  using typename Engine<Stored>::Space;
  using typename Engine<Stored>::Csr;
  using typename Engine<Stored>::Inverses;

  EngineFor(const char* call, const Space& space, const Csr& A, const typename SomeMethod::Options& options)
      : Engine<Stored>(space, A, SomeMethod::splitting), method_(call, space, A, options) {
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

  void prepare([[maybe_unused]] const Space& space, const SweepArguments<Scalar>& given) override {
    check_count(given.call, given.count);
    method_.check_sweep(given.call, given.direction, given.omega);
    check_vectors(given, this->layout().num_rows, this->layout().num_cols);
    if constexpr (batches == Batches::several) {
      if (given.x.count <= 1 || wide_) return;
      refuse_capture(given.call, space);
      naming_memory_errors(given.call, [&] { wide_ = new_workspace<Wide>(space); });
    }
  }

  void sweep(const Space& space, const SweepArguments<Scalar>& given) override {
    const auto hold = this->call_order.hold(given.call, space);
    prepare(space, given);
    const StageRunner runner(space, this->matrix());
    Index done = 0;
    if constexpr (batches == Batches::several) {
      for (; done + 1 < given.x.count; done += batch_width)
        method_.sweep(runner, given.batch(done, batch_width), wide_->work);
    }
    for (; done < given.x.count; ++done) method_.sweep(runner, given.batch(done, 1), narrow_.work);
  }

  bool sweeps_in_place() const override { return SomeMethod::sweeps_in_place; }

  Swept<Scalar> sweep_in_place([[maybe_unused]] const Space& space,
                               [[maybe_unused]] const SweepArguments<Scalar>& given) override {
    if constexpr (SomeMethod::sweeps_in_place) {
      return method_.sweep(StageRunner(space, this->matrix()), given, narrow_.work);
    } else {
      fail(given.call, SomeMethod::name, " cannot sweep in place");
    }
  }

  void take_eigenvalue(double largest) override { method_.take_eigenvalue(largest); }

  std::unique_ptr<Engine<Stored>> with_room_for_new_values(const Space& space) const override {
    auto other = std::make_unique<EngineFor>(*this);
    other->adopt(this->matrix().with_room_for_new_values(space));
    other->method_.make_room_for_new_values(space);
    return other;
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
template <template <class> class SomeMethod, class Stored, Batches batches = Batches::several>
std::unique_ptr<Engine<Stored>> make_engine(const char* call, const typename Stored::execution_space& space,
                                            const typename Stored::Csr& A,
                                            const typename SomeMethod<Stored>::Options& options) {
  if (A.num_cols < A.num_rows) {
    fail(call, "the matrix has ", A.num_rows, " rows but only ", A.num_cols,
         " columns; every row needs a diagonal");
  }
  require_fit<typename Stored::ordinal_type>(call, A.num_cols, "columns", "Ordinal");
  check_pattern(call, space, A);
  return std::make_unique<EngineFor<Stored, SomeMethod<Stored>, batches>>(call, space, A, options);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SEIDEL_ENGINE(linkage, Stored, Method)                                                      \
  linkage template std::unique_ptr<Engine<compiled::Stored>> make_engine<Method, compiled::Stored>( \
      const char*, const compiled::Space&, const compiled::Stored::Csr&,                            \
      const Method<compiled::Stored>::Options&)

#define SEIDEL_COMPILED_ENGINES(Method)        \
  SEIDEL_FOR_SMOOTHERS(SEIDEL_ENGINE, Method); \
  SEIDEL_FOR_ADAPTERS(SEIDEL_ENGINE, Method)
// NOLINTEND(bugprone-macro-parentheses)

template <template <class> class SomeMethod>
struct MethodTag {
  template <class Stored>
  using For = SomeMethod<Stored>;

  template <class Stored, Batches batches, class... Arguments>
  static auto make(const Arguments&... arguments) {
    return make_engine<SomeMethod, Stored, batches>(arguments...);
  }
};

}  // namespace seidel::detail
