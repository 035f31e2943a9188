// Thin wrappers over the Windows API.
#include "support/platform/windows/win32.h"

#include <algorithm>

namespace tare::win32 {

Handle open_file(const std::wstring& path, DWORD access, DWORD disposition, DWORD flags) {
  HANDLE file =
      CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, disposition, flags, nullptr);
  return Handle(file == INVALID_HANDLE_VALUE ? nullptr : file);
}

std::wstring final_path(HANDLE file) {
  std::wstring path(GetFinalPathNameByHandleW(file, nullptr, 0, 0), L'\0');
  path.resize(
      std::min<size_t>(path.size(), GetFinalPathNameByHandleW(file, path.data(), path.size(), 0)));
  constexpr std::wstring_view kShare = LR"(\\?\UNC\)";
  constexpr std::wstring_view kDrive = LR"(\\?\)";
  if (path.starts_with(kShare)) return LR"(\\)" + path.substr(kShare.size());
  return path.starts_with(kDrive) ? path.substr(kDrive.size()) : path;
}

bool write_all(HANDLE file, std::string_view bytes) noexcept {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    if (WriteFile(file, bytes.data(), std::min<size_t>(bytes.size(), MAXLONG), &count, nullptr) ==
        0)
      return false;
  }
  return true;
}

std::wstring wide(std::string_view text) {
  std::wstring units(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  units.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, units.data(), size));
  return units;
}

std::string narrow(std::wstring_view text) {
  std::string bytes(3 * text.size(), '\0');
  bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                   bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr));
  return bytes;
}

std::error_code last_error() {
  switch (const DWORD code = GetLastError()) {
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
      return std::make_error_code(std::errc::device_or_resource_busy);
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
      return std::make_error_code(std::errc::no_such_file_or_directory);
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
      return std::make_error_code(std::errc::broken_pipe);
    default:
      const std::error_condition nearest =
          std::system_category().default_error_condition(static_cast<int>(code));
      return {nearest.category() == std::generic_category() ? nearest.value() : EIO,
              std::generic_category()};
  }
}

}  // namespace tare::win32
