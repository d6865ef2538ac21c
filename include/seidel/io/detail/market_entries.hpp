// The data lines of a Matrix Market file.
#pragma once

#include <seidel/io/detail/market_header.hpp>
#include <seidel/support/detail/scalar.hpp>
#include <utility>

namespace seidel::detail {

template <class Scalar>
class MarketEntries {
 public:
  MarketEntries(const std::string& path, std::string_view text, const MarketHeader& header)
      : scanner_(path, text, header.data), header_(header), row_(first_array_row(0)) {
    if (header.field == Field::complex && !is_complex<Scalar>) {
      fail(path, "the file is complex, but it is being read into a real type");
    }
  }

  /// Calls visit(row, column, value), 0-based, for each entry and for its mirror image if it has one.
  template <class Visit>
  void for_each(const Visit& visit) {
    for (Index k = 0; k < header_.entries; ++k) {
      if (!scanner_.skip_comments()) {
        scanner_.refuse("the file ends after ", k, " of the ", header_.entries, " entries that it declares");
      }
      const auto [row, column] = header_.is_array ? next_array_place() : read_place();
      const Scalar value = read_value();
      scanner_.require_line_end("the entry");
      visit(row, column, value);
      if (header_.symmetry != Symmetry::general && row != column) {
        require_one_triangle(row < column);
        visit(column, row, mirrored(value));
      }
    }
    if (scanner_.skip_comments()) {
      scanner_.refuse("the file goes on after the ", header_.entries, " entries that it declares",
                      header_.is_from_amgx
                          ? "; this is AMGX's form, in which a diagonal, a right-hand side or a solution "
                            "follows the matrix; move those to files of their own"
                          : "");
    }
  }

 private:
  using Field = MarketHeader::Field;
  using Symmetry = MarketHeader::Symmetry;
  using Real = real_t<Scalar>;

  /// Arrays run down each column, from the diagonal if they have a symmetry.
  Index first_array_row(Index column) const {
    if (header_.symmetry == Symmetry::general) return 0;
    return header_.symmetry == Symmetry::skew ? column + 1 : column;
  }

  std::pair<Index, Index> next_array_place() {
    if (row_ >= header_.rows) row_ = first_array_row(++column_);
    return {row_++, column_};
  }

  std::pair<Index, Index> read_place() {
    const Index row = read_index("row index", header_.rows);
    return {row, header_.is_vector ? 0 : read_index("column index", header_.cols)};
  }

  Index read_index(const char* what, Index size) {
    const Index index = scanner_.integer(what);
    if (index < 1 || index > size) {
      scanner_.refuse("the ", what, " ", index, " is outside 1 to ", size,
                      index == 0 ? "; Matrix Market counts from 1" : "");
    }
    return index - 1;
  }

  Real read_real(const char* what) {
    return static_cast<Real>(scanner_.real(what, std::is_same_v<Real, float>));
  }

  Scalar read_value() {
    if (header_.field == Field::pattern) return Scalar(1);
    const Real real = read_real("value");
    if constexpr (is_complex<Scalar>) {
      if (header_.field == Field::complex) return Scalar(real, read_real("imaginary part"));
    }
    return Scalar(real);
  }

  Scalar mirrored(const Scalar& value) const {
    if (header_.symmetry == Symmetry::skew) return -value;
    return header_.symmetry == Symmetry::hermitian ? conjugate(value) : value;
  }

  /// A whole matrix under a symmetric banner would otherwise be read with its entries doubled.
  void require_one_triangle(bool is_above) {
    (is_above ? seen_above_ : seen_below_) = true;
    if (seen_above_ && seen_below_) {
      scanner_.refuse(
          "there are entries on both sides of the diagonal, but the banner declares a symmetry; "
          "store one triangle, or declare the matrix general");
    }
  }

  Scanner scanner_;
  const MarketHeader& header_;
  Index row_;
  Index column_ = 0;
  bool seen_above_ = false;
  bool seen_below_ = false;
};

}  // namespace seidel::detail
