#pragma once

#include <seidel/smoother/detail/method_list.hpp>

namespace seidel {

/// A smoother whose method is chosen at run time. Naming it compiles them all.
///
/// It also holds the sweep that a call takes when it is given none, as a solver's calls are.
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class AnySmoother : public SmootherBase<Scalar, Ordinal, Offset, Device> {
 public:
  /// The options of any one method.
  using Options = detail::AnyOptions<Scalar, Ordinal, detail::plain_device<Device>>;

  AnySmoother() = default;

  template <class Space, class Matrix>
  AnySmoother(const Space& space, const Matrix& matrix, const std::common_type_t<Options>& options = {},
              const Sweep& sweep = {}) {
    build(space, matrix, options, sweep);
  }

  /// Refuses any key that the method does not have.
  template <class Space, class Matrix>
  AnySmoother(const Space& space, const Matrix& matrix, const Parameters& parameters) {
    const char* const call = "seidel::AnySmoother";
    const auto [options, sweep] = detail::naming_memory_errors(call, [&] {
      return detail::read_options<Scalar, Ordinal, detail::plain_device<Device>>(call, parameters);
    });
    build(space, matrix, options, sweep);
  }

 private:
  template <class Space, class Matrix>
  void build(const Space& space, const Matrix& matrix, const Options& options, const Sweep& sweep) {
    detail::AllMethods::for_each([&](auto tag) {
      using Method = typename decltype(tag)::template For<typename AnySmoother::Stored>;
      if (const auto* given = std::get_if<typename Method::Options>(&options))
        this->set_up(tag, space, matrix, *given);
    });
    this->set_default_sweep(sweep);
  }
};

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
AnySmoother(const Space&, const Matrix&,
            const detail::AnyOptions<typename Plain::scalar_type, typename Plain::ordinal_type,
                                     detail::device_for<Space, Matrix>>& = {},
            const Sweep& = {}) -> AnySmoother<typename Plain::scalar_type, typename Plain::ordinal_type,
                                              typename Plain::offset_type, detail::device_for<Space, Matrix>>;

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
AnySmoother(const Space&, const Matrix&, const Parameters&)
    -> AnySmoother<typename Plain::scalar_type, typename Plain::ordinal_type, typename Plain::offset_type,
                   detail::device_for<Space, Matrix>>;

}  // namespace seidel
