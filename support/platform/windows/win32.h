// What the Windows side of the platform layer shares: handles, wide text and error codes.
#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <string_view>
#include <system_error>

namespace tare::win32 {

struct CloseIt {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
// Null where the call that made it failed.
using Handle = std::unique_ptr<void, CloseIt>;

// Others may still read, change or replace the file, as Excel does with one that it has open.
Handle open_file(const std::wstring& path, DWORD access, DWORD disposition,
                 DWORD flags = FILE_FLAG_BACKUP_SEMANTICS);
// Where the file really is, behind any links. Empty on failure.
std::wstring final_path(HANDLE file);
bool write_all(HANDLE file, std::string_view bytes) noexcept;

std::wstring wide(std::string_view text);
std::string narrow(std::wstring_view text);

// The nearest `errno`.
std::error_code last_error();

}  // namespace tare::win32
