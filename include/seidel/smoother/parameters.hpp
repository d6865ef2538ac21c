// A smoother's method and options as text.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <map>
#include <seidel/support/error.hpp>
#include <sstream>
#include <string>
#include <utility>

namespace seidel {

/// Keys and their values: "method=chebyshev degree=3", or {{"method", "chebyshev"}, {"degree", "3"}}.
class Parameters {
 public:
  using Map = std::map<std::string, std::string>;

  Parameters(Map map) : map_(std::move(map)) {}
  Parameters(std::initializer_list<Map::value_type> pairs) {
    for (const auto& [key, value] : pairs) add(key, value);
  }

  /// Pairs are separated by white space or commas.
  Parameters(std::string text) {
    std::replace(text.begin(), text.end(), ',', ' ');
    std::istringstream words(text);
    for (std::string word; words >> word;) {
      const std::size_t equals = word.find('=');
      if (equals == std::string::npos || equals == 0) {
        detail::fail("seidel::Parameters", "'", word, "' is not of the form key=value, with no spaces");
      }
      add(word.substr(0, equals), word.substr(equals + 1));
    }
  }
  Parameters(const char* text) : Parameters(std::string(text)) {}

  const Map& map() const { return map_; }

 private:
  void add(const std::string& key, const std::string& value) {
    if (!map_.emplace(key, value).second) detail::fail("seidel::Parameters", "'", key, "' is given twice");
  }

  Map map_;
};

}  // namespace seidel
