// Turning the text of Parameters into options.
#pragma once

#include <locale>
#include <seidel/smoother/parameters.hpp>
#include <vector>

namespace seidel::detail {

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

}  // namespace seidel::detail
