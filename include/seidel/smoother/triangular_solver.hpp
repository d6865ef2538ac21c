#pragma once

#include <seidel/smoother/gauss_seidel.hpp>

namespace seidel {

enum class TriangularPart { lower, upper };

enum class TriangularDiagonal {
  stored,
  unit  ///< ones, whatever the matrix holds there
};

struct TriangularOptions {
  TriangularPart part = TriangularPart::lower;
  TriangularDiagonal diagonal = TriangularDiagonal::stored;
  Precision precision = Precision::full;  ///< of the values off the diagonal
};

namespace detail {

template <class Stored>
struct InvertTriangularDiagonal {
  using Scalar = typename Stored::scalar_type;

  InputReader<Stored> reader;
  Diagonal<Scalar> diagonal;
  bool is_unit;

  KOKKOS_FUNCTION void operator()(Index p) const {
    const Scalar value = is_unit ? Scalar(1) : reader.diagonal(p);
    const Scalar inverse = value == Scalar(0) ? value : reciprocal(value);
    diagonal.values(p) = value;
    diagonal.inverses(p) = is_finite(inverse) ? inverse : Scalar(0);
  }
};

/// A solve is one half of a Gauss-Seidel sweep from zero, in the natural order.
template <class Stored>
class TriangularMethod : public GaussSeidelMethod<Stored> {
  using Sweeps = GaussSeidelMethod<Stored>;

 public:
  using typename Sweeps::Memory;
  using typename Sweeps::Scalar;
  using typename Sweeps::Space;
  using Csr = typename Stored::Csr;
  using Options = TriangularOptions;
  static constexpr const char* name = "seidel::TriangularSolver";

  static Options options_for(const char* /*call*/, const Options& options, Index /*matrix_block_size*/) {
    return options;
  }
  static typename Sweeps::Inverses given_inverses(const Options& /*options*/) { return std::nullopt; }

  TriangularMethod(const char* call, const Space& space, const Csr& A, const Options& options)
      : Sweeps(call, space, A, typename Sweeps::Options{}),
        is_unit_(options.diagonal == TriangularDiagonal::unit) {
    if (A.num_rows != A.num_cols)
      fail(call, "the matrix is ", A.num_rows, " by ", A.num_cols, "; it must be square");
  }

  static Stored store(const char* call, const Space& space, const Csr& A, const Options& options) {
    typename Sweeps::Options natural{Ordering::natural};
    natural.precision = options.precision;
    return Sweeps::store(call, space, A, natural);
  }

  void set_values(const char* call, const Space& space, Stored& matrix, const Csr& A,
                  const typename Sweeps::Inverses& /*none*/, const typename Sweeps::Pool& pool) const {
    static const std::string label = "seidel::TriangularSolver::diagonal";
    const auto& layout = *matrix.layout;
    const Diagonal<Scalar> fresh{pool.vector(0), pool.vector(1), true, false};
    for_each(space, label, A.num_rows, InvertTriangularDiagonal<Stored>{{layout, A}, fresh, is_unit_});
    const LacksInverse<Array<Scalar, Memory>, decltype(layout.position)> lacks_inverse{
        view_of<Memory>(fresh.inverses, A.num_rows), layout.position, A.num_rows};
    if (const Index row = find_first(space, label, A.num_rows, lacks_inverse); row < A.num_rows) {
      fail(call, "the diagonal of row ", row,
           " (counting from 0) is missing, zero or too small to invert; if it stands for 1, set diagonal to "
           "TriangularDiagonal::unit");
    }
    Sweeps::commit(call, space, matrix, A, fresh);
  }

 private:
  bool is_unit_;
};

SEIDEL_COMPILED_ENGINES(TriangularMethod);

}  // namespace detail

/// Solves with one triangle of a square matrix, and ignores the values of the other.
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class TriangularSolver : private SmootherBase<Scalar, Ordinal, Offset, Device> {
  using Base = SmootherBase<Scalar, Ordinal, Offset, Device>;

 public:
  using typename Base::execution_space;
  using typename Base::memory_space;

  TriangularSolver() = default;

  template <class Space, class Matrix>
  TriangularSolver(const Space& space, const Matrix& matrix, const TriangularOptions& options = {})
      : direction_(options.part == TriangularPart::lower ? Direction::forward : Direction::backward) {
    this->set_up(detail::MethodTag<detail::TriangularMethod>{}, space, matrix, options);
  }

  /// x = T^-1 b, for Views of rank 1 or 2. Never reads x, and does not wait.
  template <class X, class B>
  void solve(const execution_space& space, const X& x, const B& b) const {
    const char* const call = "seidel::TriangularSolver::solve";
    const auto output = detail::columns_of<Scalar, execution_space>(x);
    const auto input = detail::columns_of<const Scalar, execution_space>(b);
    detail::require_rows(call, "x", output, num_rows(), "rows");
    detail::require_rows(call, "b", input, num_rows(), "rows");
    detail::require_output_for(call, "x", output, "b", input);
    this->impl_engine().sweep(
        space, {call, detail::Start::from_zero, output, input, std::nullopt, direction_, 1, 1});
  }

  template <class Matrix>
  void update_values(const execution_space& space, const Matrix& matrix) {
    Base::update_values(space, matrix);
  }

  using Base::bytes;
  using Base::num_levels;
  using Base::num_rows;

 private:
  Direction direction_ = Direction::forward;
};

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
TriangularSolver(const Space&, const Matrix&, const TriangularOptions& = {})
    -> TriangularSolver<typename Plain::scalar_type, typename Plain::ordinal_type,
                        typename Plain::offset_type, detail::device_for<Space, Matrix>>;

}  // namespace seidel
