// The benchmark checks each sweep itself. These tests check what it reads, and judge no time.
#include "common/executables.hpp"

namespace seidel_perf_levels_test {

using namespace test;

template <class T>
std::string bytes(const std::vector<T>& array) {
  return {reinterpret_cast<const char*>(array.data()), array.size() * sizeof(T)};
}

/// Each row reads the one before it.
std::string binary_level(int rows) {
  std::vector<int> row_map{0, 1}, entries{0};
  for (int row = 1; row < rows; ++row) {
    entries.insert(entries.end(), {row - 1, row});
    row_map.push_back(2 * row + 1);
  }
  return bytes<std::int64_t>({rows, rows, 2 * rows - 1}) + bytes(row_map) + bytes(entries) +
         bytes(std::vector<double>(entries.size(), 2));
}

bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

TEST(SeidelPerfLevels, ReportsAllLevelsButTheCoarsestAndTheirSum) {
  const Folder folder;
  folder.write("A0", binary_level(40));
  folder.write("A1", binary_level(11));
  folder.write("A2", binary_level(3));
  const Finished run = execute(folder, "seidel_perf_levels", ".");
  EXPECT_EQ(run.status, 0) << run.err;
  for (const char* part : {"| A0 | 40 | 1 |", "| A1 | 11 | 1 |", "| sum |", "| loop |", "| setup |"})
    EXPECT_TRUE(has(run.out, part)) << run.out;
  EXPECT_FALSE(has(run.out, "A2"));

  folder.write("A0", binary_level(40).substr(0, 500));
  const Finished cut = execute(folder, "seidel_perf_levels", ".");
  EXPECT_EQ(cut.status, 1);
  EXPECT_TRUE(has(cut.err, "A0 is no binary CSR matrix")) << cut.err;
}

TEST(SeidelPerfCycles, SolvesWithEveryContender) {
  const auto dense = [](std::int64_t rows, int columns, const std::vector<double>& values) {
    std::vector<int> row_map{0}, entries;
    for (int k = 0; k < rows * columns; ++k) {
      entries.push_back(k % columns);
      if (k % columns == columns - 1) row_map.push_back(k + 1);
    }
    return bytes<std::int64_t>({rows, columns, rows * columns}) + bytes(row_map) + bytes(entries) +
           bytes(values);
  };
  const Folder folder;
  folder.write("A0", dense(3, 3, {2, -1, 0, -1, 2, -1, 0, -1, 2}));
  folder.write("P0", dense(3, 1, {0.5, 1, 0.5}));
  folder.write("R0", dense(1, 3, {0.5, 1, 0.5}));
  folder.write("A1", dense(1, 1, {1}));
  folder.write("inverse", dense(1, 1, {1}));
  const Finished run = execute(folder, "seidel_perf_cycles", ". --explain --form-levels");
  EXPECT_EQ(run.status, 0) << run.err;
  for (const char* part : {"| default, single |", "| method=auto |", "solved directly", "geometric mean"})
    EXPECT_TRUE(has(run.out, part)) << run.out;
}

TEST(SeidelPerfLevels, NamesTheFilesOfAFolderThatItLeavesOut) {
  const Folder folder;
  const std::string header = "%%MatrixMarket matrix coordinate real general\n";
  folder.write("square.mtx", header + "2 2 3\n1 1 4\n2 1 -1\n2 2 4\n");
  folder.write("wide.mtx", header + "1 2 1\n1 1 4\n");
  const Finished run = execute(folder, "seidel_perf_levels", ". --ordering natural --no-peer");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_TRUE(has(run.out, "| square.mtx | 2 |")) << run.out;
  EXPECT_TRUE(has(run.err, "wide.mtx: the matrix is not square")) << run.err;
}

}  // namespace seidel_perf_levels_test
