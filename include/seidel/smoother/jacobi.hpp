#pragma once

#include <seidel/smoother/detail/polynomial.hpp>
#include <seidel/smoother/smoother_base.hpp>

namespace seidel {

template <class Scalar = double, class Device = DefaultDevice>
struct JacobiOptions : PointOptions<Scalar, Device> {};

namespace detail {

template <class Stored>
struct JacobiMethod : PointMethod<Stored> {
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Memory = typename Stored::memory_space;
  using Options = JacobiOptions<Scalar, Kokkos::Device<Space, Memory>>;
  static constexpr const char* name = "seidel::Jacobi";
  static constexpr std::array keys{"jacobi"};

  using PointMethod<Stored>::PointMethod;

  static Options read_options(ParameterReader& reader, const std::string& /*key*/) {
    return read_point_options<Options>(reader);
  }

  void check_sweep(const char* call, Direction direction, const Scalar& /*omega*/) const {
    refuse_direction(call, direction);
  }

  template <class Value>
  using Work = PolynomialWork<Value>;

  template <class Value, class Pool>
  static Work<Value> make_work(const Space& space, const typename Stored::Layout& layout, Pool& pool) {
    return {{pool.add_vector(space, layout), pool.add_vector(space, layout)}};
  }

  template <class Value>
  static void sweep(const StageRunner<Stored>& runner, const SweepArguments<Scalar>& given,
                    const Work<Value>& work) {
    static const std::string label = "seidel::Jacobi::step";
    apply_polynomial(runner, label, given, work, given.count, [&](Index /*step*/) {
      return StepWeights<Scalar>{given.omega, Scalar(0)};
    });
  }
};

}  // namespace detail

/// Damped Jacobi. Each sweep is one step x += omega * dinv * (b - A x), and has no direction.
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class Jacobi : public SmootherBase<Scalar, Ordinal, Offset, Device> {
 public:
  using Options = JacobiOptions<Scalar, detail::plain_device<Device>>;

  Jacobi() = default;

  template <class Space, class Matrix>
  Jacobi(const Space& space, const Matrix& matrix, const std::common_type_t<Options>& options = {}) {
    this->set_up(detail::MethodTag<detail::JacobiMethod>{}, space, matrix, options);
  }
};

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
Jacobi(const Space&, const Matrix&,
       const JacobiOptions<typename Plain::scalar_type, detail::device_for<Space, Matrix>>& = {})
    -> Jacobi<typename Plain::scalar_type, typename Plain::ordinal_type, typename Plain::offset_type,
              detail::device_for<Space, Matrix>>;

}  // namespace seidel
