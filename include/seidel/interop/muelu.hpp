// Seidel's smoothers on the levels of a MueLu hierarchy. docs/interop.md describes them.
#pragma once

#include <MueLu_Hierarchy.hpp>
#include <MueLu_SmootherPrototype.hpp>
#include <MueLu_Utilities.hpp>
#include <seidel/interop/tpetra.hpp>

namespace seidel::muelu {

/// A prototype for MueLu::SmootherFactory. `type` is "RELAXATION" or "CHEBYSHEV", and `list` is that of the
/// Ifpack2 class of that name.
template <class Scalar = double, class Ordinal = Tpetra::Map<>::local_ordinal_type,
          class Global = Tpetra::Map<>::global_ordinal_type, class Node = Tpetra::Map<>::node_type>
class Smoother : public MueLu::SmootherPrototype<Scalar, Ordinal, Global, Node> {
  using Prototype = MueLu::SmootherPrototype<Scalar, Ordinal, Global, Node>;
  using Operator = Xpetra::Operator<Scalar, Ordinal, Global, Node>;
  using Matrix = Xpetra::Matrix<Scalar, Ordinal, Global, Node>;
  using Vectors = Xpetra::MultiVector<Scalar, Ordinal, Global, Node>;
  using Rows = Tpetra::RowMatrix<Scalar, Ordinal, Global, Node>;

 public:
  explicit Smoother(std::string type, const Teuchos::ParameterList& list = {})
      : type_(std::move(type)), list_(list) {
    if (type_ != "RELAXATION" && type_ != "CHEBYSHEV")
      detail::fail(name, "the type is '", type_, "'; it must be RELAXATION or CHEBYSHEV");
  }

  Teuchos::RCP<Prototype> Copy() const override { return Teuchos::rcp(new Smoother(type_, list_)); }
  void DeclareInput(MueLu::Level& level) const override { this->Input(level, "A"); }
  void Setup(MueLu::Level& level) override {
    impl_set_up(level, MueLu::Factory::Get<Teuchos::RCP<Matrix>>(level, "A"));
  }

  void Apply(Vectors& x, const Vectors& b, bool starts_from_zero = false) const override {
    if (!smoother_) detail::fail(name, "call Setup() first");
    smoother_->setZeroStartingSolution(starts_from_zero);
    smoother_->apply(Xpetra::toTpetra(b), Xpetra::toTpetra(x));
  }

  /// It is not known.
  std::size_t getNodeSmootherComplexity() const override {
    return Teuchos::OrdinalTraits<std::size_t>::invalid();
  }
  std::string description() const override { return smoother_ ? smoother_->description() : name; }

  /// Not part of the interface.
  void impl_set_up(MueLu::Level& level, const Teuchos::RCP<Matrix>& A) try {
    const auto rows = MueLu::Utilities<Scalar, Ordinal, Global, Node>::Op2TpetraRow(A.getConst());
    Teuchos::ParameterList list = list_;
    std::shared_ptr<tpetra::SmootherBase<Rows>> fresh;
    if (type_ == "CHEBYSHEV") {
      set_ratio(list, level, *A);
      fresh = std::make_shared<tpetra::Chebyshev<Rows>>(rows);
    } else {
      fresh = std::make_shared<tpetra::Relaxation<Rows>>(rows);
    }
    fresh->setParameters(list);
    fresh->compute();
    smoother_ = fresh;
    this->IsSetup(true);
  } catch (const Error& error) {
    throw Error(detail::concat(error.what(), " (on MueLu's level ", level.GetLevelID(), ")"));
  }

 private:
  static constexpr const char* name = "seidel::muelu::Smoother";

  /// MueLu's own rule: 20 by default, and no less than the factor by which the level above is larger.
  static void set_ratio(Teuchos::ParameterList& list, MueLu::Level& level, const Operator& A) {
    const char* const key = "chebyshev: ratio eigenvalue";
    double ratio = detail::TeuchosList(name, list).read_real(key, 20);
    if (level.GetLevelID() > 0) {
      const auto rows_of = [](const Operator& some) {
        return static_cast<double>(some.getDomainMap()->getGlobalNumElements());
      };
      ratio = std::max(ratio, rows_of(*level.GetPreviousLevel()->Get<Teuchos::RCP<Operator>>("A")) /
                                  std::max(rows_of(A), 1.0));
    }
    list.remove(key, false);
    list.set(key, ratio);
  }

  std::string type_;
  Teuchos::ParameterList list_;
  std::shared_ptr<tpetra::SmootherBase<Rows>> smoother_;
};

/// Both ends count, and the finest level is 0. By default they are all but the coarsest.
struct Levels {
  int first = 0;
  std::optional<int> last;
};

/// Collective. Makes Seidel the smoother before and after the correction, in a hierarchy that has been set
/// up.
template <class Scalar, class Ordinal, class Global, class Node>
void use_smoother(MueLu::Hierarchy<Scalar, Ordinal, Global, Node>& hierarchy, const std::string& type,
                  const Teuchos::ParameterList& list = {}, const Levels& levels = {}) {
  using Ours = Smoother<Scalar, Ordinal, Global, Node>;
  const char* const call = "seidel::muelu::use_smoother";
  if (levels.first < 0) detail::fail(call, "the first level is ", levels.first, "; it must not be negative");
  const Ours prototype(type, list);
  // A rank that has been relieved of the coarse levels does not hold them.
  const int last =
      std::min(levels.last.value_or(hierarchy.GetGlobalNumLevels() - 2), hierarchy.GetNumLevels() - 1);
  std::vector<std::pair<MueLu::Level*, Teuchos::RCP<MueLu::SmootherBase<Scalar, Ordinal, Global, Node>>>>
      ready;
  const auto operator_of = [&](int k) {
    return hierarchy.GetLevel(k)->template Get<Teuchos::RCP<Xpetra::Operator<Scalar, Ordinal, Global, Node>>>(
        "A");
  };
  // An error has reached only the ranks that hold its level.
  detail::agree(call, detail::TeuchosRanks{operator_of(0)->getDomainMap()->getComm()}, [&] {
    for (int k = levels.first; k <= last; ++k) {
      MueLu::Level& level = *hierarchy.GetLevel(k);
      const auto A = operator_of(k);
      if (A.is_null()) break;
      const auto matrix = Teuchos::rcp_dynamic_cast<Xpetra::Matrix<Scalar, Ordinal, Global, Node>>(A);
      if (matrix.is_null())
        detail::fail(call, "level ", k, " has an operator without entries; leave that level out");
      const auto smoother = Teuchos::rcp(new Ours(prototype));
      smoother->impl_set_up(level, matrix);
      ready.emplace_back(&level, smoother);
    }
  });
  for (const auto& [level, smoother] : ready) {
    level->Set("PreSmoother", smoother);
    level->Set("PostSmoother", smoother);
  }
}

}  // namespace seidel::muelu
