// Reading a whole file, and replacing one only once its successor is whole.
#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <random>
#include <seidel/support/error.hpp>
#include <string>
#include <string_view>
#include <system_error>
#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace seidel::detail {

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(close(file)); }
  static int close(std::FILE* file) { return file == stdout ? std::fflush(file) : std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

inline std::string last_system_error() { return std::generic_category().message(errno); }

inline File open_to_read(const std::string& path) {
  File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail(path, "cannot open it: ", last_system_error());
  return file;
}

/// All that `read(to, most)` gives, until it gives less than it was asked for. `check` sees the first 64 KiB
/// of a longer text before any more is read. The text of a plain file at `path` is read without moving it.
template <class Read, class Check>
std::string read_all(const std::string& path, const Read& read, const Check& check) {
  std::error_code not_regular;
  const auto known_size = std::filesystem::file_size(path, not_regular);
  std::string text(65536, '\0');
  std::size_t size = read(text.data(), text.size());
  if (size == text.size()) check(text);
  while (size == text.size()) {
    text.resize(not_regular || known_size < size ? 2 * size : known_size + 1);
    size += read(text.data() + size, text.size() - size);
  }
  text.resize(size);
  return text;
}

/// Works on pipes too.
template <class Check>
std::string read_file(const std::string& path, const Check& check) {
  const File file = open_to_read(path);
  const auto read = [&](char* to, std::size_t most) {
    const std::size_t size = std::fread(to, 1, most, file.get());
    if (std::ferror(file.get()) != 0) fail(path, "cannot read it: ", last_system_error());
    return size;
  };
  return read_all(path, read, check);
}

/// The path with its symbolic links resolved. Nothing for a device, a pipe or an open descriptor.
inline std::optional<std::filesystem::path> file_to_replace(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  const bool is_descriptor = path == "/dev/stdout" || path == "/dev/stderr" ||
                             path.rfind("/dev/fd/", 0) == 0 || path.rfind("/proc/", 0) == 0;
  if (is_descriptor || (fs::exists(status) && !fs::is_regular_file(status))) return std::nullopt;
  const fs::path resolved = fs::canonical(path, error);
  return error ? fs::path(path) : resolved;
}

/// Writes beside the file to replace, and renames in commit(). Anything else is appended to.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path) : path_(path) {
    namespace fs = std::filesystem;
    if (const auto target = file_to_replace(path)) {
      target_ = target->string();
      partial_ = concat(target_, ".", std::random_device()(), ".partial");
      std::error_code error;
      const fs::file_status status = fs::status(target_, error);
      file_.reset(std::fopen(partial_.c_str(), "wbx"));
      if (file_ && fs::exists(status)) fs::permissions(partial_, status.permissions(), error);
    } else {
      file_.reset(path == "/dev/stdout" ? stdout : std::fopen(path.c_str(), "ab"));
    }
    if (!file_) fail_to_write();
  }

  ~OutputFile() {
    file_.reset();
    if (!partial_.empty()) static_cast<void>(std::remove(partial_.c_str()));
  }

  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) fail_to_write();
  }

  void commit() {
#if __has_include(<unistd.h>)
    // Else a crash could leave the new name with no contents.
    if (!partial_.empty() &&
        (std::fflush(file_.get()) != 0 || (fsync(fileno(file_.get())) != 0 && errno != EINVAL)))
      fail_to_write();
#endif
    if (CloseFile::close(file_.release()) != 0) fail_to_write();
    if (!partial_.empty() && std::rename(partial_.c_str(), target_.c_str()) != 0) fail_to_write();
    partial_.clear();
  }

 private:
  [[noreturn]] void fail_to_write() const { fail(path_, "cannot write it: ", last_system_error()); }

  std::string path_;
  std::string target_;
  std::string partial_;  // empty unless there is one to rename or remove
  File file_;
};

}  // namespace seidel::detail
