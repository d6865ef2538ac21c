// A method behind an interface that knows neither it nor the caller's View types.
#pragma once

#include <atomic>
#include <memory>
#include <seidel/launch/call_order.hpp>
#include <seidel/smoother/detail/method.hpp>
#include <seidel/sparse/fingerprint.hpp>

namespace seidel::detail {

inline std::atomic<std::uint64_t> last_edition{0};

template <class Split>
class Engine {
 public:
  using Scalar = typename Split::scalar_type;
  using Space = typename Split::execution_space;
  using Csr = typename Split::Csr;
  using Inverses = typename Method<Split>::Inverses;

  explicit Engine(const Space& space) : call_order(space) {}
  virtual ~Engine() = default;

  const CallOrder<Space> call_order;

  virtual const Method<Split>& method() const = 0;
  virtual Index num_entries() const = 0;
  /// No other engine, and no other values of this one, have the same.
  virtual std::uint64_t edition() const = 0;
  virtual bool is_symmetric() const = 0;
  virtual std::size_t bytes() const = 0;
  virtual void check_sweep(const char* call, Direction direction, const Scalar& omega) const = 0;

  /// Only if the method sweeps with the very matrix that has this fingerprint.
  virtual std::optional<Triangles<Split>> triangles(const Fingerprint& matrix, const Scalar& omega) const = 0;

  /// Must come before the first sweep. Refuses another pattern.
  virtual void set_values(const char* call, const Space& space, const Csr& A, const Inverses& given) = 0;
  /// The checks and allocations that sweep() begins with. After them, it throws nothing.
  virtual void prepare(const Space& space, const SweepCall<Scalar>& call) = 0;
  virtual void sweep(const Space& space, const SweepCall<Scalar>& call) = 0;
};

template <class Split, class SomeMethod>
class EngineFor final : public Engine<Split> {
 public:
  using typename Engine<Split>::Scalar;
  using typename Engine<Split>::Space;
  using typename Engine<Split>::Csr;
  using typename Engine<Split>::Inverses;

  template <class Options>
  EngineFor(const char* call, const Space& space, const Csr& A, const Options& options)
      : Engine<Split>(space),
        method_(call, space, A, options),
        num_entries_(length(A.entries)),
        fingerprint_(fingerprint(space, without_values(A))),
        narrow_(new_workspace<Narrow>(space)) {}

  const Method<Split>& method() const override { return method_; }
  Index num_entries() const override { return num_entries_; }
  std::uint64_t edition() const override { return edition_; }
  bool is_symmetric() const override { return method_.is_symmetric(); }

  std::size_t bytes() const override {
    std::size_t total = method_.bytes();
    for (const auto& vector : narrow_) total += bytes_of(vector);
    for (const auto& vector : wide_) total += bytes_of(vector);
    return total;
  }

  void check_sweep(const char* call, Direction direction, const Scalar& omega) const override {
    method_.check_sweep(call, direction, omega);
  }

  std::optional<Triangles<Split>> triangles(const Fingerprint& matrix, const Scalar& omega) const override {
    auto triangles = fingerprint_.matches(matrix) ? method_.triangles(omega, narrow_) : std::nullopt;
    if (!triangles) return triangles;
    triangles->solve = [this, solve = triangles->solve](const Space& space, Side side, const auto& y,
                                                        const auto& b) {
      const auto turn = this->call_order.take_turn("seidel::cg", space);
      solve(space, side, y, b);
    };
    return triangles;
  }

  void set_values(const char* call, const Space& space, const Csr& A, const Inverses& given) override {
    const Split& split = method_.split;
    if (A.num_rows != split.num_rows || A.num_cols != split.num_cols || length(A.entries) != num_entries_) {
      fail(call, "the matrix is ", A.num_rows, " by ", A.num_cols, " with ", length(A.entries),
           " entries, but the smoother's is ", split.num_rows, " by ", split.num_cols, " with ", num_entries_,
           "; build a new smoother");
    }
    const Fingerprint print = fingerprint(space, A);
    if (print.pattern != fingerprint_.pattern) {
      fail(call, "the row map or the column indices differ from those at setup; build a new smoother");
    }
    if (print.non_finite > 0) refuse_non_finite(call, space, A);
    if (split.format.rounds) check_single_range(call, space, A);
    method_.set_values(call, space, A, given, narrow_);
    fingerprint_ = print;
    edition_ = ++last_edition;
  }

  void prepare(const Space& space, const SweepCall<Scalar>& call) override {
    check_count(call.name, call.count);
    method_.check_sweep(call.name, call.direction, call.omega);
    check_vectors(call, method_.split.num_rows, method_.split.num_cols);
    if (call.x.count <= 1 || !wide_.empty()) return;
    refuse_capture(call.name, space);
    naming_memory_errors(call.name, [&] { wide_ = new_workspace<Wide>(space); });
  }

  void sweep(const Space& space, const SweepCall<Scalar>& call) override {
    const auto turn = this->call_order.take_turn(call.name, space);
    prepare(space, call);
    Index done = 0;
    for (; done + 1 < call.x.count; done += batch_width) {
      method_.sweep(space, call.batch(done, batch_width), wide_);
    }
    if (done < call.x.count) method_.sweep(space, call.batch(done, 1), narrow_);
  }

 private:
  static constexpr int batch_width = 4;
  using Memory = typename Split::memory_space;
  using Narrow = Pack<Scalar, 1>;
  using Wide = Pack<Scalar, batch_width>;

  static Csr without_values(Csr A) {
    A.values = {};
    return A;
  }

  template <class Value>
  WorkVectors<Value, Memory> new_workspace(const Space& space) const {
    reserve_scratch(space,
                    is_host_space<Space> ? crew_scratch_bytes(method_.scratch_values() * sizeof(Value)) : 8);
    auto work = allocate_workspace<Value, Memory>(space, method_.num_vectors(), method_.split.slots());
    if (method_.mailboxes > 0)
      work.push_back(allocate<Value, Memory>(space, "seidel::Smoother::mailboxes", method_.mailboxes));
    return work;
  }

  SomeMethod method_;
  Index num_entries_;
  Fingerprint fingerprint_;
  std::uint64_t edition_ = 0;
  WorkVectors<Narrow, Memory> narrow_;
  WorkVectors<Wide, Memory> wide_;  // empty until needed
};

/// The work that depends on the pattern alone. All of a method's kernels are instantiated from here, so an
/// `extern template` of this function keeps them out of a translation unit.
template <template <class> class SomeMethod, class Split>
std::unique_ptr<Engine<Split>> make_engine(const char* call, const typename Split::execution_space& space,
                                           const typename Split::Csr& A,
                                           const typename SomeMethod<Split>::Options& options) {
  if (A.num_cols < A.num_rows) {
    fail(call, "the matrix has ", A.num_rows, " rows but only ", A.num_cols,
         " columns; every row needs a diagonal");
  }
  require_fit<typename Split::ordinal_type>(call, A.num_cols, "columns", "Ordinal");
  check_pattern(call, space, A);
  return std::make_unique<EngineFor<Split, SomeMethod<Split>>>(call, space, A, options);
}

}  // namespace seidel::detail
