// Runs the project's executables, which lie beside this one, in a folder of the test's own.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include "folder.hpp"

namespace test {

struct Finished {
  int status;
  std::string out, err;
  nlohmann::json json() const { return nlohmann::json::parse(out); }
};

inline Finished execute(const Folder& folder, const std::string& name, const std::string& arguments,
                        const std::string& environment = "") {
  const auto program = std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
  const std::string command = "cd '" + folder.path() + "' && " + environment + " '" + program.string() +
                              "' " + arguments + " >out 2>err";
  const int status = std::system(command.c_str());
  return {WEXITSTATUS(status), folder.read("out"), folder.read("err")};
}

}  // namespace test
