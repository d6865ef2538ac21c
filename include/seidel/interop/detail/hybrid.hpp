// A smoother across ranks. In each round, the ranks exchange x and then sweep their own rows. Chebyshev also
// exchanges between its steps, and so is the polynomial of the whole matrix.
//
// `Exchange` wraps the host library's: is_needed(), which is the same on every rank; begin(), which starts
// sending the x that it is aimed at; end(), which waits if an exchange has begun, and returns the ghosts; and
// aim_at_spare(), which aims it at a vector of its own, and returns that.
#pragma once

#include <limits>
#include <seidel/interop/detail/agreement.hpp>
#include <seidel/interop/detail/zero_rows.hpp>
#include <seidel/smoother/any_smoother.hpp>
#include <seidel/solver/detail/vector_updates.hpp>
#include <tuple>

namespace seidel::detail {

inline constexpr const char* local_sweeps_key = "local_sweeps";

/// AnySmoother's keys, whose `sweeps` are the rounds, and `local_sweeps`.
template <class Scalar, class Ordinal, class Device>
struct HybridSettings {
  AnyOptions<Scalar, Ordinal, Device> options;
  Sweep sweep;
  int local_sweeps = 1;
  bool floors_zeros = false;
  bool leaves_zeros_open = true;  // no key says what to do with them

  HybridSettings() = default;

  HybridSettings(const char* call, Parameters::Map keys) {
    ParameterReader(call, keys).read(local_sweeps_key, local_sweeps);
    if (local_sweeps < 1) fail(call, local_sweeps_key, " is ", local_sweeps, "; it must be at least 1");
    keys.erase(local_sweeps_key);
    leaves_zeros_open =
        keys.count("zero_diagonal") + keys.count("singular_block") + keys.count("small_pivot") == 0;
    std::tie(options, sweep) = read_options<Scalar, Ordinal, Device>(call, keys);
    check_count(call, sweep.count);
    accept_omega<Scalar>(call, sweep.omega);
  }
};

template <class Scalar, class Ordinal, class Offset, class Device>
class HybridSmoother {
  using Stored = StoredMatrix<Scalar, Ordinal, Offset, Device>;
  using Space = typename Device::execution_space;
  using Polynomial = ChebyshevMethod<Stored>;

 public:
  using Csr = typename Stored::Csr;
  using Settings = HybridSettings<Scalar, Ordinal, Device>;

  /// Collective. `local_matrix()` must not communicate. A later call only takes new values, so it needs the
  /// same pattern and options.
  template <class Ranks, class Exchange, class LocalMatrix>
  void set_up(const char* call, const Space& space, const Ranks& ranks, Exchange& exchange, Settings settings,
              const LocalMatrix& local_matrix) {
    int steps = 0;  // of an estimate that all ranks make together
    auto* const polynomial = std::get_if<typename Polynomial::Options>(&settings.options);
    is_polynomial_ = polynomial != nullptr;
    if (is_polynomial_ && exchange.is_needed() && polynomial->max_eigenvalue == 0 &&
        polynomial->estimate_steps >= 0) {
      steps = Polynomial::estimate_steps(*polynomial);
      polynomial->estimate_steps = 0;
      polynomial->max_eigenvalue = 1;
    }
    Csr A;
    agree(
        call, ranks, [&] { take_values(space, A = local_matrix(), settings); },
        Shared{"the number of Lanczos steps", steps},
        Shared{"Chebyshev's degree", is_polynomial_ ? polynomial->degree : 0});
    if (steps == 0) return;
    auto& engine = static_cast<EngineFor<Stored, Polynomial>&>(smoother_->impl_engine());
    engine.take_eigenvalue(engine.method().estimate_across_ranks(call, space, engine.matrix(), A, steps,
                                                                 other_ranks(space, ranks, exchange)));
  }

  const AnySmoother<Scalar, Ordinal, Offset, Device>& local() const { return *smoother_; }

  /// x has no room for ghosts, and the exchange must be aimed at it.
  template <class Exchange>
  SweepArguments<Scalar> first_round(const char* call, const Settings& settings, Start start,
                                     const Columns<Scalar>& x, const Columns<const Scalar>& b,
                                     Exchange& exchange) const {
    SweepArguments<Scalar> round{call,
                                 start,
                                 x,
                                 b,
                                 std::nullopt,
                                 settings.sweep.direction,
                                 settings.local_sweeps,
                                 accept_omega<Scalar>(call, settings.sweep.omega),
                                 [&exchange] { return exchange.end(); }};
    if (is_polynomial_ && exchange.is_needed()) round.send = [&exchange] { exchange.begin(); };
    return round;
  }

  /// Collective. From zero, the first round needs no exchange.
  template <class Exchange>
  void sweep(const Space& space, SweepArguments<Scalar> round, Index rounds, Exchange& exchange) const {
    // Sweeps in one call read fewer triangles.
    if (rounds == 0 || (!exchange.is_needed() && rounds <= std::numeric_limits<int>::max() / round.count)) {
      round.count *= static_cast<int>(rounds);
      return smoother_->impl_engine().sweep(space, round);
    }
    for (Index k = 0; k < rounds; ++k) {
      if (!round.from_zero() && exchange.is_needed()) exchange.begin();
      smoother_->impl_engine().sweep(space, round);
      exchange.end();
      round.start = Start::from_x;
    }
  }

 private:
  void take_values(const Space& space, const Csr& A, Settings& settings) {
    const DiagonalSurvey survey = survey_diagonal(space, A);
    const std::pair zeros{settings.leaves_zeros_open && survey.has_only_zero_rows(),
                          settings.floors_zeros ? floor_for_zeros<real_t<Scalar>>(survey) : 0};
    typename Engine<Stored>::Inverses inverses;
    std::visit(
        [&](auto& options) {
          if (zeros.second > 0) set_floor(options, zeros.second);
          if (zeros.first) let_zero_rows_pass(options);
          if constexpr (is_valid<ZeroDiagonalMember, std::decay_t<decltype(options)>>)
            inverses = options.inverse_diagonal;
        },
        settings.options);
    if (smoother_ && zeros == zeros_) return smoother_->update_values(space, A, inverses);
    smoother_.emplace(space, A, settings.options, settings.sweep);
    zeros_ = zeros;
  }

  template <class Ranks, class Exchange>
  static OtherRanks<Scalar> other_ranks(const Space& space, const Ranks& ranks, Exchange& exchange) {
    const auto fill_ghosts = [&space, &exchange, sent = exchange.aim_at_spare()](Scalar* x) {
      using Memory = typename Device::memory_space;
      copy_vector(space, Array<Scalar, Memory>(sent.data, sent.rows),
                  Array<const Scalar, Memory>(x, sent.rows));
      exchange.begin();
      const Columns<const Scalar> ghosts = exchange.end();
      copy_vector(space, Array<Scalar, Memory>(x + sent.rows, ghosts.rows), ghosts);
    };
    return {ranks.rank(), fill_ghosts, [&ranks](double own) { return ranks.total(own); },
            [&ranks](double own) { return ranks.largest(own); }};
  }

  std::optional<AnySmoother<Scalar, Ordinal, Offset, Device>> smoother_;
  std::pair<bool, double> zeros_;  // whether rows of zeros pass, and the floor for zeros
  bool is_polynomial_ = false;
};

}  // namespace seidel::detail
