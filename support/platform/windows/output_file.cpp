// Writes to a draft beside the file, and moves that over the old one only when it is whole.
#include "support/platform/output_file.h"

#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <optional>

#include "support/platform/paths.h"
#include "support/platform/unfinished.h"
#include "support/platform/windows/win32.h"
#include "support/platform/write_errors.h"

namespace tare {
namespace {

constexpr size_t kPendingBytes = size_t{1} << 18;

bool is_same_file(HANDLE one, HANDLE other) {
  BY_HANDLE_FILE_INFORMATION a{};
  BY_HANDLE_FILE_INFORMATION b{};
  return GetFileType(one) == FILE_TYPE_DISK && GetFileInformationByHandle(one, &a) != 0 &&
         GetFileInformationByHandle(other, &b) != 0 &&
         a.dwVolumeSerialNumber == b.dwVolumeSerialNumber && a.nFileIndexHigh == b.nFileIndexHigh &&
         a.nFileIndexLow == b.nFileIndexLow;
}

win32::Handle look_at(const std::string& path) {
  return win32::open_file(win32::wide(path), FILE_READ_ATTRIBUTES, OPEN_EXISTING);
}

}  // namespace

struct OutputFile::State {
  std::string title;
  win32::Handle file;  // null for standard output
  // Both are empty for a stream or a device, which is written directly.
  std::filesystem::path target;
  std::filesystem::path draft;
  std::optional<Unfinished> unfinished;
  std::string pending;
  // After a failed write a part is lost, so the draft must never take the file's place.
  int failure = 0;

  ~State() {
    file.reset();
    if (!draft.empty()) DeleteFileW(draft.c_str());
  }

  void require(bool succeeded) {
    if (!succeeded) failure = win32::last_error().value();
    if (failure != 0) throw cannot_write(title, failure);
  }

  void open_draft(const std::string& path, HANDLE old) {
    target = old != nullptr ? win32::final_path(old) : win32::wide(path);
    // A workbook that Excel has open is refused now, and not after all the work.
    if (old != nullptr) require(win32::open_file(target, GENERIC_WRITE, OPEN_EXISTING) != nullptr);
    for (int attempt = 0; !file; ++attempt) {
      const std::filesystem::path name =
          target.parent_path() / fmt::format(".tare-{}-{}.tmp", GetCurrentProcessId(), attempt);
      unfinished.emplace(Unfinished::Work{path_text(name), unwritten_note(title, old != nullptr)});
      file = win32::open_file(name, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL);
      require(file || GetLastError() == ERROR_FILE_EXISTS);
      if (file) draft = name;
    }
  }

  void flush() {
    require(failure != 0 ||
            win32::write_all(file ? file.get() : GetStdHandle(STD_OUTPUT_HANDLE), pending));
    pending.clear();
  }
};

OutputFile::OutputFile(const std::string& path, std::span<const std::string> inputs)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.title = output_title(path);
  const win32::Handle named = path == "-" ? nullptr : look_at(path);
  HANDLE old = path == "-" ? GetStdHandle(STD_OUTPUT_HANDLE) : named.get();
  for (const std::string& input : inputs) {
    if (is_same_file(old, input == "-" ? GetStdHandle(STD_INPUT_HANDLE) : look_at(input).get()))
      throw would_replace(state.title, input);
  }
  std::error_code ignored;
  if (path == "-" || is_same_file(old, GetStdHandle(STD_OUTPUT_HANDLE))) {
    // What was printed before must come first.
    static_cast<void>(std::fflush(stdout));
  } else if (std::filesystem::is_directory(path, ignored)) {
    throw cannot_write(state.title, EISDIR);
  } else if (named && GetFileType(old) != FILE_TYPE_DISK) {
    state.file = win32::open_file(win32::wide(path), GENERIC_WRITE, OPEN_EXISTING);
    state.require(state.file != nullptr);
  } else {
    state.open_draft(path, old);
  }
}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) {
  state_->pending += bytes;
  if (state_->pending.size() >= kPendingBytes) state_->flush();
}

void OutputFile::save_draft() {
  state_->flush();
  if (!state_->draft.empty()) state_->require(FlushFileBuffers(state_->file.get()) != 0);
}

void OutputFile::commit() {
  State& state = *state_;
  state.flush();
  if (state.draft.empty()) return;
  state.require(CloseHandle(state.file.release()) != 0);
  state.unfinished.emplace(Unfinished::Work{.leftover = path_text(state.draft)});
  const wchar_t* const draft = state.draft.c_str();
  const wchar_t* const target = state.target.c_str();
  // The first takes one step, but refuses while anything reads the old file, as `tare serve` may.
  state.require(MoveFileExW(draft, target, MOVEFILE_REPLACE_EXISTING) != 0 ||
                (GetLastError() == ERROR_ACCESS_DENIED &&
                 ReplaceFileW(target, draft, nullptr, 0, nullptr, nullptr) != 0));
  state.draft.clear();
  state.unfinished.reset();
}

}  // namespace tare
