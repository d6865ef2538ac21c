// A prolongator or a restriction, between the numberings of two levels' smoothers.
#pragma once

#include <seidel/multigrid/detail/numbering.hpp>
#include <seidel/prepared/detail/fill_values.hpp>
#include <seidel/prepared/detail/stored_product.hpp>
#include <seidel/prepared/detail/whole_rows.hpp>

namespace seidel::detail {

template <class Csr>
struct RenumberedLength {
  RowLength<typename Csr::offset_type> length_of;
  Numbering<typename Csr::ordinal_type> rows;
  KOKKOS_FUNCTION Index operator()(Index p) const { return length_of(rows.row_at(p)); }
};

template <class Csr>
struct RenumberEntry {
  using Ordinal = typename Csr::ordinal_type;

  Csr A;
  Numbering<Ordinal> rows, columns;
  const typename Csr::offset_type* row_map;
  Ordinal* entries;
  typename Csr::scalar_type* values;

  KOKKOS_FUNCTION void operator()(Index p, Index k) const {
    const Index from = static_cast<Index>(A.row_map(rows.row_at(p))) + k - static_cast<Index>(row_map[p]);
    entries[k] = static_cast<Ordinal>(columns.position_of(static_cast<Index>(A.entries(from))));
    values[k] = A.values(from);
  }
};

template <class Space, class Csr, class Ordinal>
Csr renumbered(const Space& space, const Csr& A, const Numbering<Ordinal>& rows,
               const Numbering<Ordinal>& columns) {
  using Memory = typename Csr::memory_space;
  static const std::string label = "seidel::Multigrid::renumber";
  const auto row_map = allocate<typename Csr::offset_type, Memory>(space, label, A.num_rows + 1);
  const auto entries = allocate<Ordinal, Memory>(space, label, length(A.entries));
  const auto values = allocate<typename Csr::scalar_type, Memory>(space, label, length(A.entries));
  scan_counts(space, label, row_map, RenumberedLength<Csr>{{A.row_map.data()}, rows});
  for_each_entry(space, label, row_map, length(entries),
                 RenumberEntry<Csr>{A, rows, columns, row_map.data(), entries.data(), values.data()});
  return {A.num_rows, A.num_cols, row_map, entries, values};
}

template <class Ordinal>
struct SignedColumn {
  const Ordinal* entries;
  Index sign;
  KOKKOS_FUNCTION Index operator()(Index k) const { return sign * static_cast<Index>(entries[k]); }
};

template <class Stored>
class Transfer {
 public:
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;

  Transfer() = default;

  /// `A` has been renumbered. It takes the layout of an `earlier` one with its pattern, if there is one.
  Transfer(const char* call, const Space& space, const typename Stored::Csr& A, const Transfer* earlier) {
    static const std::string label = "seidel::Multigrid::transfer";
    matrix_.layout =
        earlier != nullptr
            ? earlier->matrix_.layout
            : std::make_shared<const typename Stored::Layout>(lay_out_whole_rows<Stored>(call, space, A));
    matrix_.values = {space, *matrix_.layout, false};
    fill_values(space, matrix_, A);
    pieces_ =
        allocate<Scalar, typename Stored::memory_space>(space, label, matrix_.layout->long_rows.pieces());
    if (length(A.entries) > 0) {
      using Column = SignedColumn<typename Stored::ordinal_type>;
      first_read_ = -largest_integer(space, label, length(A.entries), Column{A.entries.data(), -1});
      end_read_ = largest_integer(space, label, length(A.entries), Column{A.entries.data(), 1}) + 1;
    }
    fence(space, label.c_str());
  }

  /// The part of x that counts. An injection reads little of it.
  Index first_read() const { return first_read_; }
  Index end_read() const { return end_read_; }

  /// y = A x + beta y.
  void multiply(const Space& space, const PermutedVector<Scalar>& y, const PermutedVector<Scalar>& x,
                int beta) const {
    const auto& layout = *matrix_.layout;
    const ProductArguments<Scalar> given{{as_columns<Scalar>(x, layout.num_cols, 1).as_input(), false},
                                         {as_columns<Scalar>(y, layout.num_rows, 1), Scalar(1),
                                          Scalar(static_cast<real_t<Scalar>>(beta)), false}};
    multiply_stored<Stored, Scalar, Scalar>(StageRunner(space, matrix_), given, {}, {pieces_.data()});
  }

  std::size_t bytes() const { return matrix_.layout ? matrix_.bytes() + bytes_of(pieces_) : 0; }

 private:
  Stored matrix_;
  Array<Scalar, typename Stored::memory_space> pieces_;
  Index first_read_ = 0, end_read_ = 0;
};

}  // namespace seidel::detail
