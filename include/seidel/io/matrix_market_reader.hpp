#pragma once

#include <algorithm>
#include <cstdint>
#include <seidel/io/detail/files.hpp>
#include <seidel/io/detail/market_entries.hpp>
#include <seidel/io/detail/triplets.hpp>
#include <string>
#include <utility>
#include <vector>

namespace seidel {

/// The text of a Matrix Market file. Errors name the file, the line and the cause.
class MatrixMarketFile {
 public:
  /// Reads the file once, so it may be a pipe, and parses its header.
  explicit MatrixMarketFile(const std::string& path) : MatrixMarketFile(path, read_text(path)) {}

  /// Takes a file's contents from the caller, who may have unpacked them. Errors give them this name.
  MatrixMarketFile(std::string name, std::string text) : path_(std::move(name)), text_(std::move(text)) {
    detail::narrow_if_utf16(text_);
    header_ = detail::read_header(path_, text_);
  }

  std::int64_t num_rows() const { return header_.rows; }
  std::int64_t num_cols() const { return header_.cols; }
  bool is_complex() const { return header_.field == detail::MarketHeader::Field::complex; }

  /// The whole matrix, symmetry expanded, with sorted rows and duplicates added up. Stored zeros of
  /// a coordinate file stay; those of an array do not.
  template <class Scalar = double, class Ordinal = int, class Offset = int, class Space>
  CsrMatrix<Scalar, Ordinal, Offset, typename Space::memory_space> sparse(const Space& space) const {
    detail::require_fit<Ordinal>(path_, detail::larger(num_rows(), num_cols()), "rows or columns", "Ordinal");
    return detail::naming_memory_errors(path_.c_str(), [&] {
      return detail::csr_from_triplets<Offset>(path_, space, num_rows(), num_cols(),
                                               triplets<Scalar, Ordinal>());
    });
  }

  /// The same matrix as a multivector.
  template <class Scalar = double, class Space>
  Kokkos::View<Scalar**, Kokkos::LayoutLeft, typename Space::memory_space> dense(const Space& space) const {
    if (num_cols() > 0 &&
        num_rows() > detail::plausible_size(static_cast<detail::Index>(text_.size())) / num_cols()) {
      detail::fail(path_, "a sparse matrix of ", num_rows(), " by ", num_cols(),
                   " is too large to read as dense");
    }
    using OnHost = Kokkos::View<Scalar**, Kokkos::LayoutLeft, Kokkos::HostSpace>;
    using Result = Kokkos::View<Scalar**, Kokkos::LayoutLeft, typename Space::memory_space>;
    const auto host = detail::allocate_view<OnHost>(Kokkos::DefaultHostExecutionSpace(), "seidel::dense",
                                                    num_rows(), num_cols());
    std::fill_n(host.data(), host.size(), Scalar(0));
    // 0 + -0 would lose the sign, and icpx by default folds a test for zero into that sum.
    std::vector<bool> is_given(host.size());
    entries<Scalar>().for_each([&](detail::Index row, detail::Index column, const Scalar& value) {
      const detail::Index k = row + column * num_rows();
      host(row, column) = is_given[k] ? host(row, column) + value : value;
      is_given[k] = true;
    });
    auto result = detail::allocate_view<Result>(space, "seidel::dense", num_rows(), num_cols());
    detail::deep_copy_on(space, result, host);
    detail::fence(space, "seidel::MatrixMarketFile::dense");
    return result;
  }

 private:
  static std::string read_text(const std::string& path) {
    return detail::naming_memory_errors(path.c_str(), [&] {
      return detail::read_file(
          path, [&](const std::string& beginning) { detail::require_banner(path, beginning); });
    });
  }

  template <class Scalar, class Ordinal>
  std::vector<detail::Triplet<Scalar, Ordinal>> triplets() const {
    std::vector<detail::Triplet<Scalar, Ordinal>> all;
    all.reserve(header_.entries * (header_.symmetry == detail::MarketHeader::Symmetry::general ? 1 : 2));
    entries<Scalar>().for_each([&](detail::Index row, detail::Index column, const Scalar& value) {
      if (header_.is_array && value == Scalar(0)) return;
      all.push_back({static_cast<Ordinal>(row), static_cast<Ordinal>(column), value});
    });
    return all;
  }

  template <class Scalar>
  detail::MarketEntries<Scalar> entries() const {
    return {path_, text_, header_};
  }

  std::string path_;
  std::string text_;
  detail::MarketHeader header_;
};

}  // namespace seidel
