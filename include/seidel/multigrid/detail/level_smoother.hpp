// The engine for a level's options, in the precision of the cycle.
#pragma once

#include <seidel/multigrid/options.hpp>

namespace seidel::detail {

template <class To, class From>
To with_point_options_of(const From& from) {
  To to;
  to.zero_diagonal = from.zero_diagonal;
  to.diagonal_floor = from.diagonal_floor;
  to.diagonal = from.diagonal;
  to.l1_eta = from.l1_eta;
  to.long_row_threshold = from.long_row_threshold;
  to.block_size = from.block_size;
  return to;
}

/// The same options for a matrix in single precision. The other methods have none.
template <class Scalar, class Ordinal, class Device>
auto in_single_precision(const GaussSeidelOptions<Scalar, Ordinal, Device>& from) {
  auto to = with_point_options_of<GaussSeidelOptions<single_t<Scalar>, Ordinal, Device>>(from);
  to.ordering = from.ordering;
  to.colors = from.colors;
  to.order = from.order;
  to.subset = from.subset;
  to.cluster_size = from.cluster_size;
  to.coloring = from.coloring;
  to.clustering = from.clustering;
  to.color_order = from.color_order;
  return to;
}

template <class Scalar, class Device>
auto in_single_precision(const JacobiOptions<Scalar, Device>& from) {
  auto to = with_point_options_of<JacobiOptions<single_t<Scalar>, Device>>(from);
  to.singular_block = from.singular_block;
  return to;
}

template <class Scalar, class Device>
auto in_single_precision(const ChebyshevOptions<Scalar, Device>& from) {
  auto to = with_point_options_of<ChebyshevOptions<single_t<Scalar>, Device>>(from);
  to.singular_block = from.singular_block;
  to.degree = from.degree;
  to.max_eigenvalue = from.max_eigenvalue;
  to.estimate_steps = from.estimate_steps;
  to.eigenvalue_ratio = from.eigenvalue_ratio;
  to.boost = from.boost;
  return to;
}

template <class Options>
using SinglePrecisionCall = decltype(in_single_precision(std::declval<const Options&>()));

/// `Outer` has the scalar that the options were written for. The engine has no values yet.
template <class Outer, class Stored, class Options>
std::unique_ptr<Engine<Stored>> level_engine(const char* call, const typename Stored::execution_space& space,
                                             const typename Stored::Csr& A, Index block_size,
                                             const Options& any) {
  std::unique_ptr<Engine<Stored>> engine;
  AllMethods::for_each([&](auto tag) {
    using Given = typename decltype(tag)::template For<Outer>;
    const auto* const given = std::get_if<typename Given::Options>(&any);
    if (given == nullptr) return;
    if (Given::given_inverses(*given)) fail(call, "a level's smoother takes no inverse_diagonal");
    const auto options = Given::options_for(call, *given, block_size);
    if constexpr (std::is_same_v<Outer, Stored>) {
      engine = tag.template make<Stored, Batches::several>(call, space, A, options);
    } else if constexpr (is_valid<SinglePrecisionCall, typename Given::Options>) {
      engine = tag.template make<Stored, Batches::one_column>(call, space, A, in_single_precision(options));
    } else {
      fail(call, "a cycle in single precision smooths with GaussSeidel, Jacobi or Chebyshev, but not with ",
           Given::name);
    }
  });
  return engine;
}

}  // namespace seidel::detail
