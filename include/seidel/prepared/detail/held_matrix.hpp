// A stored matrix with all that guards its values. A smoother and a PreparedMatrix can share one.
#pragma once

#include <atomic>
#include <optional>
#include <seidel/launch/detail/call_order.hpp>
#include <seidel/prepared/detail/stored_matrix.hpp>
#include <seidel/sparse/detail/fingerprint.hpp>
#include <seidel/sparse/detail/point_matrix.hpp>

namespace seidel::detail {

inline std::atomic<std::uint64_t> last_edition{0};

template <class Device>
using plain_device = Kokkos::Device<typename Device::execution_space, typename Device::memory_space>;

template <class Space, class Matrix>
using device_for = Kokkos::Device<Space, typename plain_t<Matrix>::memory_space>;

template <class Stored>
class HeldMatrix {
 public:
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Csr = typename Stored::Csr;
  using Inverses = std::optional<Array<const Scalar, typename Stored::memory_space>>;

  virtual ~HeldMatrix() = default;

  const CallOrder<Space> call_order;
  bool has_given_inverse = false;

  const Stored& matrix() const { return matrix_; }
  const typename Stored::Layout& layout() const { return *matrix_.layout; }
  Index num_entries() const { return num_entries_; }
  /// No other matrix, and no other values of this one, have the same.
  std::uint64_t edition() const { return edition_; }
  /// Of the matrix that was last given.
  const Fingerprint& print() const { return *fingerprint_; }

  /// Needed where the first set_values may get another matrix than setup did.
  void remember_pattern(const Space& space, Csr A) {
    A.values = {};
    fingerprint_ = fingerprint(space, A);
  }

  virtual std::size_t bytes() const = 0;

  /// Must come before the first use. Refuses another pattern.
  virtual void set_values(const char* call, const Space& space, const Csr& A, const Inverses& given) = 0;

  /// The public call, for any type of matrix.
  template <class Matrix>
  void update_values(const char* call, const Space& space, const Matrix& given, const Inverses& inverses) {
    const Region region(call);
    if (has_given_inverse != inverses.has_value()) {
      fail(call,
           inverses ? "the smoother inverts its own diagonal; to give one, build a new smoother"
                    : "the smoother was built with an inverse_diagonal; pass a new one to its update_values");
    }
    refuse_capture(call, space);
    const auto hold = call_order.hold(call, space);
    naming_memory_errors(call,
                         [&] { set_values(call, space, point_matrix<Csr>(call, space, given), inverses); });
  }

 protected:
  /// Errors call the owner a `noun`.
  HeldMatrix(const Space& space, const Csr& A, const char* noun)
      : call_order(space), num_entries_(length(A.entries)), noun_(noun) {}

  /// Calls take(matrix) if A has the pattern, and values that can be stored.
  template <class Take>
  void replace_values(const char* call, const Space& space, const Csr& A, const Take& take) {
    if (A.num_rows != layout().num_rows || A.num_cols != layout().num_cols ||
        length(A.entries) != num_entries_) {
      fail(call, "the matrix is ", A.num_rows, " by ", A.num_cols, " with ", length(A.entries),
           " entries, but the ", noun_, "'s is ", layout().num_rows, " by ", layout().num_cols, " with ",
           num_entries_, "; build a new ", noun_);
    }
    const Fingerprint fresh = fingerprint(space, A);
    if (fingerprint_ && fresh.pattern != fingerprint_->pattern)
      fail(call, "the row map or the column indices differ from those at setup; build a new ", noun_);
    if (fresh.non_finite > 0) refuse_non_finite(call, space, A);
    if (matrix_.values.are_rounded) {
      check_single_range(call, space, A, layout().format.is_whole() ? Rounded::all : Rounded::off_diagonal);
    }
    take(matrix_);
    fingerprint_ = fresh;
    edition_ = ++last_edition;
  }

  void adopt(Stored stored) { matrix_ = std::move(stored); }

 private:
  Stored matrix_;
  Index num_entries_;
  const char* noun_;
  std::optional<Fingerprint> fingerprint_;
  std::uint64_t edition_ = 0;
};

}  // namespace seidel::detail
