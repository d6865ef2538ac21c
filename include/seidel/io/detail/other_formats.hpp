// What people pass in place of a plain Matrix Market file.
#pragma once

#include <string>
#include <string_view>

namespace seidel::detail {

/// Its third line begins with a type such as RUA, and goes on with sizes. Rutherford-Boeing's is in lower
/// case.
inline bool is_harwell_boeing(std::string_view text) {
  if (text.substr(0, text.find('\n')).find('%') != std::string_view::npos) return false;
  for (int line = 0; line < 2; ++line) text.remove_prefix(text.find('\n') + 1);
  const auto is_one_of = [&](std::size_t at, std::string_view letters) {
    return letters.find(text[at]) != std::string_view::npos;
  };
  return text.size() > 3 && is_one_of(0, "RCPIQrcpiq") && is_one_of(1, "SUHZRsuhzr") &&
         is_one_of(2, "AEae") && text[3] == ' ';
}

/// What to tell a user whose file is something else, or nothing.
inline const char* recognize_other_format(std::string_view text) {
  const auto has = [&](std::string_view magic, std::size_t at = 0) {
    return text.size() >= at && text.substr(at, magic.size()) == magic;
  };
  if (has("\x1f\x8b")) return "this is a gzip file; unpack it first";
  if (has("BZh") || has("\xfd\x37zXZ") || has("PK\x03\x04") || has("\x28\xb5\x2f\xfd"))
    return "this is a compressed file; unpack it first";
  if (has("ustar", 257) && text.substr(0, 257).find('\0') != std::string_view::npos)
    return "this is a tar archive; unpack it first";
  if (has("MATLAB ")) return "this is a MATLAB file; take the Matrix Market form of the matrix";
  if (text.substr(0, 4).find('\0') != std::string_view::npos)
    return "this is a binary file, or UTF-32, or UTF-16 with no byte order mark; save text as UTF-8";
  if (is_harwell_boeing(text))
    return "this is a Harwell-Boeing or Rutherford-Boeing file; convert it to Matrix Market";
  return nullptr;
}

/// Windows' editors and shell save text as UTF-16. Only comments can hold more than ASCII, so that is lost.
inline void narrow_if_utf16(std::string& text) {
  const bool is_big_endian = text.rfind("\xfe\xff", 0) == 0;
  if (!is_big_endian && text.rfind("\xff\xfe", 0) != 0) return;
  const std::size_t low = is_big_endian ? 1 : 0, count = text.size() / 2 - 1;
  for (std::size_t k = 0; k < count; ++k) text[k] = text[2 * k + 3 - low] == 0 ? text[2 * k + 2 + low] : '?';
  text.resize(count);
}

}  // namespace seidel::detail
