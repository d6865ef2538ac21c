// Running a plan on the memory and the operators that are bound to its names.
#pragma once

#include <seidel/launch/detail/replay.hpp>
#include <seidel/program/detail/bindings.hpp>
#include <seidel/program/detail/diagnose.hpp>
#include <seidel/program/detail/fused_kernel.hpp>

namespace seidel::detail {

template <class Scalar>
struct SetScalar {
  Scalar *kept, *reported;
  Scalar value;
  KOKKOS_FUNCTION void operator()(Index /*i*/) const { *kept = *reported = value; }
};

template <class Scalar, class Space, class Memory>
class Executor {
 public:
  using OperatorBinding = Binding<Scalar, Space, Memory>;

  Executor(const char* call, const Space& space, Plan compiled)
      : plan(std::move(compiled)),
        arena_(allocate<Scalar, Memory>(space, "seidel::Program::arena", plan.arena_size)),
        reported_(allocate<Scalar, ResultMemory<Space>>(space, "seidel::Program::scalars", variables())),
        partials_(allocate<typename Kernel::Partial, Memory>(space, "seidel::Program::partials",
                                                             max_sums * Kernel::Shape::max_blocks)),
        arrivals_(to_device<Memory>(space, "seidel::Program::arrivals", std::vector<int>{0})),
        vectors_(variables()),
        is_bound_(variables(), 0),
        operators_(plan.declared.operators.size()),
        editions_(operators_.size(), 0),
        futures_(plan.calls.size()),
        call_order_(space) {
    std::vector<Scalar> constants;
    for (const std::complex<double>& value : plan.declared.constants) {
      if constexpr (is_complex<Scalar>) {
        constants.emplace_back(value.real(), value.imag());
      } else {
        if (value.imag() != 0)
          fail(call, "the step has the complex number ", value, ", but the program is real");
        constants.push_back(static_cast<Scalar>(value.real()));
      }
    }
    upload(space, arena_.data(), constants);
  }

  const Plan plan;

  void bind_vector(int variable, const BoundVector<Scalar>& vector) {
    if (is_bound_[variable] == 0 || vector.data != vectors_[variable].data) is_linked_ = false;
    vectors_[variable] = vector;
    is_bound_[variable] = 1;
  }

  void bind_operator(int kind, OperatorBinding binding) {
    operators_[kind] = std::move(binding);
    is_linked_ = false;
  }

  void set_scalar(int variable, const Scalar& value) {
    unsent_[variable] = value;
    is_bound_[variable] = 1;
  }

  /// Empty if it has neither been set nor assigned.
  std::optional<Scalar> scalar(const Space& space, int variable) const {
    if (const auto set = unsent_.find(variable); set != unsent_.end()) return set->second;
    if (is_bound_[variable] == 0) return std::nullopt;
    fence(space, "seidel::Program::get");
    return reported_(variable);
  }

  std::vector<Cost> call_costs() const {
    std::vector<Cost> costs;
    for (const OperatorCall& call : plan.calls) costs.push_back(cost_of(call, operators_[call.kind]));
    return costs;
  }

  std::size_t bytes() const { return bytes_of(arena_, partials_, code_); }

  void run(const char* call, const Space& space) {
    const auto hold = call_order_.hold(call, space);
    prepare(call, space);
    for (const auto& [variable, value] : std::exchange(unsent_, {})) send(space, variable, value);
    try {
      for (Stretch& stretch : stretches_) run_stretch(space, stretch);
    } catch (...) {
      // Nothing may still be writing to the arena when the next run, or the destructor, comes.
      for (Future& future : futures_) complete(future);
      throw;
    }
    for (const int variable : std::exchange(first_assigned_, {})) is_bound_[variable] = 1;
  }

 private:
  using Kernel = FusedKernel<Space, Scalar>;

  void send(const Space& space, int variable, const Scalar& value) const {
    for_each(space, "seidel::Program::set", 1,
             SetScalar<Scalar>{scalar_address(variable), &reported_(variable), value});
  }

  struct Stretch {
    int begin, end;  // instructions
    bool is_replayable;
    std::uint64_t runs = 0;
    Replay<Space> replay;
  };

  std::size_t variables() const { return plan.declared.variables.size(); }
  Scalar* scalar_address(int variable) const {
    return arena_.data() + plan.declared.constants.size() + variable;
  }

  template <class T>
  static void upload(const Space& space, T* to, const std::vector<T>& from) {
    deep_copy_on(space, Array<T, Memory>(to, from.size()), HostSpan<const T>(from.data(), from.size()));
    fence(space, "seidel::Program::upload");
  }

  /// All checks, before anything is written.
  void prepare(const char* call, const Space& space) {
    if (!is_linked_) {
      refuse_capture(call, space);
      require_inputs(
          call, plan, [&](int v) { return is_bound_[v] != 0; },
          [&](int kind) { return operators_[kind].call != nullptr; });
      refuse_overlaps(call, plan, vectors_);
      for (OperatorBinding& binding : operators_) {
        if (binding.check) binding.check(space);
        binding.check = nullptr;
      }
      link(space);
      is_linked_ = true;
      stretches_.clear();
    }
    for (std::size_t kind = 0; kind < operators_.size(); ++kind) {
      const std::uint64_t edition = operators_[kind].edition ? operators_[kind].edition() : 0;
      if (edition != editions_[kind]) stretches_.clear();
      editions_[kind] = edition;
    }
    if (stretches_.empty() || queue_ != queue_id(space)) find_stretches(space);
  }

