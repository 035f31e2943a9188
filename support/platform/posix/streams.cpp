// Works on descriptors, any of which the parent may have made non-blocking.
#include "support/platform/streams.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>

namespace tare {
namespace {

constexpr size_t kPipeBytes = size_t{1} << 16;
constexpr int kFirstFreeDescriptor = 3;

std::atomic<int> heard_errors = STDERR_FILENO;

int copy_of(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, kFirstFreeDescriptor); }

void lead_nowhere(int descriptor) {
  const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
  dup2(nowhere, descriptor);
  close(nowhere);
}

bool becomes_ready(int descriptor, short event, int milliseconds = -1) {
  pollfd watched{.fd = descriptor, .events = event};
  return poll(&watched, 1, milliseconds) > 0;
}

}  // namespace

std::string read_standard_input(std::error_code& failure) {
  std::string bytes;
  std::string piece(kPipeBytes, '\0');
  while (const ssize_t count = read(STDIN_FILENO, piece.data(), piece.size())) {
    if (count > 0) {
      bytes.append(piece, 0, count);
    } else if (errno == EAGAIN) {
      becomes_ready(STDIN_FILENO, POLLIN);
    } else if (errno != EINTR) {
      failure.assign(errno, std::generic_category());
      break;
    }
  }
  return bytes;
}

void write_error_at_once(std::string_view text) noexcept {
  [[maybe_unused]] const auto written = write(heard_errors, text.data(), text.size());
}

MutedErrors::MutedErrors() {
  const int kept = copy_of(STDERR_FILENO);
  if (kept < 0) return;
  heard_errors = kept;
  lead_nowhere(STDERR_FILENO);
}

MutedErrors::~MutedErrors() {
  if (heard_errors == STDERR_FILENO) return;
  dup2(heard_errors, STDERR_FILENO);
  close(heard_errors.exchange(STDERR_FILENO));
}

PrivateStreams::PrivateStreams()
    : in_(copy_of(STDIN_FILENO)), out_(copy_of(STDOUT_FILENO)), closed_(in_ < 0 || out_ < 0) {
  lead_nowhere(STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

bool PrivateStreams::read(std::string& bytes, std::chrono::milliseconds patience) {
  const int in = static_cast<int>(in_);
  if (!becomes_ready(in, POLLIN, static_cast<int>(patience.count()))) return false;
  std::array<char, kPipeBytes> piece;
  const ssize_t count = ::read(in, piece.data(), piece.size());
  if (count > 0) bytes.append(piece.data(), count);
  closed_ = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
  return true;
}

void PrivateStreams::write(std::string_view bytes) {
  const int out = static_cast<int>(out_);
  while (!bytes.empty() && !closed_) {
    const ssize_t count = ::write(out, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      becomes_ready(out, POLLOUT);
    } else {
      closed_ = errno != EINTR;
    }
  }
}

}  // namespace tare
