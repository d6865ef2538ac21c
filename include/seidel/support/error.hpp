#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace seidel {

/// Every run-time error that Seidel raises is, or derives from, this type.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

/// Throws "<where>: <parts...>". `where` is the public call, or a file and line.
template <class... Parts>
[[noreturn]] void fail(const std::string& where, const Parts&... parts) {
  throw Error(concat(where, ": ", parts...));
}

}  // namespace detail
}  // namespace seidel
