#pragma once

#include <gtest/gtest.h>
#include <functional>
#include <initializer_list>
#include <seidel/support/error.hpp>
#include <string>

namespace test {

inline testing::AssertionResult mentions(const std::string& text,
                                         std::initializer_list<std::string> phrases) {
  for (const std::string& phrase : phrases) {
    if (text.find(phrase) == std::string::npos) {
      return testing::AssertionFailure() << "\"" << text << "\" lacks \"" << phrase << "\"";
    }
  }
  return testing::AssertionSuccess();
}

/// Whether the call throws a seidel::Error whose message has all the phrases.
inline testing::AssertionResult refuses(const std::function<void()>& call,
                                        std::initializer_list<std::string> phrases) {
  try {
    call();
  } catch (const seidel::Error& error) {
    return mentions(error.what(), phrases);
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace test
