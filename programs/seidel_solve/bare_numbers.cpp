#include "bare_numbers.hpp"
#include <seidel/io/detail/market_header.hpp>
#include <vector>

namespace {

using seidel::detail::concat;
using seidel::detail::quoted;
using seidel::detail::Scanner;
using Words = std::vector<std::string_view>;
constexpr auto npos = std::string_view::npos;

/// Leaves out the empty ones.
Words split(std::string_view text, std::string_view separators) {
  Words parts;
  for (std::size_t begin = 0; (begin = text.find_first_not_of(separators, begin)) != npos;) {
    parts.push_back(text.substr(begin, text.find_first_of(separators, begin) - begin));
    begin += parts.back().size();
  }
  return parts;
}

/// Whether it could be one number, such as 1,5 or -2,5E-03, rather than two with a comma between them.
bool has_decimal_comma(std::string_view field) {
  const std::size_t comma = field.find(',');
  if (comma == npos || comma == 0 || field.find_first_of(".,", comma + 1) != npos) return false;
  // A point that groups thousands has three digits after it.
  if (const std::size_t point = field.rfind('.', comma); point != npos && comma - point != 4) return false;
  return field.find_first_of("0123456789", comma) == comma + 1;
}

/// The cells of the scanner's line, up to any comment.
Words read_cells(Scanner& scanner) {
  Words cells;
  for (bool is_comment = false; !is_comment && !scanner.at_line_end();) {
    const std::string_view word = scanner.word();
    is_comment = word.find('#') != npos;
    for (const std::string_view field : split(word.substr(0, word.find('#')), ";\"")) {
      if (has_decimal_comma(field)) {
        scanner.refuse(
            quoted(field),
            " seems to have a decimal comma; write numbers with a decimal point, and spaces between them");
      }
      for (const std::string_view cell : split(field, ",")) cells.push_back(cell);
    }
  }
  while (!scanner.word().empty()) continue;
  return cells;
}

/// The real and the imaginary part. NumPy writes a complex number as (1+2j), and used to write (1+-2j).
std::pair<std::string_view, std::string_view> parts_of(std::string_view cell) {
  if (cell.size() < 4 || cell.front() != '(' || cell.substr(cell.size() - 2) != "j)") return {cell, ""};
  const std::string_view sum = cell.substr(1, cell.size() - 3);
  std::size_t sign = 0;
  do {
    sign = sum.find_first_of("+-", sign + 1);
  } while (sign != npos && (sum[sign - 1] == 'e' || sum[sign - 1] == 'E'));
  if (sign == npos) return {"0", sum};
  return {sum.substr(0, sign), sum.substr(sign + (sum[sign] == '+' ? 1 : 0))};
}

/// A title or a column's name. The caller checks the count of the numbers, so a mistyped one cannot pass for
/// it.
bool is_heading(const Words& cells) {
  const std::string word = seidel::detail::lowercase(cells[0]);
  return word.find_first_of("0123456789+-.(") != 0 && word != "nan" && word != "inf";
}

}  // namespace

MarketText as_matrix_market(const std::string& name, std::string text) {
  seidel::detail::narrow_if_utf16(text);
  Scanner scanner = seidel::detail::scan_text(name, text);
  if (!scanner.skip_blank_lines() || seidel::detail::is_banner(Scanner(scanner).word()))
    return {std::move(text), ""};

  std::vector<std::pair<std::string_view, std::string_view>> numbers;  // row by row
  std::size_t width = 0;
  bool is_complex = false;
  std::string heading;
  while (scanner.skip_comments()) {
    const Words cells = read_cells(scanner);
    if (cells.empty()) continue;
    if (numbers.empty() && is_heading(cells)) {
      heading = concat(quoted(cells[0]), " in line ", scanner.position().line);
      continue;
    }
    if (numbers.empty()) width = cells.size();
    if (cells.size() != width)
      scanner.refuse("this line has ", cells.size(), " numbers, but the first has ", width);
    for (const std::string_view cell : cells) {
      const auto [real, imaginary] = numbers.emplace_back(parts_of(cell));
      Scanner(name, real, {0, scanner.position().line}).real("value", false);
      if (imaginary.empty()) continue;
      Scanner(name, imaginary, {0, scanner.position().line}).real("imaginary part", false);
      is_complex = true;
    }
  }
  if (numbers.empty()) scanner.refuse("the file has neither a Matrix Market banner nor any numbers");

  std::string array = concat("%%MatrixMarket matrix array ", is_complex ? "complex" : "real", " general\n",
                             numbers.size() / width, " ", width, "\n");
  for (std::size_t column = 0; column < width; ++column) {
    for (std::size_t k = column; k < numbers.size(); k += width) {
      const auto [real, imaginary] = numbers[k];
      array.append(real).append(" ").append(is_complex && imaginary.empty() ? "0" : imaginary).append("\n");
    }
  }
  return {std::move(array), heading};
}
