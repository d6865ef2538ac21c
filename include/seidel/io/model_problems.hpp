#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <seidel/io/detail/model_rows.hpp>
#include <string>
#include <string_view>

namespace seidel {
namespace detail {

inline constexpr std::array<std::string_view, 6> model_names{"hpcg", "poisson", "blocks",
                                                             "mesh", "circuit", "coarse"};

inline std::string_view model_name(std::string_view spec) { return spec.substr(0, spec.find(':')); }

/// The m of "name:m". It is at most 2^20, so that no count of rows overflows 64 bits.
inline Index model_size(const std::string& call, std::string_view spec) {
  if (spec == "coarse") return 24;
  const std::string_view digits = spec.substr(std::min(model_name(spec).size() + 1, spec.size()));
  Index m = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), m);
  if (error != std::errc() || end != digits.data() + digits.size() || m < 1 || m > Index{1} << 20) {
    fail(call, "give a grid size from 1 to 2^20, as in ", model_name(spec), ":32");
  }
  return m;
}

/// Refuses the largest sizes before anything is allocated. All but a mesh have a 5-point grid's entries or
/// more.
template <class Offset>
void require_room(const std::string& call, std::string_view name, Index m, Index rows) {
  const double each = name == "mesh" ? 1 : 5 - 4 / static_cast<double>(m);
  if (each * static_cast<double>(rows) > static_cast<double>(std::numeric_limits<Offset>::max()))
    fail(call, rows, " rows have too many entries for a ", 8 * sizeof(Offset),
         "-bit Offset; use a wider one");
}

template <class Rows>
struct CountRow {
  Rows rows;
  KOKKOS_FUNCTION Index operator()(Index row) const {
    Index length = 0;
    rows(row, 0, [&](Index /*column*/, double /*value*/) { ++length; });
    return length;
  }
};

template <class Rows, class RowMap, class Entries, class Values>
struct FillRow {
  Rows rows;
  RowMap row_map;
  Entries entries;
  Values values;

  KOKKOS_FUNCTION void operator()(Index row) const {
    auto k = static_cast<Index>(row_map(row));
    rows(row, static_cast<Index>(row_map(row + 1)) - k, [&](Index column, double value) {
      entries(k) = static_cast<typename Entries::value_type>(column);
      values(k++) = static_cast<real_t<typename Values::value_type>>(value);
    });
  }
};

template <class Matrix, class Space, class Rows>
Matrix assemble(const std::string& call, const Space& space, Index n, const Rows& rows) {
  using Memory = typename Matrix::memory_space;
  using Offset = typename Matrix::offset_type;
  auto row_map = allocate<Offset, Memory>(space, "seidel::row_map", n + 1);
  const Index size = scan_counts(space, "seidel::model_problem::count", row_map, CountRow<Rows>{rows});
  require_fit<Offset>(call, size, "entries", "Offset");
  auto entries = allocate<typename Matrix::ordinal_type, Memory>(space, "seidel::entries", size);
  auto values = allocate<typename Matrix::scalar_type, Memory>(space, "seidel::values", size);
  for_each(
      space, "seidel::model_problem::fill", n,
      FillRow<Rows, decltype(row_map), decltype(entries), decltype(values)>{rows, row_map, entries, values});
  fence(space, "seidel::model_problem");
  return csr(n, n, row_map, entries, values);
}

}  // namespace detail

/// Whether the part of `spec` before any colon names a model problem.
inline bool is_model_problem(std::string_view spec) {
  const auto& names = detail::model_names;
  return std::find(names.begin(), names.end(), detail::model_name(spec)) != names.end();
}

/// A symmetric positive definite matrix such as "hpcg:64", with sorted rows, the same on every
/// backend. docs/files.md defines the six of them.
template <class Scalar = double, class Ordinal = int, class Offset = int, class Space>
CsrMatrix<Scalar, Ordinal, Offset, typename Space::memory_space> model_problem(const Space& space,
                                                                               std::string_view spec) {
  using Matrix = CsrMatrix<Scalar, Ordinal, Offset, typename Space::memory_space>;
  const std::string call = detail::concat("seidel::model_problem(\"", spec, "\")");
  if (!is_model_problem(spec))
    detail::fail(call, "the names are hpcg, poisson, blocks, mesh, circuit and coarse");
  const std::string_view name = detail::model_name(spec);
  const detail::Index m = detail::model_size(call, spec);
  const detail::Index block = name == "blocks" ? 3 : 1;
  const detail::Index n = name == "circuit" ? m * m : block * m * m * m;
  detail::require_fit<Ordinal>(call, n, "rows", "Ordinal");
  detail::require_room<Offset>(call, name, m, n);
  if (name == "poisson") return detail::assemble<Matrix>(call, space, n, detail::PoissonRows{m});
  if (name == "mesh") return detail::assemble<Matrix>(call, space, n, detail::MeshRows{m});
  if (name == "circuit") {
    auto dense_rows =
        detail::naming_memory_errors(call.c_str(), [&] { return detail::circuit_dense_rows(space, n); });
    return detail::assemble<Matrix>(call, space, n, detail::CircuitRows<decltype(dense_rows)>{m, dense_rows});
  }
  return detail::assemble<Matrix>(call, space, n, detail::HpcgRows{m, block});
}

}  // namespace seidel
