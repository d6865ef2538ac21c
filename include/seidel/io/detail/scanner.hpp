// Splits Matrix Market text into lines, words and numbers, whatever the locale.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <seidel/support/detail/scalar.hpp>
#include <seidel/support/error.hpp>
#include <string>
#include <string_view>

namespace seidel::detail {

/// A word from a file, made short and printable for an error message.
inline std::string quoted(std::string_view word) {
  constexpr std::size_t most = 40;
  std::string text(word.substr(0, most));
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return concat("'", text, word.size() > most ? "...'" : "'");
}

class Scanner {
 public:
  struct Position {
    std::size_t offset = 0;
    Index line = 1;
  };

  Scanner(const std::string& path, std::string_view text, Position position)
      : path_(path), text_(text), at_(position) {}

  Position position() const { return at_; }
  Index bytes_left() const { return static_cast<Index>(text_.size() - at_.offset); }

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail(concat(path_, ":", at_.line), parts...);
  }

  /// Moves to the next word on any line. False at the end of the text.
  bool skip_blank_lines() {
    for (skip_spaces(); !at_end() && is_line_end(peek()); skip_spaces()) skip_line();
    return !at_end();
  }

  bool skip_comments() {
    while (skip_blank_lines() && peek() == '%') skip_line();
    return !at_end();
  }

  /// Empty at the end of the line.
  std::string_view word() {
    skip_spaces();
    const std::size_t begin = at_.offset;
    while (!at_end() && !is_space(peek()) && !is_line_end(peek())) ++at_.offset;
    return text_.substr(begin, at_.offset - begin);
  }

  /// Only a comment may follow `what`.
  void require_line_end(const char* what) {
    if (!at_line_end()) refuse("unexpected ", quoted(word()), " after ", what);
  }

  /// Only a comment, if anything, is left on this line.
  bool at_line_end() {
    skip_spaces();
    return at_end() || is_line_end(peek()) || peek() == '%';
  }

  /// A whole number may be written as a real one, as programs do that save one array of doubles.
  Index integer(const char* what) {
    const Position start = at_;
    const std::string_view text = required_word(what);
    const std::string_view digits = without_plus(text);
    Index value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error == std::errc::result_out_of_range) refuse("the ", what, " ", quoted(text), " is too large");
    if (error == std::errc() && end == digits.data() + digits.size()) return value;
    at_ = start;
    const double number = real(what, false);
    if (!is_finite(number) || number != std::floor(number))
      refuse("the ", what, " ", quoted(text), " is not an integer");
    if (std::abs(number) >= 0x1p53) refuse("the ", what, " ", quoted(text), " is too large");
    return static_cast<Index>(number);
  }

  /// A double is rounded as IEEE arithmetic does, to zero or an infinity if need be. One that `is_single`
  /// must fit a float, and is rounded straight to one, since two roundings can differ from one.
  double real(const char* what, bool is_single) {
    const std::string_view text = required_word(what);
    std::string_view digits = without_plus(text);
    double value = 0;
    auto result = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    const auto is_whole = [&] { return result.ptr == digits.data() + digits.size(); };
    if (!is_whole()) {
      digits = spare_ = with_c_exponent(digits, result.ptr - digits.data());
      result = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    }
    if (!is_whole() || result.ec == std::errc::invalid_argument) {
      refuse("the ", what, " ", quoted(text), " is not a number", comma_advice(text));
    }
    if (is_single) {
      float single = 0;
      if (std::from_chars(digits.data(), result.ptr, single).ec == std::errc()) return single;
      if (!is_below_one(digits)) refuse("the ", what, " ", quoted(text), " is too large for a float");
    }
    if (result.ec == std::errc::result_out_of_range && !is_below_one(digits)) {
      return digits[0] == '-' ? -HUGE_VAL : HUGE_VAL;
    }
    return value;
  }

 private:
  static bool is_space(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
  static bool is_line_end(char c) { return c == '\n' || c == '\r'; }

  static std::string_view without_plus(std::string_view text) {
    return text.size() > 1 && text[0] == '+' && text[1] != '-' ? text.substr(1) : text;
  }

  /// Fortran may write its exponent with a D or a Q, and drops the letter before three digits.
  static std::string with_c_exponent(std::string_view number, std::size_t mantissa) {
    std::string text(number);
    const char next = text[mantissa];
    if (next == 'D' || next == 'd' || next == 'Q' || next == 'q') text[mantissa] = 'e';
    if ((next == '+' || next == '-') && text.size() == mantissa + 4 && text.find('.') < mantissa)
      text.insert(mantissa, "e");
    return text;
  }

  static const char* comma_advice(std::string_view text) {
    return text.find(',') == std::string_view::npos
               ? ""
               : "; Matrix Market has a decimal point, not a comma, and spaces between its numbers";
  }

  /// Tells an underflow from an overflow, by the place of the first nonzero digit and the exponent.
  static bool is_below_one(std::string_view number) {
    const std::size_t e = std::min(number.find_first_of("eE"), number.size());
    const auto point = static_cast<double>(std::min(number.find('.'), e));
    const auto first_digit = static_cast<double>(number.find_first_of("123456789"));
    const std::string_view power = without_plus(number.substr(std::min(e + 1, number.size())));
    double exponent = 0;
    std::from_chars(power.data(), power.data() + power.size(), exponent);
    return point - first_digit + exponent < 0;
  }

  bool at_end() const { return at_.offset == text_.size(); }
  char peek() const { return text_[at_.offset]; }

  void skip_spaces() {
    while (!at_end() && is_space(peek())) ++at_.offset;
  }

  /// Lines end in LF, CRLF or CR. The last line's end starts no new line.
  void skip_line() {
    while (!at_end() && !is_line_end(peek())) ++at_.offset;
    if (!at_end() && peek() == '\r') ++at_.offset;
    if (!at_end() && peek() == '\n') ++at_.offset;
    if (!at_end()) ++at_.line;
  }

  std::string_view required_word(const char* what) {
    const std::string_view text = word();
    if (text.empty()) refuse("the line ends before its ", what);
    return text;
  }

  const std::string& path_;
  std::string_view text_;
  Position at_;
  std::string spare_;
};

}  // namespace seidel::detail
