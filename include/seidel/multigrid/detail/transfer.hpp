// A prolongator or a restriction, between the numberings of two levels' smoothers.
#pragma once

#include <seidel/multigrid/detail/numbering.hpp>
#include <seidel/prepared/detail/fill_values.hpp>
#include <seidel/prepared/detail/stored_product.hpp>
#include <seidel/prepared/detail/whole_rows.hpp>
#include <seidel/sparse/detail/select_entries.hpp>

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

template <class Ordinal>
struct IsColumnBelow {
  const Ordinal* entries;
  Index end;
  KOKKOS_FUNCTION Index operator()(Index k) const { return static_cast<Index>(entries[k]) < end ? 1 : 0; }
};

/// Of the result it keeps the first `num_rows` rows and `num_cols` columns.
template <class Space, class Csr, class Ordinal>
Csr renumbered(const Space& space, const Csr& A, const Numbering<Ordinal>& rows, Index num_rows,
               const Numbering<Ordinal>& columns, Index num_cols) {
  using Memory = typename Csr::memory_space;
  static const std::string label = "seidel::Multigrid::renumber";
  if (rows.order == nullptr && columns.order == nullptr && num_rows == A.num_rows && num_cols == A.num_cols)
    return A;
  const auto row_map = allocate<typename Csr::offset_type, Memory>(space, label, num_rows + 1);
  const Index count = scan_counts(space, label, row_map, RenumberedLength<Csr>{{A.row_map.data()}, rows});
  const auto entries = allocate<Ordinal, Memory>(space, label, count);
  const auto values = allocate<typename Csr::scalar_type, Memory>(space, label, count);
  for_each_entry(space, label, row_map, count,
                 RenumberEntry<Csr>{A, rows, columns, row_map.data(), entries.data(), values.data()});
  const Csr all{num_rows, num_cols, row_map, entries, values};
  return num_cols == A.num_cols
             ? all
             : select_entries(space, all, IsColumnBelow<Ordinal>{entries.data(), num_cols});
}

/// A team for each row.
template <class Space, class Csr>
struct LongRowProduct {
  using Scalar = typename Csr::scalar_type;
  static constexpr std::size_t scratch_size = fold_bytes<Space, Scalar>;

  struct Term {
    const typename Csr::ordinal_type* entries;
    const Scalar *values, *x;
    KOKKOS_FUNCTION Scalar operator()(Index k) const { return values[k] * x[entries[k]]; }
  };

  const typename Csr::offset_type* row_map;
  Term term;
  PermutedVector<Scalar> y;
  bool adds;

  template <class Threads>
  KOKKOS_FUNCTION void operator()(const Threads& threads, Index row) const {
    const Scalar sum = threads.fold(Sum<Scalar>{}, term, static_cast<Index>(row_map[row]),
                                    static_cast<Index>(row_map[row + 1]));
    if (threads.leads()) y(row) = adds ? y(row) + sum : sum;
  }
};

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
  using Memory = typename Stored::memory_space;
  using Csr = typename Stored::Csr;

  Transfer() = default;

  /// `A` has been renumbered. It takes the layout of an `earlier` one from the same pattern, if there is one.
  Transfer(const char* call, const Space& space, const Csr& A, const Transfer* earlier) {
    static const std::string label = "seidel::Multigrid::transfer";
    if (has_few_long_rows(A)) {
      plain_ = {A.num_rows, A.num_cols, copy_as<typename Csr::offset_type, Memory>(space, A.row_map),
                copy_as<typename Csr::ordinal_type, Memory>(space, A.entries),
                copy_as<Scalar, Memory>(space, A.values)};
    } else {
      matrix_.layout =
          earlier != nullptr
              ? earlier->matrix_.layout
              : std::make_shared<const typename Stored::Layout>(lay_out_whole_rows<Stored>(call, space, A));
      matrix_.values = {space, *matrix_.layout, false};
      fill_values(space, matrix_, A);
      pieces_ = allocate<Scalar, Memory>(space, label, matrix_.layout->long_rows.pieces());
    }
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
    static const std::string label = "seidel::Multigrid::multiply_long_rows";
    if (!matrix_.layout) {
      return launch_job(
          space, label, plain_.num_rows, length(plain_.entries),
          LongRowProduct<Space, Csr>{
              plain_.row_map.data(), {plain_.entries.data(), plain_.values.data(), x.slots}, y, beta != 0});
    }
    const auto& layout = *matrix_.layout;
    const ProductArguments<Scalar> given{{as_columns<Scalar>(x, layout.num_cols, 1).as_input(), false},
                                         {as_columns<Scalar>(y, layout.num_rows, 1), Scalar(1),
                                          Scalar(static_cast<real_t<Scalar>>(beta)), false}};
    multiply_stored<Stored, Scalar, Scalar>(StageRunner(space, matrix_), given, {}, {pieces_.data()});
  }

  std::size_t bytes() const {
    return matrix_.layout ? matrix_.bytes() + bytes_of(pieces_)
                          : bytes_of(plain_.row_map, plain_.entries, plain_.values);
  }

 private:
  /// As the restrictions to small levels have. Slices would give them too few threads, or three launches.
  static bool has_few_long_rows(const Csr& A) {
    return A.num_rows > 0 && A.num_rows <= 4096 && length(A.entries) >= 32 * A.num_rows;
  }

  Csr plain_;  // in place of matrix_
  Stored matrix_;
  Array<Scalar, Memory> pieces_;
  Index first_read_ = 0, end_read_ = 0;
};

}  // namespace seidel::detail
