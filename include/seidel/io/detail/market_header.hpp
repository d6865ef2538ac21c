// The banner and the size line of a Matrix Market file.
#pragma once

#include <initializer_list>
#include <iomanip>
#include <seidel/io/detail/other_formats.hpp>
#include <seidel/io/detail/scanner.hpp>
#include <string>
#include <string_view>
#include <utility>

namespace seidel::detail {

struct MarketHeader {
  enum class Field { real, complex, pattern };
  enum class Symmetry { general, symmetric, skew, hermitian };

  bool is_vector = false;
  bool is_array = false;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  Index rows = 0;
  Index cols = 1;
  Index entries = 0;  // lines of data
  bool is_from_amgx = false;
  Scanner::Position data;
};

/// Sizes that are not backed by text, such as a count of empty rows, may reach this.
inline Index plausible_size(Index text_bytes) { return (Index{1} << 24) + 16 * text_bytes; }

inline std::string lowercase(std::string_view word) {
  std::string text(word);
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

template <class Value>
Value read_keyword(Scanner& scanner, const char* what,
                   std::initializer_list<std::pair<const char*, Value>> choices) {
  const std::string_view word = scanner.word();
  std::string names;
  for (const auto& [name, value] : choices) {
    if (lowercase(word) == name) return value;
    names += concat(names.empty() ? "" : ", ", name);
  }
  scanner.refuse("the banner's ", what, " is ", word.empty() ? "missing" : quoted(word), "; expected one of ",
                 names);
}

inline bool is_banner(std::string_view word) {
  return lowercase(word) == "%%matrixmarket" || lowercase(word) == "%matrixmarket";
}

inline void read_banner(Scanner& scanner, MarketHeader& header) {
  using Field = MarketHeader::Field;
  using Symmetry = MarketHeader::Symmetry;
  if (!scanner.skip_blank_lines()) scanner.refuse("the file is empty");
  const std::string_view first = scanner.word();
  if (!is_banner(first)) {
    scanner.refuse("the file starts with ", quoted(first),
                   ", not with a banner such as '%%MatrixMarket matrix coordinate real general'");
  }
  header.is_vector = read_keyword<bool>(scanner, "object", {{"matrix", false}, {"vector", true}});
  header.is_array = read_keyword<bool>(scanner, "format", {{"coordinate", false}, {"array", true}});
  header.field = read_keyword<Field>(scanner, "field",
                                     {{"real", Field::real},
                                      {"double", Field::real},
                                      {"integer", Field::real},
                                      {"unsigned-integer", Field::real},
                                      {"complex", Field::complex},
                                      {"pattern", Field::pattern}});
  header.symmetry = read_keyword<Symmetry>(scanner, "symmetry",
                                           {{"general", Symmetry::general},
                                            {"symmetric", Symmetry::symmetric},
                                            {"skew-symmetric", Symmetry::skew},
                                            {"hermitian", Symmetry::hermitian}});
  scanner.require_line_end("the banner");
  if (header.is_array && header.field == Field::pattern) scanner.refuse("an array cannot be a pattern");
  if (header.is_vector && header.symmetry != Symmetry::general) scanner.refuse("a vector must be general");
}

/// In floating point, since the product of two sizes can overflow.
inline double count_array_entries(const MarketHeader& header) {
  const auto rows = static_cast<double>(header.rows);
  if (header.symmetry == MarketHeader::Symmetry::general) return rows * static_cast<double>(header.cols);
  return rows * (rows + (header.symmetry == MarketHeader::Symmetry::skew ? -1 : 1)) / 2;
}

/// Lis may end the size line with whether a right-hand side follows the matrix, and whether a solution does.
inline void skip_lis_flags(Scanner& scanner) {
  Scanner ahead = scanner;
  const std::string flags = concat(ahead.word(), " ", ahead.word());
  if (flags == "1 0" || flags == "0 1" || flags == "1 1") {
    scanner.refuse(
        "this is Lis' extended form, in which a right-hand side or a solution follows the matrix; end "
        "this line after its third number, and move those to files of their own");
  }
  if (flags != "0 0") return;
  scanner.word();
  scanner.word();
}

inline void read_size_line(Scanner& scanner, MarketHeader& header) {
  Scanner second_line = scanner;
  second_line.skip_blank_lines();
  const std::string mark = lowercase(second_line.word());
  header.is_from_amgx = mark == "%%amgx" || mark == "%%nvamg";
  if (!scanner.skip_comments()) scanner.refuse("the file ends before its size line");
  const auto size = [&](const char* what) {
    const Index value = scanner.integer(what);
    if (value < 0) scanner.refuse("the ", what, " ", value, " is negative");
    return value;
  };
  header.rows = size("row count");
  if (!header.is_vector) header.cols = size("column count");
  // Lis gives a vector only its length, and then lists every entry.
  const bool lists_all = header.is_array || (header.is_vector && scanner.at_line_end());
  const double entries = lists_all ? count_array_entries(header) : static_cast<double>(size("entry count"));
  if (!lists_all && !header.is_vector) skip_lis_flags(scanner);
  scanner.require_line_end("the sizes");

  if (header.symmetry != MarketHeader::Symmetry::general && header.rows != header.cols) {
    scanner.refuse("a matrix with a symmetry must be square, but this one is ", header.rows, " by ",
                   header.cols);
  }
  if (2 * entries > static_cast<double>(scanner.bytes_left())) {
    scanner.refuse("the size line promises ", std::setprecision(20), entries, " entries, but only ",
                   scanner.bytes_left(), " bytes follow; is the file cut short?");
  }
  if (larger(header.rows, header.cols) > plausible_size(scanner.bytes_left())) {
    scanner.refuse("the size line promises a matrix of ", header.rows, " by ", header.cols, ", but only ",
                   scanner.bytes_left(), " bytes follow");
  }
  header.entries = static_cast<Index>(entries);
}

inline Scanner scan_text(const std::string& path, std::string_view text) {
  if (const char* advice = recognize_other_format(text)) fail(path, advice);
  const std::size_t byte_order_mark = text.substr(0, 3) == "\xef\xbb\xbf" ? 3 : 0;
  return {path, text, {byte_order_mark, 1}};
}

/// So that something else of any size, /dev/zero too, is refused by its beginning.
inline void require_banner(const std::string& path, std::string beginning) {
  narrow_if_utf16(beginning);
  Scanner scanner = scan_text(path, beginning);
  MarketHeader unused;
  read_banner(scanner, unused);
}

inline MarketHeader read_header(const std::string& path, std::string_view text) {
  MarketHeader header;
  Scanner scanner = scan_text(path, text);
  read_banner(scanner, header);
  read_size_line(scanner, header);
  header.data = scanner.position();
  return header;
}

}  // namespace seidel::detail
