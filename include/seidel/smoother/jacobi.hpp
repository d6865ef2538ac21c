#pragma once

#include <seidel/smoother/detail/polynomial.hpp>
#include <seidel/smoother/smoother_base.hpp>

namespace seidel {

template <class Scalar = double, class Device = DefaultDevice>
struct JacobiOptions : PointOptions<Scalar, Device> {
  std::int64_t block_size = 1;  ///< above 1, dinv holds the inverses of the diagonal blocks of that size
  SingularBlock singular_block = SingularBlock::error;
};

namespace detail {

template <class Stored>
struct JacobiMethod : PolynomialMethod<Stored> {
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Memory = typename Stored::memory_space;
  using Options = JacobiOptions<Scalar, Kokkos::Device<Space, Memory>>;
  static constexpr const char* name = "seidel::Jacobi";
  static constexpr std::array keys{"jacobi"};

  using PolynomialMethod<Stored>::PolynomialMethod;

  static Options read_options(ParameterReader& reader, const std::string& /*key*/) {
    return PolynomialMethod<Stored>::template read_polynomial_options<Options>(reader);
  }

  void check_sweep(const char* call, Direction direction, const Scalar& /*omega*/) const {
    refuse_direction(call, direction, "updates all rows at once");
  }

  template <class Inverses, class Pool>
  void set_values(const char* call, const Space& space, Stored& matrix, const typename Stored::Csr& A,
                  const Inverses& given, const Pool& pool) {
    this->set_checked_values(call, space, matrix, A, given, pool, [](const auto& /*inverses*/) {});
  }

  template <class Work>
  auto sweep(const StageRunner<Stored>& runner, const SweepArguments<Scalar>& given, const Work& work) const {
    static const std::string label = "seidel::Jacobi::step";
    return this->apply_polynomial(runner, label, given, work, given.count, [&](Index /*step*/) {
      return StepWeights<Scalar>{given.omega, Scalar(0)};
    });
  }
};

SEIDEL_COMPILED_ENGINES(JacobiMethod);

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
