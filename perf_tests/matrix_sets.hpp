// What a name on the command line stands for: a multigrid hierarchy, a folder of Matrix Market files, or one
// matrix.
#pragma once

#include <array>
#include <filesystem>
#include <fstream>
#include <set>
#include "guards.hpp"

/// Three 64-bit integers (rows, columns, entries), the row map and the columns in 32 bits, and the values as
/// doubles.
inline seidel::CsrMatrix<> read_binary_csr(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  const auto read = [&](auto& array) {
    file.read(reinterpret_cast<char*>(array.data()),
              static_cast<std::streamsize>(array.size() * sizeof(array[0])));
  };
  std::array<std::uint64_t, 3> sizes{};
  read(sizes);
  const auto [rows, cols, count] = sizes;
  if (!file || (rows | cols | count) >> 31 != 0 ||
      std::filesystem::file_size(path) != 28 + 4 * rows + 12 * count)
    throw seidel::Error(path.string() +
                        " is no binary CSR matrix: its length does not fit its first three numbers");
  std::vector<int> row_map(rows + 1), entries(count);
  std::vector<double> values(count);
  read(row_map);
  read(entries);
  read(values);
  return seidel::csr(static_cast<int>(rows), static_cast<int>(cols), on_device(row_map), on_device(entries),
                     on_device(values));
}

struct MatrixSet {
  enum class Kind { hierarchy, folder, single };

  Kind kind = Kind::single;
  std::vector<std::filesystem::path> members;

  /// A hierarchy's coarsest level is solved and not swept, so it is left out.
  explicit MatrixSet(const std::filesystem::path& name) {
    if (!std::filesystem::is_directory(name)) {
      members = {name};
      return;
    }
    const auto level = [&](std::size_t k) { return name / ("A" + std::to_string(k)); };
    kind = std::filesystem::exists(level(0)) ? Kind::hierarchy : Kind::folder;
    while (kind == Kind::hierarchy && std::filesystem::exists(level(members.size() + 1)))
      members.push_back(level(members.size()));
    for (const auto& file : std::set<std::filesystem::path>(std::filesystem::directory_iterator(name), {})) {
      if (kind == Kind::folder && file.extension() == ".mtx") members.push_back(file);
    }
    if (members.empty())
      throw seidel::Error(name.string() + " holds neither the levels A0 and A1 nor any .mtx file");
  }

  seidel::CsrMatrix<> load(const std::filesystem::path& member) const {
    return kind == Kind::hierarchy ? read_binary_csr(member) : matrix_named(member.string());
  }
};
