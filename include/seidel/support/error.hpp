#pragma once

#include <locale>
#include <new>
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

/// What `allocate` throws. Kokkos' own exception has no type that all its versions share.
struct AllocationError : Error {
  using Error::Error;
};

/// Runs `work`, and says where it was if memory runs out.
template <class Work>
auto naming_memory_errors(const char* where, const Work& work) -> decltype(work()) try {
  return work();
} catch (const AllocationError& error) {
  fail(where, error.what());
} catch (const std::bad_alloc&) {
  fail(where, "out of host memory");
}

}  // namespace detail
}  // namespace seidel
