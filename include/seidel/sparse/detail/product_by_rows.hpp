// The sparse product for a CPU, after Gustavson. A thread takes one row after another, and adds up its terms
// in a dense row of its own.
#pragma once

#include <seidel/sparse/detail/node_matrix.hpp>

namespace seidel::detail {

enum class ProductRows { sorted, in_any_order };

/// The matrices lie in host memory.
template <class Csr>
struct RowsOfProduct {
  using Scalar = typename Csr::scalar_type;
  using Ordinal = typename Csr::ordinal_type;
  using Offset = typename Csr::offset_type;

  NodeMatrix<Csr> A, B;
  ProductRows order;

  /// Calls term(k, j, column) for block k of A and block j of B, and lists the row's columns. Returns their
  /// number. `marks` has for each column the last row that met it, plus 1.
  template <class Term>
  Index visit(Index node, Offset* marks, Ordinal* found, const Term& term) const {
    const Ordinal* const columns = B.blocks.entries.data();
    const auto mine = static_cast<Offset>(node + 1);
    Index count = 0;
    for (Index k = A.begin(node), stop = A.end(node); k < stop; ++k) {
      for (Index j = B.begin(A.column(k)), end = B.end(A.column(k)); j < end; ++j) {
        // Without a branch, since a CPU cannot predict which columns are new.
        const Ordinal column = columns[j];
        term(k, j, column);
        if (found != nullptr) found[count] = column;
        count += marks[column] != mine ? 1 : 0;
        marks[column] = mine;
      }
    }
    return count;
  }

  void count(Index first, Index last, Offset* counts) const {
    std::vector<Offset> marks(B.blocks.num_cols);
    for (Index node = first; node < last; ++node)
      counts[node] = static_cast<Offset>(visit(node, marks.data(), nullptr, [](Index, Index, Index) {}));
  }

  /// A size above 0 is that of the blocks, for the compiler's sake.
  template <Index fixed_height, Index fixed_inner, Index fixed_width>
  void fill(Index first, Index last, const Offset* row_map, Ordinal* entries, Scalar* values) const {
    const Index height = fixed_height > 0 ? fixed_height : A.height,
                inner = fixed_inner > 0 ? fixed_inner : A.width,
                width = fixed_width > 0 ? fixed_width : B.width;
    constexpr auto run = larger<Index>(fixed_width, 1);
    std::vector<Offset> marks(B.blocks.num_cols);
    std::vector<Ordinal> found(B.blocks.num_cols + 1);
    std::vector<Scalar> dense(B.blocks.num_cols * height * width);
    const Scalar *const a_values = A.blocks.values.data(), *const b_values = B.blocks.values.data();
    for (Index node = first; node < last; ++node) {
      const Index count = visit(node, marks.data(), found.data(), [&](Index k, Index j, Index column) {
        const Index middle = A.column(k), a_step = (A.end(node) - A.begin(node)) * inner,
                    b_step = (B.end(middle) - B.begin(middle)) * width;
        const Scalar* const a = a_values + (A.begin(node) * (height - 1) + k) * inner;
        const Scalar* const b = b_values + (B.begin(middle) * (inner - 1) + j) * width;
        for (Index i = 0; i < height; ++i) {
          for (Index c = 0; c < width; c += run)
            add_run<run>(&dense[(column * height + i) * width + c], a + i * a_step, b + c, inner, b_step);
        }
      });
      if (order == ProductRows::sorted) std::sort(found.begin(), found.begin() + count);
      const auto begin = static_cast<Index>(row_map[node]);
      for (Index p = 0; p < count; ++p) {
        entries[begin + p] = found[p];
        Scalar* sums = &dense[static_cast<Index>(found[p]) * height * width];
        for (Index i = 0; i < height; ++i) {
          for (Index c = 0; c < width; ++c)
            values[(begin * height + i * count + p) * width + c] = std::exchange(*sums++, Scalar(0));
        }
      }
    }
  }

 private:
  template <Index run>
  static void add_run(Scalar* sums, const Scalar* a, const Scalar* b, Index inner, Index b_step) {
    Scalar held[run];
    for (Index c = 0; c < run; ++c) held[c] = sums[c];
    for (Index m = 0; m < inner; ++m) {
      for (Index c = 0; c < run; ++c) held[c] += a[m] * b[m * b_step + c];
    }
    for (Index c = 0; c < run; ++c) sums[c] = held[c];
  }
};

template <class Space, class Csr>
NodeMatrix<Csr> product_by_rows(const char* call, const Space& space, const NodeMatrix<Csr>& A,
                                const NodeMatrix<Csr>& B, ProductRows order) {
  using Scalar = typename Csr::scalar_type;
  using Ordinal = typename Csr::ordinal_type;
  using Offset = typename Csr::offset_type;
  using Memory = typename Csr::memory_space;
  using Host = CsrMatrix<Scalar, Ordinal, Offset, Kokkos::HostSpace>;
  static const std::string label = "seidel::sparse_product";
  const auto on_host = [&](const NodeMatrix<Csr>& M) {
    const auto& [rows, columns, row_map, entries, values] = M.blocks;
    return NodeMatrix<Host>{
        {rows, columns, to_host(space, row_map), to_host(space, entries), to_host(space, values)},
        M.height,
        M.width};
  };
  const RowsOfProduct<Host> product{on_host(A), on_host(B), order};
  const Index rows = A.blocks.num_rows;
  require_fit<Offset>(call, rows, "rows in a product of matrices", "Offset");
  // The cut changes no result, and each part has a dense row of its own to clear.
  Parts parts = Parts::of(rows, 4 * length(A.blocks.values));
  parts.count = smaller<Index>(parts.count, Kokkos::DefaultHostExecutionSpace().concurrency());

  const auto row_map = allocate_on_host<Offset>(label, rows + 1);
  run_host_tasks(space, label, parts.count,
                 [&](Index part) { product.count(parts.begin(part), parts.end(part), row_map.data() + 1); });
  Index count = row_map(0) = 0;
  for (Index row = 1; row <= rows; ++row) row_map(row) = static_cast<Offset>(count += row_map(row));
  require_fit<Offset>(call, count, "entries in a product of matrices", "Offset");
  const auto entries = allocate_on_host<Ordinal>(label, count);
  const auto values = allocate_on_host<Scalar>(label, count * A.height * B.width);
  // Rigid motions in three dimensions make blocks of width 6.
  const auto fill = A.height * A.width * B.width == 1 ? &RowsOfProduct<Host>::template fill<1, 1, 1>
                    : B.width == 6                    ? &RowsOfProduct<Host>::template fill<0, 0, 6>
                                                      : &RowsOfProduct<Host>::template fill<0, 0, 0>;
  run_host_tasks(space, label, parts.count, [&](Index part) {
    (product.*fill)(parts.begin(part), parts.end(part), row_map.data(), entries.data(), values.data());
  });
  return {{rows, B.blocks.num_cols, to_device<Memory>(space, label, row_map),
           to_device<Memory>(space, label, entries), to_device<Memory>(space, label, values)},
          A.height,
          B.width};
}

}  // namespace seidel::detail
