// The keys of each method. They are the names of its options.
#pragma once

#include <seidel/smoother/block_gauss_seidel.hpp>
#include <seidel/smoother/chebyshev.hpp>
#include <seidel/smoother/gauss_seidel.hpp>
#include <seidel/smoother/jacobi.hpp>
#include <seidel/smoother/parameters.hpp>
#include <seidel/smoother/two_stage.hpp>
#include <set>
#include <variant>

namespace seidel::detail {

template <class Scalar, class Ordinal, class Device>
using AnyOptions = std::variant<GaussSeidelOptions<Scalar, Ordinal, Device>,
                                BlockGaussSeidelOptions<Ordinal, Device>, TwoStageOptions<Scalar, Device>,
                                JacobiOptions<Scalar, Device>, ChebyshevOptions<Scalar, Device>>;

template <class Options>
void read_storage(ParameterReader& keys, Options& options) {
  keys.read("long_row_threshold", options.long_row_threshold);
  keys.read("precision", options.precision, {{"full", Precision::full}, {"single", Precision::single}});
}

template <class Options>
Options read_point_options(ParameterReader& keys) {
  Options options;
  keys.read("zero_diagonal", options.zero_diagonal,
            {{"error", ZeroDiagonal::error}, {"skip", ZeroDiagonal::skip}, {"floor", ZeroDiagonal::floor}});
  keys.read("diagonal_floor", options.diagonal_floor);
  keys.read("diagonal", options.diagonal,
            {{"plain", DiagonalKind::plain},
             {"l1", DiagonalKind::l1},
             {"l1_ghosts", DiagonalKind::l1_ghosts},
             {"l1_truncated", DiagonalKind::l1_truncated}});
  keys.read("l1_eta", options.l1_eta);
  read_storage(keys, options);
  return options;
}

template <class Options>
Options read_gauss_seidel(ParameterReader& keys, Ordering ordering) {
  auto options = read_point_options<Options>(keys);
  options.ordering = ordering;
  if (ordering != Ordering::natural)
    keys.read("color_order", options.color_order,
              {{"ascending", ColorOrder::ascending}, {"descending", ColorOrder::descending}});
  if (ordering == Ordering::cluster) {
    keys.read("cluster_size", options.cluster_size);
  } else {
    keys.read("block_size", options.block_size);
  }
  return options;
}

template <class Options>
Options read_block(ParameterReader& keys) {
  Options options;
  keys.read("block_size", options.block_size);
  keys.read(
      "ordering", options.ordering,
      {{"auto", Ordering::automatic}, {"multicolor", Ordering::multicolor}, {"natural", Ordering::natural}});
  read_storage(keys, options);
  return options;
}

template <class Options>
Options read_two_stage(ParameterReader& keys) {
  auto options = read_point_options<Options>(keys);
  keys.read("inner_sweeps", options.inner_sweeps);
  keys.read("outer_sweeps", options.outer_sweeps);
  keys.read("inner_damping", options.inner_damping);
  keys.read("form", options.form, {{"residual", TwoStageForm::residual}, {"compact", TwoStageForm::compact}});
  return options;
}

template <class Options>
Options read_chebyshev(ParameterReader& keys) {
  auto options = read_point_options<Options>(keys);
  keys.read("degree", options.degree);
  keys.read("max_eigenvalue", options.max_eigenvalue);
  keys.read("estimate_steps", options.estimate_steps);
  keys.read("eigenvalue_ratio", options.eigenvalue_ratio);
  keys.read("boost", options.boost);
  return options;
}

inline Sweep read_sweep(ParameterReader& keys) {
  Sweep sweep;
  keys.read("direction", sweep.direction,
            {{"forward", Direction::forward},
             {"backward", Direction::backward},
             {"symmetric", Direction::symmetric}});
  keys.read("sweeps", sweep.count);
  keys.read("omega", sweep.omega);
  return sweep;
}

template <class Scalar, class Ordinal, class Device>
using ReadMethod = AnyOptions<Scalar, Ordinal, Device> (*)(ParameterReader&);

/// The default comes first.
template <class Scalar, class Ordinal, class Device>
std::vector<std::pair<std::string, ReadMethod<Scalar, Ordinal, Device>>> method_readers() {
  using Any = AnyOptions<Scalar, Ordinal, Device>;
  using Point = GaussSeidelOptions<Scalar, Ordinal, Device>;
  return {
      {"auto",
       [](ParameterReader& keys) -> Any { return read_gauss_seidel<Point>(keys, Ordering::automatic); }},
      {"multicolor",
       [](ParameterReader& keys) -> Any { return read_gauss_seidel<Point>(keys, Ordering::multicolor); }},
      {"natural",
       [](ParameterReader& keys) -> Any { return read_gauss_seidel<Point>(keys, Ordering::natural); }},
      {"cluster",
       [](ParameterReader& keys) -> Any { return read_gauss_seidel<Point>(keys, Ordering::cluster); }},
      {"block",
       [](ParameterReader& keys) -> Any {
         return read_block<BlockGaussSeidelOptions<Ordinal, Device>>(keys);
       }},
      {"two-stage",
       [](ParameterReader& keys) -> Any { return read_two_stage<TwoStageOptions<Scalar, Device>>(keys); }},
      {"jacobi",
       [](ParameterReader& keys) -> Any { return read_point_options<JacobiOptions<Scalar, Device>>(keys); }},
      {"chebyshev",
       [](ParameterReader& keys) -> Any { return read_chebyshev<ChebyshevOptions<Scalar, Device>>(keys); }}};
}

/// Those of any method.
template <class Scalar, class Ordinal, class Device>
std::set<std::string> all_keys() {
  ParameterReader keys("seidel::AnySmoother", Parameters::Map{});
  read_sweep(keys);
  for (const auto& method : method_readers<Scalar, Ordinal, Device>()) method.second(keys);
  std::set<std::string> all(keys.known_keys().begin(), keys.known_keys().end());
  all.insert("method");
  return all;
}

template <class Scalar, class Ordinal, class Device>
std::pair<AnyOptions<Scalar, Ordinal, Device>, Sweep> read_options(const char* call,
                                                                   const Parameters& parameters) {
  const auto methods = method_readers<Scalar, Ordinal, Device>();
  ParameterReader keys(call, parameters);
  auto read_method = methods[0].second;
  keys.read("method", read_method, methods);
  const Sweep sweep = read_sweep(keys);
  const auto options = read_method(keys);
  keys.refuse_the_rest(parameters.map().count("method") > 0 ? parameters.map().at("method") : "auto");
  return {options, sweep};
}

}  // namespace seidel::detail
