#pragma once

#include <seidel/smoother/detail/factor_method.hpp>

namespace seidel {
namespace detail {

template <class Stored>
struct DiluMethod : FactorMethod<Stored, Factorization::dilu,
                                 DiluOptions<typename Stored::ordinal_type, typename Stored::device_type>> {
  static constexpr const char* name = "seidel::Dilu";
  static constexpr std::array keys{"dilu"};
  static constexpr Splitting splitting = Splitting::dilu;

  using DiluMethod::FactorMethod::FactorMethod;
};

SEIDEL_COMPILED_ENGINES(DiluMethod);

}  // namespace detail

/// Each sweep is x += omega * M^-1 (b - A x), for M = (E + L) E^-1 (E + U). L and U are A's strict triangles
/// in order(), and the diagonal E gives M the diagonal of A.
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class Dilu : public SmootherBase<Scalar, Ordinal, Offset, Device> {
 public:
  using Options = DiluOptions<Ordinal, detail::plain_device<Device>>;

  Dilu() = default;

  template <class Space, class Matrix>
  Dilu(const Space& space, const Matrix& matrix, const std::common_type_t<Options>& options = {}) {
    this->set_up(detail::MethodTag<detail::DiluMethod>{}, space, matrix, options);
  }
};

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
Dilu(const Space&, const Matrix&,
     const DiluOptions<typename Plain::ordinal_type, detail::device_for<Space, Matrix>>& = {})
    -> Dilu<typename Plain::scalar_type, typename Plain::ordinal_type, typename Plain::offset_type,
            detail::device_for<Space, Matrix>>;

}  // namespace seidel
