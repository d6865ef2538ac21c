// Contiguous arrays, and moving them between host and device on one instance.
#pragma once

#include <algorithm>
#include <memory>
#include <seidel/support/detail/compiler.hpp>
#include <seidel/support/detail/integers.hpp>
#include <seidel/support/detail/openmp_threads.hpp>
#include <seidel/support/error.hpp>
#include <string>
#include <vector>
#ifdef __linux__
#include <sys/mman.h>
#endif

namespace seidel::detail {

template <class T, class Memory>
using Array = Kokkos::View<T*, Memory>;

template <class T>
using HostArray = Array<T, Kokkos::HostSpace>;

template <class T>
using HostSpan = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

template <class View>
KOKKOS_FUNCTION Index length(const View& view) {
  return static_cast<Index>(view.extent(0));
}

template <class... Views>
std::size_t bytes_of(const Views&... views) {
  return ((views.size() * sizeof(typename Views::value_type)) + ...);
}

/// Asks Linux to back the untouched host memory with large pages, across which a CPU prefetches further.
inline void prefer_large_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{1} << 21;
  if (std::align(page, page, data, bytes) != nullptr) madvise(data, bytes - bytes % page, MADV_HUGEPAGE);
#endif
}

/// The contents are not initialized.
template <class View, class Space, class... Extents>
View allocate_view(const Space& space, const std::string& label, Extents... extents) try {
  using Memory = typename View::memory_space;
  View view(Kokkos::view_alloc(space, Kokkos::WithoutInitializing, label), extents...);
  if constexpr (std::is_same_v<Memory, Kokkos::HostSpace>) prefer_large_pages(view.data(), bytes_of(view));
  return view;
} catch (const std::exception& error) {
  throw AllocationError(concat("out of memory for ", label, ", ",
                               (sizeof(typename View::value_type) * ... * extents), " bytes in ",
                               View::memory_space::name(), " (", error.what(), ")"));
}

template <class T, class Memory, class Space>
Array<T, Memory> allocate(const Space& space, const std::string& label, Index size) {
  return allocate_view<Array<T, Memory>>(space, label, size);
}

template <class T>
Array<T, Kokkos::HostSpace> allocate_on_host(const std::string& label, Index size) {
  return allocate<T, Kokkos::HostSpace>(Kokkos::DefaultHostExecutionSpace(), label, size);
}

/// Kokkos copies host memory with OpenMP, whatever the instance.
template <class Space, class To, class From>
void deep_copy_on(const Space& space, const To& to, const From& from) {
  const FixedThreadCount threads;
  Kokkos::deep_copy(space, to, from);
}

template <class Memory, class Space, class T>
Array<T, Memory> to_device(const Space& space, const std::string& label, const std::vector<T>& host) {
  auto array = allocate<T, Memory>(space, label, static_cast<Index>(host.size()));
  deep_copy_on(space, array, HostSpan<const T>(host.data(), host.size()));
  fence(space, "seidel::to_device");
  return array;
}

/// The array itself if it already lies in that memory.
template <class Memory, class Space, class T>
Array<T, Memory> to_device(const Space& space, const std::string& label, const HostArray<T>& host) {
  if constexpr (std::is_same_v<Memory, Kokkos::HostSpace>) {
    return host;
  } else {
    auto array = allocate<T, Memory>(space, label, length(host));
    deep_copy_on(space, array, host);
    fence(space, "seidel::to_device");
    return array;
  }
}

template <class T>
Array<T, Kokkos::HostSpace> host_array(const std::string& label, const std::vector<T>& host) {
  auto array = allocate_on_host<T>(label, static_cast<Index>(host.size()));
  std::copy(host.begin(), host.end(), array.data());
  return array;
}

/// The array itself if it lies in host memory, else a copy. Waits for the instance either way.
template <class Space, class View>
auto to_host(const Space& space, const View& array) {
  using T = typename View::non_const_value_type;
  Array<const T, Kokkos::HostSpace> host;
  if constexpr (std::is_same_v<typename View::memory_space, Kokkos::HostSpace>) {
    host = array;
  } else {
    const auto copy = allocate_on_host<T>("seidel::to_host", length(array));
    deep_copy_on(space, copy, array);
    host = copy;
  }
  fence(space, "seidel::to_host");
  return host;
}

/// One element of a contiguous array.
template <class Space, class View>
auto read_element(const Space& space, const View& array, Index i) {
  return to_host(space, Kokkos::subview(array, Kokkos::make_pair(i, i + 1)))(0);
}

}  // namespace seidel::detail
