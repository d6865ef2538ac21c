#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace test {

/// The rows of $SEIDEL_CORPUS_DIR/<folder>/SOURCES.tsv by column name, with each file's "path" added.
/// Empty if the variable is not set.
inline std::vector<std::map<std::string, std::string>> corpus(const std::string& folder) {
  const char* root = std::getenv("SEIDEL_CORPUS_DIR");
  if (root == nullptr || *root == '\0') return {};
  const std::filesystem::path base = std::filesystem::path(root) / folder;
  std::ifstream table(base / "SOURCES.tsv");
  std::string names;
  if (!std::getline(table, names)) throw std::runtime_error("no SOURCES.tsv in " + base.string());

  std::vector<std::map<std::string, std::string>> files;
  for (std::string line; std::getline(table, line);) {
    auto& file = files.emplace_back();
    std::istringstream name_cells(names);
    std::istringstream cells(line);
    for (std::string name; std::getline(name_cells, name, '\t');) std::getline(cells, file[name], '\t');
    file["path"] = (base / file.at("file")).string();
  }
  return files;
}

}  // namespace test