  void run_stretch(const Space& space, Stretch& stretch) {
    const auto launch_all = [&](const Space& on) {
      for (int i = stretch.begin; i < stretch.end; ++i) run_instruction(on, i);
    };
    if (!stretch.is_replayable || !Replay<Space>::is_possible(space)) return launch_all(space);
    if (stretch.replay.is_recorded()) return stretch.replay.run(space);
    launch_all(space);
    // A program that runs once should not pay for a recording.
    if (++stretch.runs == 2 && may_record_graphs()) stretch.replay.record(space, launch_all);
  }

  static void complete(Future& future) {
    if (future.wait) std::exchange(future, {}).wait();
  }

  /// A recording must not hold level-1 scratch, which Kokkos may move.
  bool is_replayable(const Instruction& instruction, std::size_t level0_bytes) const {
    if (instruction.call == none)
      return job_scratch_bytes(Kernel::register_bytes(instruction.registers)) <= level0_bytes;
    const OperatorCall& call = plan.calls[instruction.call];
    return operators_[call.kind].is_replayable && !plan.kind_of(call).traits.communicates;
  }

  Scalar* address(int n) const {
    const Place place = plan.place(n);
    const Storage& storage = plan.storages[place.storage];
    const bool is_callers =
        storage.variable != none && !plan.nodes[plan.declared.variables[storage.variable].node].is_scalar;
    // Program::bind lets no View of const be assigned.
    return (is_callers ? const_cast<Scalar*>(vectors_[storage.variable].data)
                       : arena_.data() + storage.address) +
           place.offset;
  }

  void link(const Space& space) {
    const auto address_of = [&](int n) { return address(n); };
    const auto report = [&](int variable) {
      first_assigned_.push_back(variable);
      return &reported_(variable);
    };
    Linker<Scalar, decltype(address_of), decltype(report)> linker(plan, !Kernel::Shape::is_contiguous,
                                                                  address_of, report);
    sections_.clear();
    for (const Instruction& instruction : plan.instructions) sections_.push_back(linker.add(instruction));
    const std::vector<KernelOp<Scalar>>& code = linker.code;
    if (code_.size() != code.size())
      code_ =
          allocate<KernelOp<Scalar>, Memory>(space, "seidel::Program::code", static_cast<Index>(code.size()));
    upload(space, code_.data(), code);
  }

  void find_stretches(const Space& space) {
    reserve_scratch(space, 8);
    queue_ = queue_id(space);
    const std::size_t level0_bytes = device_limits(space).level0_bytes;
    stretches_.clear();
    for (int i = 0; i < static_cast<int>(plan.instructions.size()); ++i) {
      const bool replays = is_replayable(plan.instructions[i], level0_bytes);
      if (stretches_.empty() || stretches_.back().is_replayable != replays)
        stretches_.push_back({i, i, replays});
      ++stretches_.back().end;
    }
    // One launch gains nothing.
    for (Stretch& stretch : stretches_) {
      if (stretch.end == stretch.begin + 1 && plan.instructions[stretch.begin].call == none)
        stretch.is_replayable = false;
    }
  }

  template <class Element>
  Block<Element, Memory> block(const std::vector<int>& columns) const {
    return Block<Element, Memory>(address(columns[0]), plan.nodes[columns[0]].length, columns.size());
  }

  void run_instruction(const Space& space, int i) {
    static const std::string label = "seidel::Program::kernel";
    const Instruction& instruction = plan.instructions[i];
    if (instruction.kind == Instruction::Kind::kernel) {
      const auto at = [&](int section) { return code_.data() + sections_[i][section]; };
      const Index blocks = Kernel::Shape::blocks(instruction.length);
      return launch_job(
          space, label, blocks, instruction.length,
          Kernel{at(0), at(1), at(2), at(3), instruction.length, blocks, partials_.data(), arrivals_.data()},
          Kernel::register_bytes(instruction.registers));
    }
    const OperatorCall& call = plan.calls[instruction.call];
    Future& future = futures_[instruction.call];
    if (instruction.kind == Instruction::Kind::call) {
      future = operators_[call.kind].call(
          space, {block<Scalar>(call.outputs), block<const Scalar>(call.inputs),
                  call.residuals.empty() ? std::nullopt : std::optional(block<Scalar>(call.residuals)),
                  !call.starts.empty()});
      if (plan.kind_of(call).traits.communicates) return;
    }
    complete(future);
  }

  Array<Scalar, Memory> arena_;
  Array<Scalar, ResultMemory<Space>> reported_;  // the host's copy of each scalar variable
  Array<typename Kernel::Partial, Memory> partials_;
  Array<int, Memory> arrivals_;
  Array<KernelOp<Scalar>, Memory> code_;
  std::vector<Sections> sections_;  // by instruction

  std::vector<BoundVector<Scalar>> vectors_;  // by variable
  std::vector<char> is_bound_;
  std::vector<int> first_assigned_;  // scalars that the next run gives a value
  std::map<int, Scalar> unsent_;
  std::vector<OperatorBinding> operators_;
  std::vector<std::uint64_t> editions_;

  bool is_linked_ = false;
  std::uintptr_t queue_ = 0;
  std::vector<Stretch> stretches_;
  std::vector<Future> futures_;  // by call
  CallOrder<Space> call_order_;
};

}  // namespace seidel::detail
