#pragma once

#include <seidel/smoother/detail/factor_method.hpp>

namespace seidel {
namespace detail {

template <class Stored>
struct Ilu0Method : FactorMethod<Stored, Factorization::ilu0,
                                 Ilu0Options<typename Stored::ordinal_type, typename Stored::device_type>> {
  static constexpr const char* name = "seidel::Ilu0";
  static constexpr std::array keys{"ilu0"};

  using Ilu0Method::FactorMethod::FactorMethod;
};

SEIDEL_COMPILED_ENGINES(Ilu0Method);

}  // namespace detail

/// Each sweep is x += omega * M^-1 (b - A x). M is the product of two triangular factors in order(), which
/// have A's pattern, and equals A on that pattern and on the diagonal.
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class Ilu0 : public SmootherBase<Scalar, Ordinal, Offset, Device> {
 public:
  using Options = Ilu0Options<Ordinal, detail::plain_device<Device>>;

  Ilu0() = default;

  template <class Space, class Matrix>
  Ilu0(const Space& space, const Matrix& matrix, const std::common_type_t<Options>& options = {}) {
    this->set_up(detail::MethodTag<detail::Ilu0Method>{}, space, matrix, options);
  }
};

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
Ilu0(const Space&, const Matrix&,
     const Ilu0Options<typename Plain::ordinal_type, detail::device_for<Space, Matrix>>& = {})
    -> Ilu0<typename Plain::scalar_type, typename Plain::ordinal_type, typename Plain::offset_type,
            detail::device_for<Space, Matrix>>;

}  // namespace seidel
