// Kokkos Kernels' colorings and MIS-2 aggregation, for a smoother's `coloring` and `clustering` options.
#pragma once

#include <KokkosGraph_Distance1Color.hpp>
#include <KokkosGraph_MIS2.hpp>
#include <KokkosKernels_Handle.hpp>
#include <seidel/smoother/options.hpp>

namespace seidel::kokkos_kernels {

/// Its parallel colorings race, so the order may differ from run to run. They run on the default instance.
template <class Ordinal = int, class Device = DefaultDevice>
Labeling<Ordinal, Device> coloring(KokkosGraph::ColoringAlgorithm algorithm = KokkosGraph::COLORING_DEFAULT) {
  using Space = typename Device::execution_space;
  using Memory = typename Device::memory_space;
  return [algorithm](const Space& /*space*/,
                     const Graph<Ordinal, Memory>& graph) -> Kokkos::View<const Ordinal*, Memory> {
    const auto vertices = static_cast<Ordinal>(graph.row_map.extent(0) - 1);
    if (graph.entries.extent(0) == 0) {
      const Kokkos::View<Ordinal*, Memory> zeros("seidel::kokkos_kernels::colors", vertices);
      detail::fence(Space(), "seidel::kokkos_kernels::coloring");
      return zeros;
    }
    KokkosKernels::Experimental::KokkosKernelsHandle<std::size_t, Ordinal, double, Space, Memory, Memory>
        handle;
    handle.create_graph_coloring_handle(algorithm);
    KokkosGraph::Experimental::graph_color_symbolic(&handle, vertices, vertices, graph.row_map,
                                                    graph.entries);
    detail::fence(Space(), "seidel::kokkos_kernels::coloring");
    return handle.get_graph_coloring_handle()->get_vertex_colors();
  };
}

/// A cluster around each vertex of a maximal independent set at distance 2. It runs on the default instance.
template <class Ordinal = int, class Device = DefaultDevice>
Labeling<Ordinal, Device> mis2_clustering() {
  using Space = typename Device::execution_space;
  using Memory = typename Device::memory_space;
  return [](const Space& /*space*/,
            const Graph<Ordinal, Memory>& graph) -> Kokkos::View<const Ordinal*, Memory> {
    using Place = Kokkos::Device<Space, Memory>;
    using RowMap = decltype(graph.row_map);
    using Entries = decltype(graph.entries);
    using Labels = Kokkos::View<Ordinal*, Memory>;
    Ordinal count = 0;
#if KOKKOS_VERSION < 40000
    const Labels labels = KokkosGraph::Experimental::graph_mis2_coarsen<Place, RowMap, Entries, Labels>(
        graph.row_map, graph.entries, count);
#else
    const Labels labels = KokkosGraph::graph_mis2_aggregate<Place, RowMap, Entries, Labels>(
        graph.row_map, graph.entries, count);
#endif
    detail::fence(Space(), "seidel::kokkos_kernels::mis2_clustering");
    return labels;
  };
}

}  // namespace seidel::kokkos_kernels
