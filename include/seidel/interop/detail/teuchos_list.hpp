// Reading a Teuchos::ParameterList so that no entry goes unnoticed.
#pragma once

#include <Teuchos_ParameterList.hpp>
#include <complex>
#include <iomanip>
#include <optional>
#include <seidel/support/error.hpp>
#include <set>
#include <string>

namespace seidel::detail {

inline std::string exact_text(double number) { return concat(std::setprecision(17), number); }

class TeuchosList {
 public:
  TeuchosList(const char* call, const Teuchos::ParameterList& list) : call_(call), list_(list) {
    for (auto entry = list.begin(); entry != list.end(); ++entry) unread_.insert(list.name(entry));
  }

  template <class T>
  T read(const std::string& key, const T& otherwise) {
    if (unread_.erase(key) == 0) return otherwise;
    if (!list_.isType<T>(key)) refuse_type(key, Teuchos::TypeNameTraits<T>::name());
    return list_.get<T>(key);
  }

  /// Ifpack2 keeps such values in the matrix's scalar type, which may be complex.
  double read_real(const std::string& key, double otherwise) {
    if (unread_.erase(key) == 0) return otherwise;
    std::optional<std::complex<double>> value;
    if (list_.isType<double>(key)) value = list_.get<double>(key);
    if (list_.isType<float>(key)) value = list_.get<float>(key);
    if (list_.isType<std::complex<double>>(key)) value = list_.get<std::complex<double>>(key);
    if (list_.isType<std::complex<float>>(key)) value = list_.get<std::complex<float>>(key);
    if (!value) refuse_type(key, "double");
    if (value->imag() != 0) fail(call_, "'", key, "' is ", *value, "; it must be real");
    return value->real();
  }

  std::string read_as_text(const std::string& key) {
    if (list_.isType<int>(key)) return concat(read(key, 0));
    if (list_.isType<double>(key)) return exact_text(read(key, 0.0));
    return read<std::string>(key, "");
  }

  void skip(const std::string& key) { unread_.erase(key); }
  std::set<std::string> unread() const { return unread_; }

 private:
  [[noreturn]] void refuse_type(const std::string& key, const std::string& wanted) const {
    fail(call_, "'", key, "' has the type ", list_.getEntry(key).getAny(false).typeName(), ", not ", wanted);
  }

  const char* call_;
  const Teuchos::ParameterList& list_;
  std::set<std::string> unread_;
};

}  // namespace seidel::detail
