// Reads at offsets through a handle that keeps no other program from the file.
#include "support/platform/files.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "support/platform/paths.h"
#include "support/platform/windows/win32.h"

namespace tare::io {
namespace {

constexpr int64_t kTicksPerSecond = 10'000'000;
constexpr int64_t kNanosecondsPerTick = 100;
constexpr std::chrono::seconds kFrom1601To1970{11'644'473'600};

uint64_t joined(DWORD high, DWORD low) { return uint64_t{high} << 32 | low; }

std::optional<FileStatus> status_of_handle(HANDLE file) {
  BY_HANDLE_FILE_INFORMATION about{};
  FILE_BASIC_INFO times{};
  if (GetFileInformationByHandle(file, &about) == 0 ||
      GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times) == 0)
    return {};
  const auto second = [](LARGE_INTEGER time) {
    return FileStatus::Time(std::chrono::seconds(time.QuadPart / kTicksPerSecond) -
                            kFrom1601To1970);
  };
  const auto rest = [](LARGE_INTEGER time) {
    return time.QuadPart % kTicksPerSecond * kNanosecondsPerTick;
  };
  return FileStatus{.identity = joined(about.nFileIndexHigh, about.nFileIndexLow),
                    .size = joined(about.nFileSizeHigh, about.nFileSizeLow),
                    .modified = second(times.LastWriteTime),
                    .modified_nanoseconds = rest(times.LastWriteTime),
                    .changed = second(times.ChangeTime),
                    .changed_nanoseconds = rest(times.ChangeTime),
                    .is_regular = (about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0 &&
                                  GetFileType(file) == FILE_TYPE_DISK};
}

}  // namespace

std::optional<FileStatus> file_status(const std::string& path) {
  const win32::Handle file =
      win32::open_file(win32::wide(path), FILE_READ_ATTRIBUTES, OPEN_EXISTING);
  return file ? status_of_handle(file.get()) : std::nullopt;
}

InputFile::InputFile(const std::string& path, std::error_code& failure)
    : handle_(reinterpret_cast<intptr_t>(
          win32::open_file(win32::wide(path), GENERIC_READ, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL)
              .release())) {
  if (handle_ == 0) failure = win32::last_error();
}

InputFile::~InputFile() {
  if (handle_ != 0) CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

size_t InputFile::read_some(uint64_t offset, std::span<char> into, std::error_code& failure) const {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  DWORD count = 0;
  if (ReadFile(reinterpret_cast<HANDLE>(handle_), into.data(),
               std::min<size_t>(into.size(), MAXLONG), &count, &place) == 0 &&
      GetLastError() != ERROR_HANDLE_EOF) {
    failure = win32::last_error();
  }
  return count;
}

std::optional<FileStatus> InputFile::status() const {
  return status_of_handle(reinterpret_cast<HANDLE>(handle_));
}

// It takes the rights of the folder that it is in, and each user has a temporary folder.
std::error_code make_private_folder(const std::string& path) {
  return CreateDirectoryW(win32::wide(path).c_str(), nullptr) != 0 ? std::error_code()
                                                                   : win32::last_error();
}

// Ctrl-C comes on a thread of its own here, so this may allocate.
void remove_at_once(const char* path) noexcept {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

}  // namespace tare::io

namespace tare {

// MinGW's `read_symlink` knows neither links nor junctions.
std::filesystem::path link_target(const std::filesystem::path& path, std::error_code& failure) {
  failure = std::make_error_code(std::errc::invalid_argument);
  if (path.native().size() >= MAX_PATH)
    failure = std::make_error_code(std::errc::filename_too_long);
  const win32::Handle link =
      win32::open_file(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT);
  FILE_ATTRIBUTE_TAG_INFO kind{};
  // A file that OneDrive keeps is a reparse point too, but stands for no other name.
  if (!link ||
      GetFileInformationByHandleEx(link.get(), FileAttributeTagInfo, &kind, sizeof kind) == 0 ||
      (kind.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0 ||
      !IsReparseTagNameSurrogate(kind.ReparseTag))
    return {};
  const win32::Handle target = win32::open_file(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
  if (!target) return {};
  failure.clear();
  return win32::final_path(target.get());
}

}  // namespace tare
