// Uses `pread` and no mapping, so that a file which shrinks is an error and not a crash.
#include "support/platform/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string_view>

#include "support/platform/paths.h"

namespace tare::io {
namespace {

constexpr int kRemovalAttempts = 8;

FileStatus status_from(const struct stat& status) {
  return {.identity = status.st_ino,
          .size = static_cast<uint64_t>(status.st_size),
          .modified = FileStatus::Time(std::chrono::seconds(status.st_mtim.tv_sec)),
          .modified_nanoseconds = status.st_mtim.tv_nsec,
          .changed = FileStatus::Time(std::chrono::seconds(status.st_ctim.tv_sec)),
          .changed_nanoseconds = status.st_ctim.tv_nsec,
          .is_regular = S_ISREG(status.st_mode)};
}

// Not `readdir`, which allocates.
template <class Visit>
void for_each_entry(int parent, const char* name, Visit visit) {
  const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return;
  std::array<dirent64, 4> entries{};
  for (ssize_t size = 0; (size = getdents64(folder, entries.data(), sizeof entries)) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry =
          reinterpret_cast<const dirent64*>(reinterpret_cast<const char*>(entries.data()) + at);
      const std::string_view child = entry->d_name;
      if (child != "." && child != "..") visit(folder, entry->d_name);
      at += entry->d_reclen;
    }
  }
  close(folder);
}

void remove_tree(int parent, const char* name) {
  if (unlinkat(parent, name, 0) == 0) return;
  for_each_entry(parent, name, remove_tree);
  unlinkat(parent, name, AT_REMOVEDIR);
}

}  // namespace

std::optional<FileStatus> file_status(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return status_from(status);
}

InputFile::InputFile(const std::string& path, std::error_code& failure)
    : handle_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (handle_ < 0) failure.assign(errno, std::generic_category());
}

InputFile::~InputFile() {
  if (handle_ >= 0) close(static_cast<int>(handle_));
}

size_t InputFile::read_some(uint64_t offset, std::span<char> into, std::error_code& failure) const {
  while (true) {
    const ssize_t count =
        pread(static_cast<int>(handle_), into.data(), into.size(), static_cast<off_t>(offset));
    if (count >= 0) return count;
    if (errno == EINTR) continue;
    failure.assign(errno, std::generic_category());
    return 0;
  }
}

std::optional<FileStatus> InputFile::status() const {
  struct stat status{};
  if (fstat(static_cast<int>(handle_), &status) != 0) return {};
  return status_from(status);
}

std::error_code make_private_folder(const std::string& path) {
  return {mkdir(path.c_str(), S_IRWXU) == 0 ? 0 : errno, std::generic_category()};
}

void remove_at_once(const char* path) noexcept {
  // Another thread may add a file while the folder is emptied.
  for (int attempt = 0; attempt < kRemovalAttempts && access(path, F_OK) == 0; ++attempt)
    remove_tree(AT_FDCWD, path);
}

}  // namespace tare::io

namespace tare {

std::filesystem::path link_target(const std::filesystem::path& path, std::error_code& failure) {
  return std::filesystem::read_symlink(path, failure);
}

}  // namespace tare
