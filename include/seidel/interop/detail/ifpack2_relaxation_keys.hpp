// Ifpack2::Relaxation's parameter list, in Seidel's keys.
#pragma once

#include <Teuchos_ArrayRCP.hpp>
#include <seidel/interop/detail/ifpack2_keys.hpp>

namespace seidel::detail {

/// Ifpack2 writes its defaults into a list that it is given, so a key that has its default asks for nothing.
/// Any other must apply to the type.
template <class Ordinal>
class RelaxationReader {
 public:
  RelaxationReader(const char* call, const Teuchos::ParameterList& list) : call_(call), list_(call, list) {}

  Ifpack2Keys<Ordinal> read() {
    read_type();
    read_sweeps();
    read_diagonal();
    read_colors();
    read_two_stage();
    read_hints();
    const auto rows = list_.read("relaxation: local smoothing indices", Teuchos::ArrayRCP<Ordinal>());
    result_.read_own_keys(call_, list_, "Ifpack2::Relaxation");
    take_rows(rows);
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
    result_.inverts_blocks = !result_.is_richardson;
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
    if (real("min diagonal value", 0, floors, "diagonal_floor")) {
      result_.keys["zero_diagonal"] = "floor";
    } else {
      result_.floors_zeros = floors;
    }
  }

  void read_colors() {
    integer("long row threshold", 0, true, "long_row_threshold");
    if (integer("mtgs cluster size", 1, method() == "auto", "cluster_size")) method() = "cluster";
    const auto coloring = list_.read<std::string>("relaxation: mtgs coloring algorithm", "Default");
    if (coloring != "Default" && coloring != "default") {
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
    list_.skip("timer for apply");
    if (flag("ifpack2 dump matrix", true)) {
      fail(call_, "'relaxation: ifpack2 dump matrix' is not supported; write the matrix with Tpetra");
    }
  }

  void take_rows(const Teuchos::ArrayRCP<Ordinal>& rows) {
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

  const char* call_;
  TeuchosList list_;
  std::string type_;
  Ifpack2Keys<Ordinal> result_;
};

template <class Ordinal>
Ifpack2Keys<Ordinal> read_relaxation_keys(const char* call, const Teuchos::ParameterList& list) {
  return RelaxationReader<Ordinal>(call, list).read();
}

}  // namespace seidel::detail
