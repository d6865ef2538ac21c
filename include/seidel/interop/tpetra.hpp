// Any Seidel smoother as an Ifpack2 preconditioner. docs/interop.md describes it.
#pragma once

#include <Ifpack2_Details_CanChangeMatrix.hpp>
#include <Ifpack2_Preconditioner.hpp>
#include <seidel/interop/detail/hybrid.hpp>
#include <seidel/interop/detail/ifpack2_keys.hpp>
#include <seidel/interop/detail/tpetra_part.hpp>

namespace seidel::tpetra {

/// Stands in for Ifpack2::Relaxation on a Tpetra::CrsMatrix, and takes its parameter list.
///
/// setParameters, initialize, compute and apply are collective. A seidel::Error on one rank is thrown on all.
template <class Matrix>
class Relaxation
    : public Ifpack2::Preconditioner<typename Matrix::scalar_type, typename Matrix::local_ordinal_type,
                                     typename Matrix::global_ordinal_type, typename Matrix::node_type>,
      public Ifpack2::Details::CanChangeMatrix<detail::RowMatrixFor<Matrix>> {
  using Part = detail::TpetraPart<Matrix>;
  using Ordinal = typename Part::Ordinal;
  using Scalar = typename Part::Scalar;
  using Space = typename Part::Space;
  using Memory = typename Part::Memory;
  using Device = Kokkos::Device<Space, Memory>;
  using Vectors = typename Part::Vectors;
  using Settings = detail::HybridSettings<Scalar, Ordinal, Device>;

 public:
  using scalar_type = typename Matrix::scalar_type;
  using map_type = typename Matrix::map_type;
  using row_matrix_type = detail::RowMatrixFor<Matrix>;

  explicit Relaxation(const Teuchos::RCP<const row_matrix_type>& matrix)
      : A_(as_crs(matrix)), settings_(name, given_.keys) {}

  /// Keeps the parameters. compute() is needed again.
  void setMatrix(const Teuchos::RCP<const row_matrix_type>& matrix) override {
    A_ = as_crs(matrix);
    part_.reset();
    forget_smoother();
  }

  /// Replaces all earlier parameters. compute() is needed again unless only the sweeps have changed.
  void setParameters(const Teuchos::ParameterList& list) override {
    const char* const call = "seidel::tpetra::Relaxation::setParameters";
    detail::RelaxationKeys<Ordinal> given;
    Settings settings;
    agree(call, [&] {
      given = detail::RelaxationReader<Scalar, Ordinal>(call, list).read();
      settings = Settings(call, given.keys);
    });
    // The rows to sweep are each rank's own.
    detail::Index keeps_setup = given.differs_only_in_sweeps(given_) ? 1 : 0;
    detail::TeuchosRanks{A_->getComm()}.minimum(&keeps_setup, 1);
    if (keeps_setup == 0) forget_smoother();
    given_ = std::move(given);
    settings_ = std::move(settings);
  }

  bool supportsZeroStartingSolution() override { return true; }
  void setZeroStartingSolution(bool from_zero) override { given_.starts_from_zero = from_zero; }

  /// Reads the matrix's maps.
  void initialize() override {
    const Kokkos::Timer timer;
    part_ = std::make_unique<Part>("seidel::tpetra::Relaxation::initialize", *A_);
    forget_smoother();
    initializes_.add(timer);
  }

  /// Sets the smoother up. Later calls only take the matrix's new values.
  void compute() override {
    const char* const call = "seidel::tpetra::Relaxation::compute";
    if (!isInitialized()) initialize();
    const Kokkos::Timer timer;
    is_computed_ = false;
    agree(call, [&] {
      const auto local = part_->local_matrix(call, *A_);
      if (smoother_) {
        smoother_->update_values(Space(), local, inverse_diagonal(local.num_rows));
      } else {
        smoother_.emplace(Space(), local, options(local.num_rows), settings_.sweep);
      }
    });
    is_computed_ = true;
    computes_.add(timer);
  }

  /// Sweeps on A y = B, from zero or from Y, and sets Y = alpha y + beta Y. Y may alias B.
  void apply(const Vectors& B, Vectors& Y, Teuchos::ETransp mode = Teuchos::NO_TRANS, scalar_type alpha = 1,
             scalar_type beta = 0) const override {
    const char* const call = "seidel::tpetra::Relaxation::apply";
    const Kokkos::Timer timer;
    const bool sweeps = alpha != scalar_type(0);
    std::optional<Vectors> own_b, own_y;
    std::optional<detail::SweepArguments<Scalar>> round;
    const auto prepare = [&] {
      if (!is_computed_) detail::fail(call, "call compute() first");
      if (mode != Teuchos::NO_TRANS) detail::fail(call, "a transposed apply is not supported");
      Vectors& y = Y.isConstantStride() && beta == scalar_type(0) ? Y : own_y.emplace(Y, Teuchos::Copy);
      if (!B.isConstantStride() || detail::overlap(Part::to_read(B), Part::to_read(y))) {
        own_b.emplace(B, Teuchos::Copy);
      }
      round = settings_.first_round(
          call, given_.starts_from_zero ? detail::Start::from_zero : detail::Start::from_x, Part::to_write(y),
          Part::to_read(own_b ? *own_b : B), *part_);
      detail::require_rows(call, "Y", round->x, smoother_->num_rows(), "rows");
      detail::require_rows(call, "B", round->b, smoother_->num_rows(), "rows");
      smoother_->impl_engine().prepare(Space(), *round);
      part_->aim_at(y);
    };
    const int rounds = sweeps ? settings_.sweep.count : 0;
    agree(call, prepare,
          detail::Shared{"the number of vectors", static_cast<detail::Index>(Y.getNumVectors())},
          detail::Shared{"the number of sweeps", rounds},
          detail::Shared{"'zero starting solution'", given_.starts_from_zero ? 1 : 0});
    if (!sweeps) round->start = detail::Start::from_zero;
    detail::sweep_in_rounds(Space(), *smoother_, *round, rounds, *part_);
    if (own_y) {
      Y.update(alpha, *own_y, beta);
    } else if (alpha != scalar_type(1)) {
      Y.scale(alpha);
    }
    applies_.add(timer);
  }

  bool hasTransposeApply() const override { return false; }
  bool isInitialized() const override { return part_ != nullptr; }
  bool isComputed() const override { return is_computed_; }
  Teuchos::RCP<const map_type> getDomainMap() const override { return A_->getDomainMap(); }
  Teuchos::RCP<const map_type> getRangeMap() const override { return A_->getRangeMap(); }
  Teuchos::RCP<const row_matrix_type> getMatrix() const override { return A_; }
  int getNumInitialize() const override { return initializes_.calls; }
  int getNumCompute() const override { return computes_.calls; }
  int getNumApply() const override { return applies_.calls; }
  double getInitializeTime() const override { return initializes_.seconds; }
  double getComputeTime() const override { return computes_.seconds; }
  double getApplyTime() const override { return applies_.seconds; }

  std::string description() const override {
    std::string text = name;
    for (const auto& [key, value] : given_.keys) text += detail::concat(' ', key, '=', value);
    return text;
  }

 private:
  static constexpr const char* name = "seidel::tpetra::Relaxation";
  using Smoother = AnySmoother<Scalar, Ordinal, typename Part::Offset, Device>;

  struct Tally {
    int calls = 0;
    double seconds = 0;
    void add(const Kokkos::Timer& timer) {
      ++calls;
      seconds += timer.seconds();
    }
  };

  static Teuchos::RCP<const Matrix> as_crs(const Teuchos::RCP<const row_matrix_type>& matrix) {
    auto crs = Teuchos::rcp_dynamic_cast<const Matrix>(matrix);
    if (crs.is_null())
      detail::fail(name, "the matrix is ", matrix.is_null() ? "null" : "not a Tpetra::CrsMatrix");
    return crs;
  }

  template <class Work, class... Numbers>
  void agree(const char* call, const Work& work, const Numbers&... shared) const {
    detail::agree(call, detail::TeuchosRanks{A_->getComm()}, work, shared...);
  }

  void forget_smoother() {
    smoother_.reset();
    is_computed_ = false;
  }

  std::optional<detail::Array<const Scalar, Memory>> inverse_diagonal(detail::Index rows) const {
    if (!given_.is_richardson) return std::nullopt;
    return detail::to_device<Memory>(Space(), "seidel::tpetra::ones", std::vector<Scalar>(rows, Scalar(1)));
  }

  /// With those that no text can hold.
  typename Smoother::Options options(detail::Index rows) const {
    auto all = settings_.options;
    if (auto* jacobi = std::get_if<JacobiOptions<Scalar, Device>>(&all)) {
      jacobi->inverse_diagonal = inverse_diagonal(rows);
    }
    auto* ordered = std::get_if<GaussSeidelOptions<Scalar, Ordinal, Device>>(&all);
    if (ordered != nullptr && given_.rows) {
      (ordered->ordering == Ordering::natural ? ordered->order : ordered->subset) =
          detail::to_device<Memory>(Space(), "seidel::tpetra::rows", *given_.rows);
    }
    return all;
  }

  Teuchos::RCP<const Matrix> A_;
  detail::RelaxationKeys<Ordinal> given_;
  Settings settings_;
  std::unique_ptr<Part> part_;
  std::optional<Smoother> smoother_;
  bool is_computed_ = false;  // on every rank
  Tally initializes_, computes_;
  mutable Tally applies_;
};

}  // namespace seidel::tpetra
