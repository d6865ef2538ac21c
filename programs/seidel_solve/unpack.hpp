#pragma once

#include <functional>
#include <string>

struct Unpacked {
  std::string name;  // for errors: the path, and the archive's member if it is one
  std::string text;
};

/// The contents of a file that may be compressed or an archive. Of an archive it takes NAME/NAME<suffix>.mtx,
/// as the SuiteSparse collection names its members, or else its only file. `check` sees the beginning of a
/// long text before the rest is read.
Unpacked unpack(const std::string& path, const std::string& suffix,
                const std::function<void(const std::string& name, const std::string& beginning)>& check);
