#include "unpack.hpp"
#include <archive.h>
#include <archive_entry.h>
#include <seidel/io/detail/files.hpp>
#include <vector>

namespace {

using seidel::detail::fail;

class Archive {
 public:
  explicit Archive(const std::string& path) : path_(path), file_(seidel::detail::open_to_read(path)) {
    for (const auto support :
         {archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
          archive_read_support_filter_zstd, archive_read_support_format_tar, archive_read_support_format_zip,
          archive_read_support_format_raw, archive_read_support_format_empty}) {
      support(reader_.get());
    }
    if (archive_read_open_fd(reader_.get(), fileno(file_.get()), 65536) != ARCHIVE_OK) refuse();
  }

  /// Anything but an archive has one member, whose name is empty. Skips folders, and what macOS adds.
  std::optional<std::filesystem::path> next_member() const {
    for (archive_entry* entry = nullptr;;) {
      const int status = archive_read_next_header(reader_.get(), &entry);
      if (status == ARCHIVE_EOF) return std::nullopt;
      if (status < ARCHIVE_WARN) refuse();
      if (archive_format(reader_.get()) == ARCHIVE_FORMAT_RAW) return "";
      const char* const name = archive_entry_pathname(entry);
      const std::filesystem::path member = name == nullptr ? "?" : name;
      if (archive_entry_filetype(entry) == AE_IFREG && member.filename().string().rfind("._", 0) != 0)
        return member;
    }
  }

  std::size_t read(char* to, std::size_t most) const {
    const la_ssize_t size = archive_read_data(reader_.get(), to, most);
    if (size < 0) refuse();
    return size;
  }

 private:
  [[noreturn]] void refuse() const {
    const char* const cause = archive_error_string(reader_.get());
    const int code = archive_errno(reader_.get());
    if (code > 0 && code != EILSEQ) fail(path_, "cannot read it: ", std::generic_category().message(code));
    fail(path_, "cannot unpack it: ", cause == nullptr ? "it is damaged or cut short" : cause);
  }

  const std::string& path_;
  seidel::detail::File file_;
  std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
};

}  // namespace

Unpacked unpack(const std::string& path, const std::string& suffix,
                const std::function<void(const std::string& name, const std::string& beginning)>& check) {
  const Archive archive(path);
  Unpacked first{path, ""};
  std::vector<std::string> members;
  while (const auto member = archive.next_member()) {
    const std::string name = member->empty() ? path : path + "(" + member->string() + ")";
    const bool is_wanted =
        member->empty() || member->filename() == member->parent_path().filename().string() + suffix + ".mtx";
    members.push_back(member->string());
    if (!is_wanted && members.size() > 1) continue;
    std::string text = seidel::detail::naming_memory_errors(name.c_str(), [&] {
      return seidel::detail::read_all(
          path, [&](char* to, std::size_t most) { return archive.read(to, most); },
          [&](const std::string& beginning) {
            if (is_wanted) check(name, beginning);
          });
    });
    if (is_wanted) return {name, std::move(text)};
    first = {name, std::move(text)};
  }
  if (members.size() > 1) {
    fail(path, "the archive holds ", members.size(), " files, such as ", members[0], " and ", members[1],
         ", and none is NAME/NAME", suffix, ".mtx; unpack the one that you want");
  }
  return first;
}
