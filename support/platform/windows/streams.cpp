// Works on the handles behind the C library's descriptors.
#include "support/platform/streams.h"

#include <fcntl.h>
#include <io.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "support/platform/windows/win32.h"

namespace tare {
namespace {

constexpr size_t kPipeBytes = size_t{1} << 16;
constexpr int kInput = 0;
constexpr int kOutput = 1;
constexpr int kErrors = 2;

std::atomic<int> heard_errors = kErrors;

HANDLE handle_of(intptr_t descriptor) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(static_cast<int>(descriptor)));
}

void lead_nowhere(int descriptor) {
  const int nowhere = _open("NUL", _O_RDWR | _O_BINARY);
  _dup2(nowhere, descriptor);
  _close(nowhere);
}

// False at the end, or on failure.
bool read_more(HANDLE stream, std::string& bytes) {
  std::array<char, kPipeBytes> piece;
  DWORD count = 0;
  SetLastError(ERROR_SUCCESS);
  if (ReadFile(stream, piece.data(), piece.size(), &count, nullptr) == 0) return false;
  bytes.append(piece.data(), count);
  return count > 0;
}

// A pipe without a name cannot be waited on for a time, so a thread reads it ahead.
struct ReadAhead {
  std::mutex mutex;
  std::condition_variable grew;
  std::string bytes;
  bool ended = false;

  void read_all(HANDLE stream) {
    for (bool goes_on = true; goes_on; grew.notify_one()) {
      std::string piece;
      goes_on = read_more(stream, piece);
      const std::lock_guard lock(mutex);
      bytes += piece;
      ended = !goes_on;
    }
  }
};

// It is never destroyed, since its thread never ends.
ReadAhead& read_ahead() {
  static auto* const kAhead = new ReadAhead();
  return *kAhead;
}

}  // namespace

std::string read_standard_input(std::error_code& failure) {
  std::string bytes;
  while (read_more(handle_of(kInput), bytes)) {
  }
  const DWORD code = GetLastError();
  if (code != ERROR_SUCCESS && code != ERROR_BROKEN_PIPE && code != ERROR_HANDLE_EOF)
    failure = win32::last_error();
  return bytes;
}

void write_error_at_once(std::string_view text) noexcept {
  win32::write_all(handle_of(heard_errors), text);
}

MutedErrors::MutedErrors() {
  const int kept = _dup(kErrors);
  if (kept < 0) return;
  heard_errors = kept;
  lead_nowhere(kErrors);
}

MutedErrors::~MutedErrors() {
  if (heard_errors == kErrors) return;
  static_cast<void>(std::fflush(stderr));
  _dup2(heard_errors, kErrors);
  _close(heard_errors.exchange(kErrors));
}

PrivateStreams::PrivateStreams()
    : in_(_dup(kInput)), out_(_dup(kOutput)), closed_(in_ < 0 || out_ < 0) {
  lead_nowhere(kInput);
  _dup2(kErrors, kOutput);
  std::thread(&ReadAhead::read_all, &read_ahead(), handle_of(in_)).detach();
}

bool PrivateStreams::read(std::string& bytes, std::chrono::milliseconds patience) {
  ReadAhead& ahead = read_ahead();
  std::unique_lock lock(ahead.mutex);
  if (!ahead.grew.wait_for(lock, patience, [&] { return ahead.ended || !ahead.bytes.empty(); }))
    return false;
  closed_ = ahead.bytes.empty();
  bytes += std::exchange(ahead.bytes, {});
  return true;
}

void PrivateStreams::write(std::string_view bytes) {
  closed_ = closed_ || !win32::write_all(handle_of(out_), bytes);
}

}  // namespace tare
