// What a parameter list of Ifpack2's says, in Seidel's keys.
#pragma once

#include <seidel/interop/detail/teuchos_list.hpp>
#include <seidel/smoother/parameters.hpp>
#include <seidel/support/detail/integers.hpp>
#include <seidel/support/detail/scalar.hpp>
#include <tuple>
#include <vector>

namespace seidel::detail {

template <class Ordinal>
struct Ifpack2Keys {
  Parameters::Map keys{{"method", "jacobi"}};
  bool starts_from_zero = true;
  bool is_richardson = false;
  bool floors_zeros = false;
  bool inverts_blocks = false;               // of a BlockCrsMatrix, as Ifpack2::Relaxation does
  std::optional<std::vector<Ordinal>> rows;  // to sweep, if not all

  /// Whether a smoother that was set up for one can serve the other.
  bool differs_only_in_sweeps(const Ifpack2Keys& other) const {
    const auto for_setup = [](Ifpack2Keys all) {
      for (const char* key : {"direction", "sweeps", "omega", "local_sweeps"}) all.keys.erase(key);
      return std::make_tuple(all.keys, all.is_richardson, all.floors_zeros, all.inverts_blocks, all.rows);
    };
    return for_setup(*this) == for_setup(other);
  }

  Parameters::Map for_blocks_of(Index size) const {
    Parameters::Map all = keys;
    std::string& method = all["method"];
    if (size > 1 && inverts_blocks && (method == "natural" || method == "auto"))
      all["ordering"] = std::exchange(method, "block");
    if (size > 1 && (method == "block" || (inverts_blocks && method == "jacobi")))
      all.emplace("block_size", concat(size));
    return all;
  }

  /// Takes the entries that are left, which must be Seidel's own. `owner` is the class whose list it is.
  void read_own_keys(const char* call, TeuchosList& list, const char* owner) {
    const std::string prefix = "seidel: ";
    for (const std::string& name : list.unread()) {
      if (name.rfind(prefix, 0) != 0)
        fail(call, "'", name, "' is no key of ", owner, " that Seidel takes, and does not begin with '",
             prefix, "'");
      const std::string key = name.substr(prefix.size()), value = list.read_as_text(name);
      if (key == "method" && !is_richardson) {
        keys["method"] = value;
        inverts_blocks = false;
      } else if (!keys.emplace(key, value).second) {
        fail(call, "'", name, "' is already set by a key of ", owner, "; give one of the two");
      }
    }
  }
};

}  // namespace seidel::detail
