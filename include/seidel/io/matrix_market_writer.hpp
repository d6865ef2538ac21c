#pragma once

#include <array>
#include <charconv>
#include <seidel/io/detail/files.hpp>
#include <seidel/sparse/detail/host_pattern.hpp>
#include <seidel/sparse/detail/validate.hpp>
#include <seidel/support/detail/pack_columns.hpp>
#include <string>
#include <type_traits>

namespace seidel {
namespace detail {

/// Appends the shortest text that reads back as the same number, and a space.
template <class Number>
void append_number(std::string& line, const Number& number) {
  if constexpr (is_complex<Number>) {
    append_number(line, number.real());
    append_number(line, number.imag());
  } else {
    std::array<char, 32> text{};
    line.append(text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr);
    line += ' ';
  }
}

class MarketWriter {
 public:
  /// Only the type of `sample` matters.
  template <class Value>
  MarketWriter(const std::string& path, const char* format, const Value& /*sample*/) : file_(path) {
    const char* const real_field = std::is_integral_v<Value> ? "integer" : "real";
    file_.write(concat("%%MatrixMarket matrix ", format, " ", is_complex<Value> ? "complex" : real_field,
                       " general\n"));
  }

  template <class... Numbers>
  void write_line(const Numbers&... numbers) {
    line_.clear();
    (append_number(line_, numbers), ...);
    line_.back() = '\n';
    file_.write(line_);
  }

  void commit() { file_.commit(); }

 private:
  OutputFile file_;
  std::string line_;
};

template <class Space, class View>
void write_array(const Space& space, const std::string& path, const View& view) {
  using Value = typename View::non_const_value_type;
  const auto columns = columns_of<const Value, Space>(view);
  Array<Value, typename Space::memory_space> packed;
  pack_columns(space, "seidel::write::packed", columns, packed);
  const auto values = to_host(space, packed);
  MarketWriter writer(path, "array", Value());
  writer.write_line(columns.rows, columns.count);
  for (Index k = 0; k < length(values); ++k) writer.write_line(values(k));
  writer.commit();
}

template <class Space, class Matrix>
void write_coordinate(const Space& space, const std::string& path, const Matrix& matrix) {
  const char* const call = "seidel::write_matrix_market";
  const auto A = accept_matrix<Space>(call, matrix);
  check_pattern(call, space, A);
  const auto pattern = host_pattern(space, A);
  const auto values = to_host(space, A.values);
  MarketWriter writer(path, "coordinate", typename csr_t<Matrix>::scalar_type());
  writer.write_line(A.num_rows, A.num_cols, length(values));
  for (Index row = 0; row < A.num_rows; ++row) {
    for (Index k = pattern.begin(row); k < pattern.end(row); ++k) {
      writer.write_line(row + 1, pattern.column(k) + 1, values(k));
    }
  }
  writer.commit();
}

}  // namespace detail

/// Writes a matrix in coordinate format, or a View of rank 1 or 2 as an array. Numbers read back
/// exactly. An existing file is replaced only once the new one is whole.
template <class Space, class Data>
void write_matrix_market(const Space& space, const std::string& path, const Data& data) {
  if constexpr (Kokkos::is_view<Data>::value) {
    detail::write_array(space, path, data);
  } else {
    detail::write_coordinate(space, path, data);
  }
}

}  // namespace seidel
