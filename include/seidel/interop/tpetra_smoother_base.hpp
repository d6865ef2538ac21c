// The calls that seidel::tpetra::Relaxation and Chebyshev share. docs/interop.md describes them.
#pragma once

#include <Ifpack2_Details_CanChangeMatrix.hpp>
#include <Ifpack2_Preconditioner.hpp>
#include <seidel/interop/detail/hybrid.hpp>
#include <seidel/interop/detail/ifpack2_keys.hpp>
#include <seidel/interop/detail/tpetra_part.hpp>

namespace seidel::tpetra {

/// `Matrix` is any Tpetra matrix type, and gives only its four template arguments.
///
/// setParameters, initialize, compute and apply are collective. A seidel::Error on one rank is thrown on all.
template <class Matrix>
class SmootherBase
    : public detail::WithTypesOf<Ifpack2::Preconditioner, Matrix>,
      public Ifpack2::Details::CanChangeMatrix<detail::WithTypesOf<Tpetra::RowMatrix, Matrix>> {
  using Part = detail::TpetraPart<detail::WithTypesOf<Tpetra::RowMatrix, Matrix>>;
  using Ordinal = typename Part::Ordinal;
  using Scalar = typename Part::Scalar;
  using Space = typename Part::Space;
  using Memory = typename Part::Memory;
  using Device = Kokkos::Device<Space, Memory>;
  using Vectors = typename Part::Vectors;
  using Hybrid = detail::HybridSmoother<Scalar, Ordinal, typename Part::Rows::Offset, Device>;
  using Settings = typename Hybrid::Settings;
  using Keys = detail::Ifpack2Keys<Ordinal>;

 public:
  using scalar_type = typename Matrix::scalar_type;
  using map_type = typename Part::Map;
  using row_matrix_type = detail::WithTypesOf<Tpetra::RowMatrix, Matrix>;

  /// Keeps the parameters. compute() is needed again. The matrix may be null until then.
  void setMatrix(const Teuchos::RCP<const row_matrix_type>& matrix) override {
    A_ = matrix;
    part_.reset();
    forget_smoother();
  }

  /// Replaces all earlier parameters. compute() is needed again unless only the sweeps have changed.
  void setParameters(const Teuchos::ParameterList& list) override {
    const std::string call = name_ + "::setParameters";
    Keys given;
    Settings settings;
    agree(call.c_str(), [&] { settings = settings_for(call.c_str(), given = read_(call.c_str(), list)); });
    // The rows to sweep are each rank's own.
    detail::Index keeps_setup = given.differs_only_in_sweeps(given_) ? 1 : 0;
    if (A_) ranks().minimum(&keeps_setup, 1);
    if (keeps_setup == 0) forget_smoother();
    given_ = std::move(given);
    settings_ = std::move(settings);
  }

  bool supportsZeroStartingSolution() override { return true; }
  void setZeroStartingSolution(bool from_zero) override { given_.starts_from_zero = from_zero; }

  /// Reads the matrix's maps.
  void initialize() override {
    const Kokkos::Timer timer;
    part_ = std::make_unique<Part>((name_ + "::initialize").c_str(), matrix());
    forget_smoother();
    initializes_.add(timer);
  }

  /// Sets the smoother up. Later calls only take the matrix's new values.
  void compute() override {
    const std::string name = name_ + "::compute";
    const char* const call = name.c_str();
    if (!isInitialized()) initialize();
    const Kokkos::Timer timer;
    is_computed_ = false;
    Settings settings;
    agree(call, [&] { settings = with_arrays(settings_ = settings_for(call, given_)); });
    hybrid_.set_up(call, Space(), ranks(), *part_, settings, [&] { return part_->local_matrix(call, *A_); });
    is_computed_ = true;
    computes_.add(timer);
  }

  /// Sweeps on A y = B, from zero or from Y, and sets Y = alpha y + beta Y. Y may alias B.
  void apply(const Vectors& B, Vectors& Y, Teuchos::ETransp mode = Teuchos::NO_TRANS, scalar_type alpha = 1,
             scalar_type beta = 0) const override {
    const char* const call = apply_name_.c_str();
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
      round = hybrid_.first_round(call, settings_,
                                  given_.starts_from_zero ? detail::Start::from_zero : detail::Start::from_x,
                                  Part::to_write(y), Part::to_read(own_b ? *own_b : B), *part_);
      detail::require_rows(call, "Y", round->x, hybrid_.local().num_rows(), "rows");
      detail::require_rows(call, "B", round->b, hybrid_.local().num_rows(), "rows");
      hybrid_.local().impl_engine().prepare(Space(), *round);
      part_->aim_at(y);
    };
    const int rounds = sweeps ? settings_.sweep.count : 0;
    agree(call, prepare,
          detail::Shared{"the number of vectors", static_cast<detail::Index>(Y.getNumVectors())},
          detail::Shared{"the number of sweeps", rounds},
          detail::Shared{"'zero starting solution'", given_.starts_from_zero ? 1 : 0});
    if (!sweeps) round->start = detail::Start::from_zero;
    hybrid_.sweep(Space(), *round, rounds, *part_);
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
  Teuchos::RCP<const map_type> getDomainMap() const override { return matrix().getDomainMap(); }
  Teuchos::RCP<const map_type> getRangeMap() const override { return matrix().getRangeMap(); }
  Teuchos::RCP<const row_matrix_type> getMatrix() const override { return A_; }
  int getNumInitialize() const override { return initializes_.calls; }
  int getNumCompute() const override { return computes_.calls; }
  int getNumApply() const override { return applies_.calls; }
  double getInitializeTime() const override { return initializes_.seconds; }
  double getComputeTime() const override { return computes_.seconds; }
  double getApplyTime() const override { return applies_.seconds; }

  std::string description() const override {
    std::string text = name_;
    for (const auto& [key, value] : given_.keys) text += detail::concat(' ', key, '=', value);
    return text;
  }

 protected:
  using ReadKeys = Keys (*)(const char* call, const Teuchos::ParameterList& list);

  SmootherBase(const char* name, Teuchos::RCP<const row_matrix_type> matrix, ReadKeys read)
      : name_(name),
        apply_name_(name_ + "::apply"),
        read_(read),
        A_(std::move(matrix)),
        given_(read(name, {})) {}

 private:
  struct Tally {
    int calls = 0;
    double seconds = 0;
    void add(const Kokkos::Timer& timer) {
      ++calls;
      seconds += timer.seconds();
    }
  };

  const row_matrix_type& matrix() const {
    if (!A_) detail::fail(name_, "the matrix is null; call setMatrix first");
    return *A_;
  }

  detail::TeuchosRanks ranks() const { return {matrix().getComm()}; }

  template <class Work, class... Numbers>
  void agree(const char* call, const Work& work, const Numbers&... shared) const {
    A_ ? detail::agree(call, ranks(), work, shared...) : work();
  }

  void forget_smoother() {
    hybrid_ = {};
    is_computed_ = false;
  }

  Settings settings_for(const char* call, const Keys& given) const {
    Settings settings(call, given.for_blocks_of(Part::Rows::block_size(A_.get())));
    settings.floors_zeros = given.floors_zeros;
    return settings;
  }

  /// With the options that no text can hold.
  Settings with_arrays(Settings all) const {
    if (given_.is_richardson) {
      const std::vector<Scalar> ones(A_->getDomainMap()->getMyGlobalIndices().size(), Scalar(1));
      std::get<JacobiOptions<Scalar, Device>>(all.options).inverse_diagonal =
          detail::to_device<Memory>(Space(), "seidel::tpetra::ones", ones);
    }
    if (!given_.rows) return all;
    auto* ordered = std::get_if<GaussSeidelOptions<Scalar, Ordinal, Device>>(&all.options);
    if (ordered == nullptr)
      detail::fail(name_, "a BlockCrsMatrix takes no 'relaxation: local smoothing indices'");
    (ordered->ordering == Ordering::natural ? ordered->order : ordered->subset) =
        detail::to_device<Memory>(Space(), "seidel::tpetra::rows", *given_.rows);
    return all;
  }

  std::string name_, apply_name_;
  ReadKeys read_;
  Teuchos::RCP<const row_matrix_type> A_;
  Keys given_;
  Settings settings_;
  std::unique_ptr<Part> part_;
  Hybrid hybrid_;
  bool is_computed_ = false;  // on every rank
  Tally initializes_, computes_;
  mutable Tally applies_;
};

}  // namespace seidel::tpetra
