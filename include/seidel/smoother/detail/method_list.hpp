// The one list of methods, from which AnySmoother, the adapters and seidel_solve take theirs.
#pragma once

#include <seidel/smoother/block_gauss_seidel.hpp>
#include <seidel/smoother/chebyshev.hpp>
#include <seidel/smoother/dilu.hpp>
#include <seidel/smoother/gauss_seidel.hpp>
#include <seidel/smoother/ilu0.hpp>
#include <seidel/smoother/jacobi.hpp>
#include <seidel/smoother/two_stage.hpp>
#include <set>
#include <variant>

namespace seidel::detail {

template <template <class> class... Methods>
struct MethodList {
  template <class Stored>
  using Options = std::variant<typename Methods<Stored>::Options...>;

  /// Calls visit(MethodTag<Method>) for each.
  template <class Visit>
  static void for_each(const Visit& visit) {
    (visit(MethodTag<Methods>{}), ...);
  }
};

/// The first key of the first method is the default.
using AllMethods = MethodList<GaussSeidelMethod,       //
                              BlockGaussSeidelMethod,  //
                              TwoStageMethod,          //
                              JacobiMethod,            //
                              ChebyshevMethod,         //
                              DiluMethod,              //
                              Ilu0Method>;

/// Options do not depend on the type of the offsets.
template <class Scalar, class Ordinal, class Device>
using AnyOptions = AllMethods::Options<StoredMatrix<Scalar, Ordinal, int, Device>>;

/// The values of the key `method`.
inline std::vector<std::string> method_keys() {
  std::vector<std::string> keys;
  AllMethods::for_each([&](auto tag) {
    using Some = typename decltype(tag)::template For<StoredMatrix<double, int, int, DefaultDevice>>;
    keys.insert(keys.end(), std::begin(Some::keys), std::end(Some::keys));
  });
  return keys;
}

/// For each value of the key `method`, the function that reads the other keys.
template <class Scalar, class Ordinal, class Device>
auto method_readers() {
  using Read = std::function<AnyOptions<Scalar, Ordinal, Device>(ParameterReader&)>;
  std::vector<std::pair<std::string, Read>> readers;
  AllMethods::for_each([&](auto tag) {
    using Some = typename decltype(tag)::template For<StoredMatrix<Scalar, Ordinal, int, Device>>;
    for (const char* key : Some::keys)
      readers.emplace_back(key, [key](ParameterReader& reader) { return Some::read_options(reader, key); });
  });
  return readers;
}

/// Those of any method.
template <class Scalar, class Ordinal, class Device>
std::set<std::string> all_keys() {
  ParameterReader reader("seidel::AnySmoother", Parameters::Map{});
  read_sweep(reader);
  for (const auto& method : method_readers<Scalar, Ordinal, Device>()) method.second(reader);
  std::set<std::string> all(reader.known_keys().begin(), reader.known_keys().end());
  all.insert("method");
  return all;
}

template <class Scalar, class Ordinal, class Device>
std::pair<AnyOptions<Scalar, Ordinal, Device>, Sweep> read_options(const char* call,
                                                                   const Parameters& parameters) {
  const auto methods = method_readers<Scalar, Ordinal, Device>();
  ParameterReader reader(call, parameters);
  auto read_method = methods[0].second;
  reader.read("method", read_method, methods);
  const Sweep sweep = read_sweep(reader);
  const auto options = read_method(reader);
  reader.refuse_the_rest(parameters.map().count("method") > 0 ? parameters.map().at("method") : "auto");
  return {options, sweep};
}

}  // namespace seidel::detail
