#pragma once

#include <seidel/smoother/detail/richardson.hpp>
#include <seidel/smoother/detail/smoother_base.hpp>

namespace seidel {

template <class Scalar = double, class Device = DefaultDevice>
struct JacobiOptions : detail::PointOptions<Scalar, Device> {};

namespace detail {

template <class Split>
struct JacobiMethod : UnorderedMethod<Split> {
  using Scalar = typename Split::scalar_type;
  using Space = typename Split::execution_space;
  using Memory = typename Split::memory_space;
  using Options = JacobiOptions<Scalar, Kokkos::Device<Space, Memory>>;
  static constexpr const char* name = "seidel::Jacobi";

  using UnorderedMethod<Split>::UnorderedMethod;

  int num_vectors() const { return 2; }
  void check_sweep(const char* call, Direction direction, const Scalar& /*omega*/) const {
    refuse_direction(call, direction);
  }

  template <class Value>
  void sweep(const Space& space, const SweepCall<Scalar>& call,
             const WorkVectors<Value, Memory>& work) const {
    static const std::string label = "seidel::Jacobi::step";
    run_richardson(space, label, *this, call, work, call.count, [&](Index /*step*/) {
      return StepWeights<Scalar>{call.omega, Scalar(0)};
    });
  }
};

}  // namespace detail

/// Damped Jacobi. Each sweep is one step x += omega * dinv * (b - A x), and has no direction.
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class Jacobi : public detail::SmootherBase<Scalar, Ordinal, Offset, Device> {
 public:
  using Options = JacobiOptions<Scalar, detail::plain_device<Device>>;

  Jacobi() = default;

  template <class Space, class Matrix>
  Jacobi(const Space& space, const Matrix& matrix, const std::common_type_t<Options>& options = {}) {
    this->template set_up<detail::JacobiMethod>(space, matrix, options);
  }
};

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
Jacobi(const Space&, const Matrix&,
       const JacobiOptions<typename Plain::scalar_type, detail::device_for<Space, Matrix>>& = {})
    -> Jacobi<typename Plain::scalar_type, typename Plain::ordinal_type, typename Plain::offset_type,
              detail::device_for<Space, Matrix>>;

}  // namespace seidel
