// Ifpack2::Relaxation's parameter list, in Seidel's keys.
#pragma once

#include <Teuchos_ArrayRCP.hpp>
#include <limits>
#include <seidel/interop/detail/teuchos_list.hpp>
#include <seidel/smoother/parameters.hpp>
#include <seidel/support/detail/scalar.hpp>
#include <vector>

namespace seidel::detail {

template <class Ordinal>
struct RelaxationKeys {
  Parameters::Map keys{{"method", "jacobi"}};
  bool starts_from_zero = true;
  bool is_richardson = false;
  std::optional<std::vector<Ordinal>> rows;  // to sweep, if not all

  /// Whether a smoother that was set up for one can serve the other.
  bool differs_only_in_sweeps(const RelaxationKeys& other) const {
    const auto for_setup = [](Parameters::Map all) {
      for (const char* key : {"direction", "sweeps", "omega", "local_sweeps"}) all.erase(key);
      return all;
    };
    return for_setup(keys) == for_setup(other.keys) && is_richardson == other.is_richardson &&
           rows == other.rows;
  }
};

/// Ifpack2 writes its defaults into a list that it is given, so a key that has its default asks for nothing.
/// Any other must apply to the type.
template <class Scalar, class Ordinal>
class RelaxationReader {
 public:
  RelaxationReader(const char* call, const Teuchos::ParameterList& list) : call_(call), list_(call, list) {}

  RelaxationKeys<Ordinal> read() {
    read_type();
    read_sweeps();
    read_diagonal();
    read_colors();
    read_two_stage();
    read_hints();
    read_own_keys();
    read_rows();
    return result_;
  }

 private:
  void read_type() {
    struct Type {
      const char* method;
      bool is_one_way;
    };
    const std::map<std::string, Type> types{{"Jacobi", {"jacobi", false}},
                                            {"Richardson", {"jacobi", false}},
                                            {"Gauss-Seidel", {"natural", true}},
                                            {"Symmetric Gauss-Seidel", {"natural", false}},
                                            {"MT Gauss-Seidel", {"auto", true}},
                                            {"MT Symmetric Gauss-Seidel", {"auto", false}},
                                            {"Two-stage Gauss-Seidel", {"two-stage", true}},
                                            {"Two-stage Symmetric Gauss-Seidel", {"two-stage", false}}};
    type_ = list_.read<std::string>("relaxation: type", "Jacobi");
    const auto found = types.find(type_);
    if (found == types.end()) {
      std::string names;
      for (const auto& type : types) names += (names.empty() ? "" : ", ") + type.first;
      fail(call_, "'relaxation: type' is '", type_, "'; it must be one of ", names);
    }
    method() = found->second.method;
    result_.is_richardson = type_ == "Richardson";
    const bool is_backward = flag("backward mode", found->second.is_one_way);
    if (found->second.is_one_way) result_.keys["direction"] = is_backward ? "backward" : "forward";
  }

  void read_sweeps() {
    integer("sweeps", 1, true, "sweeps");
    real("damping factor", 1, true, "omega");
    result_.starts_from_zero = list_.read("relaxation: zero starting solution", true);
  }

  void read_diagonal() {
    const bool uses_l1 = flag("use l1", !result_.is_richardson);
    if (uses_l1) result_.keys["diagonal"] = "l1_truncated";
    real("l1 eta", 1.5, uses_l1, "l1_eta");
    const bool floors = flag("fix tiny diagonal entries", !result_.is_richardson);
    real("min diagonal value", 0, floors, "diagonal_floor");
    if (!floors) return;
    result_.keys["zero_diagonal"] = "floor";
    result_.keys.emplace("diagonal_floor", exact_text(std::numeric_limits<real_t<Scalar>>::epsilon()));
  }

  void read_colors() {
    integer("long row threshold", 0, true, "long_row_threshold");
    if (integer("mtgs cluster size", 1, method() == "auto", "cluster_size")) method() = "cluster";
    if (list_.read<std::string>("relaxation: mtgs coloring algorithm", "Default") != "Default") {
      fail(call_, "'relaxation: mtgs coloring algorithm' must be 'Default': Seidel colors first-fit");
    }
  }

  void read_two_stage() {
    const bool is_two_stage = method() == "two-stage";
    const bool is_exact = flag("inner sparse-triangular solve", is_two_stage);
    if (is_exact) method() = "natural";
    integer("outer sweeps", 1, is_two_stage, is_exact ? "local_sweeps" : "outer_sweeps");
    integer("inner sweeps", 1, is_two_stage && !is_exact, "inner_sweeps");
    real("inner damping factor", 1, is_two_stage && !is_exact, "inner_damping");
    // With exact solves, both forms are the same sweep.
    if (flag("compact form", is_two_stage) && !is_exact) result_.keys["form"] = "compact";
  }

  /// Seidel always checks the diagonal and the pattern, and times its calls.
  void read_hints() {
    for (const char* name : {"check diagonal entries", "symmetric matrix structure", "timer for apply"}) {
      flag(name, true);
    }
    if (flag("ifpack2 dump matrix", true)) {
      fail(call_, "'relaxation: ifpack2 dump matrix' is not supported; write the matrix with Tpetra");
    }
  }

  void read_own_keys() {
    const std::string prefix = "seidel: ";
    for (const std::string& name : list_.unread()) {
      if (name == rows_key) continue;
      if (name.rfind(prefix, 0) != 0) {
        fail(call_, "'", name, "' is no key of Ifpack2::Relaxation, and does not begin with '", prefix, "'");
      }
      const std::string key = name.substr(prefix.size()), value = list_.read_as_text(name);
      if (key == "method" && !result_.is_richardson) {
        method() = value;
      } else if (!result_.keys.emplace(key, value).second) {
        fail(call_, "'", name, "' is already set by a 'relaxation:' key; give one of the two");
      }
    }
  }

  void read_rows() {
    const auto rows = list_.read(rows_key, Teuchos::ArrayRCP<Ordinal>());
    if (rows.is_null()) return;
    result_.rows.emplace(rows.getRawPtr(), rows.getRawPtr() + rows.size());
    const std::set<std::string> ordered{"natural", "auto", "multicolor", "cluster"};
    require_effect("local smoothing indices", ordered.count(method()) > 0);
  }

  std::string& method() { return result_.keys["method"]; }

  void require_effect(const std::string& name, bool applies) const {
    if (applies) return;
    fail(call_, "'relaxation: ", name, "' would have no effect with the type '", type_,
         "' and these other keys; leave it out");
  }

  bool flag(const std::string& name, bool applies) {
    const bool value = list_.read("relaxation: " + name, false);
    if (value) require_effect(name, applies);
    return value;
  }

  bool integer(const std::string& name, int usual, bool applies, const char* key) {
    return pass_on(name, list_.read("relaxation: " + name, usual), usual, applies, key);
  }

  bool real(const std::string& name, double usual, bool applies, const char* key) {
    return pass_on(name, list_.read_real("relaxation: " + name, usual), usual, applies, key);
  }

  bool pass_on(const std::string& name, double value, double usual, bool applies, const char* key) {
    if (value == usual) return false;
    require_effect(name, applies);
    result_.keys[key] = exact_text(value);
    return true;
  }

  static constexpr const char* rows_key = "relaxation: local smoothing indices";
  const char* call_;
  TeuchosList list_;
  std::string type_;
  RelaxationKeys<Ordinal> result_;
};

}  // namespace seidel::detail
