// Starts programs, and handles the console's requests to stop.
#include "support/platform/process.h"

#include <algorithm>
#include <array>

#include "support/platform/windows/win32.h"

namespace tare {
namespace {

bool (*tidy_before_stopping)(bool is_ctrl_c) = nullptr;

// As the C library of the program will take it apart again.
std::string quoted_argument(std::string_view word) {
  std::string text = "\"";
  size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') text.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, '\\') + '"';
}

std::wstring environment_without(std::span<const std::string_view> withheld) {
  std::wstring kept;
  const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> all(GetEnvironmentStringsW(),
                                                                         FreeEnvironmentStringsW);
  for (std::wstring_view entry = all.get(); !entry.empty();
       entry = entry.data() + entry.size() + 1) {
    std::wstring name(entry.substr(0, entry.find(L'=')));
    CharUpperW(name.data());
    if (std::ranges::find(withheld, win32::narrow(name)) == withheld.end())
      kept.append(entry).push_back(L'\0');
  }
  return kept + L'\0';
}

// On the path alone: Windows would first look in the current folder, which may be a stranger's.
std::wstring program_called(const std::string& name) {
  const wchar_t* const folders = _wgetenv(L"PATH");
  std::array<wchar_t, MAX_PATH> found{};
  if (folders != nullptr)
    SearchPathW(folders, win32::wide(name).c_str(), L".exe", found.size(), found.data(), nullptr);
  return found.data();
}

}  // namespace

ProgramResult run_program(std::vector<std::string> words, const std::filesystem::path& output,
                          std::span<const std::string_view> withheld) {
  const std::wstring program = program_called(words.front());
  if (program.empty())
    return {.failure = std::make_error_code(std::errc::no_such_file_or_directory)};
  std::wstring line;
  for (const std::string& word : words) line += win32::wide(quoted_argument(word) + ' ');

  HANDLE from_child = nullptr;
  HANDLE to_parent = nullptr;
  const win32::Handle in = win32::open_file(L"NUL", GENERIC_READ, OPEN_EXISTING);
  const win32::Handle out =
      win32::open_file(output, GENERIC_WRITE, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL);
  if (!out || CreatePipe(&from_child, &to_parent, nullptr, 0) == 0)
    return {.failure = win32::last_error()};
  const win32::Handle errors(from_child);
  win32::Handle childs_errors(to_parent);
  for (HANDLE handle : {in.get(), out.get(), to_parent})
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);

  STARTUPINFOW streams{.cb = sizeof streams,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = in.get(),
                       .hStdOutput = out.get(),
                       .hStdError = to_parent};
  PROCESS_INFORMATION started{};
  if (CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE,
                     CREATE_UNICODE_ENVIRONMENT | CREATE_NO_WINDOW,
                     environment_without(withheld).data(), nullptr, &streams, &started) == 0) {
    return {.failure = win32::last_error()};
  }
  const win32::Handle child(started.hProcess);
  CloseHandle(started.hThread);
  childs_errors.reset();

  ProgramResult result;
  std::array<char, 4096> piece{};
  for (DWORD count = 0; ReadFile(errors.get(), piece.data(), piece.size(), &count, nullptr) != 0;)
    result.errors.append(piece.data(), count);
  WaitForSingleObject(child.get(), INFINITE);
  DWORD status = 0;
  result.succeeded = GetExitCodeProcess(child.get(), &status) != 0 && status == 0;
  return result;
}

// A failed write ends no process on Windows.
void survive_failed_writes() {}

void on_stop_request(bool (*tidy)(bool is_ctrl_c)) {
  tidy_before_stopping = tidy;
  // Unless a handler says that it has dealt with the request, Windows ends the process.
  SetConsoleCtrlHandler(
      [](DWORD request) -> BOOL {
        return tidy_before_stopping(request == CTRL_C_EVENT) ? FALSE : TRUE;
      },
      TRUE);
}

}  // namespace tare
