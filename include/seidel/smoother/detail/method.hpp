// A method holds a smoother's options and arithmetic. The Engine holds its matrix and workspace, and calls:
//
//   Method(call, space, A, options)   checks the options
//   store(call, space, A, options)    lays the matrix out, and reads no values
//   set_values(call, space, ...)      changes nothing if it throws; may use two of the pool's vectors
//   make_work(space, layout, pool)    returns a Work<Value>, the struct that names its vectors
//   sweep(runner, arguments, work)    sweeps one column, or one Pack of columns
//
// It also has `Options`, its `name`, and for AnySmoother its `keys` and read_options(reader, key). It may
// hide the members below.
#pragma once

#include <array>
#include <seidel/prepared/detail/add_schedule.hpp>
#include <seidel/prepared/detail/fill_values.hpp>
#include <seidel/prepared/detail/lay_out_nodes.hpp>
#include <seidel/prepared/detail/residual.hpp>
#include <seidel/prepared/detail/sweep_factors.hpp>
#include <seidel/smoother/detail/load_x.hpp>
#include <seidel/smoother/detail/shared_keys.hpp>

namespace seidel::detail {

template <class Stored>
struct Method {
  using Scalar = typename Stored::scalar_type;
  using Inverses = std::optional<Array<const Scalar, typename Stored::memory_space>>;

  static constexpr Splitting splitting = Splitting::other;
  /// Whether `sweep` honors InPlace, and returns a Swept.
  static constexpr bool sweeps_in_place = false;

  template <class Options>
  static Options options_for(const char* /*call*/, const Options& options, Index /*matrix_block_size*/) {
    return options;
  }

  template <class Options>
  static Inverses given_inverses(const Options& /*options*/) {
    return std::nullopt;
  }

  void check_sweep(const char* /*call*/, Direction /*direction*/, const Scalar& /*omega*/) const {}
  bool is_symmetric() const { return true; }
  void take_eigenvalue(double /*largest*/) {}
  /// On a copy: replaces any array that set_values writes in place.
  void make_room_for_new_values(const typename Stored::execution_space& /*space*/) {}
  std::size_t bytes() const { return 0; }

  /// The most values of scratch that a team asks for.
  std::size_t scratch_values() const { return FoldFor<typename Stored::execution_space>::lanes; }
};

template <class Matrix, class Options>
StorageFormat format_for(const char* call, const Matrix& A, const Options& options) {
  if (options.long_row_threshold < 0) {
    fail(call, "long_row_threshold is ", options.long_row_threshold, "; use 0 to have it chosen");
  }
  return {options.long_row_threshold > 0 ? options.long_row_threshold
                                         : automatic_long_row_threshold(A.num_rows, length(A.entries))};
}

}  // namespace seidel::detail
