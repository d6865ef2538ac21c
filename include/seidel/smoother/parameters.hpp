// A smoother's method and options as text.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <locale>
#include <map>
#include <seidel/support/error.hpp>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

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

namespace detail {

/// Each read leaves its target alone if the key is absent, and notes that the key is known.
class ParameterReader {
 public:
  ParameterReader(const char* call, const Parameters& parameters) : call_(call), unread_(parameters.map()) {}

  template <class Number>
  void read(const std::string& key, Number& number) {
    const auto found = take(key);
    if (!found) return;
    std::istringstream text(found.mapped());
    text.imbue(std::locale::classic());
    if (!(text >> number) || !text.eof()) {
      fail(call_, key, " is '", found.mapped(), "'; it must be ",
           std::is_integral_v<Number> ? "an integer within its type's range" : "a number");
    }
  }

  template <class Choice>
  void read(const std::string& key, Choice& choice,
            const std::vector<std::pair<std::string, Choice>>& choices) {
    const auto found = take(key);
    if (!found) return;
    std::string names;
    for (const auto& [name, value] : choices) {
      if (name == found.mapped()) {
        choice = value;
        return;
      }
      names += (names.empty() ? "" : ", ") + name;
    }
    fail(call_, key, " is '", found.mapped(), "'; it must be one of ", names);
  }

  void refuse_the_rest(const std::string& method) const {
    if (unread_.empty()) return;
    std::string names;
    for (const std::string& key : known_) names += (names.empty() ? "" : ", ") + key;
    fail(call_, "the method ", method, " has no key '", unread_.begin()->first, "'; its keys are ", names);
  }

  const std::vector<std::string>& known_keys() const { return known_; }

 private:
  Parameters::Map::node_type take(const std::string& key) {
    known_.push_back(key);
    return unread_.extract(key);
  }

  const char* call_;
  Parameters::Map unread_;
  std::vector<std::string> known_;
};

}  // namespace detail
}  // namespace seidel
