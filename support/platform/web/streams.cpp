// The standard streams, of which the host can mute errors and take over input.
#include "support/platform/streams.h"

#include <unistd.h>

#include <cerrno>

#include "support/platform/web/host.h"

namespace tare {

std::string read_standard_input(std::error_code& failure) {
  std::string bytes;
  std::string piece(size_t{1} << 16, '\0');
  ssize_t count = 0;
  while ((count = read(STDIN_FILENO, piece.data(), piece.size())) > 0)
    bytes.append(piece, 0, count);
  if (count < 0) failure.assign(errno, std::generic_category());
  return bytes;
}

void write_error_at_once(std::string_view text) noexcept {
  web::host().call<void>("mute", false);
  write(STDERR_FILENO, text.data(), text.size());
}

MutedErrors::MutedErrors() { web::host().call<void>("mute", true); }

MutedErrors::~MutedErrors() { web::host().call<void>("mute", false); }

PrivateStreams::PrivateStreams() : in_(STDIN_FILENO), out_(STDOUT_FILENO), closed_(false) {
  web::host().call<void>("takeInput", in_);
}

bool PrivateStreams::read(std::string& bytes, std::chrono::milliseconds patience) {
  const auto piece = web::host().call<web::Object>("next", static_cast<double>(patience.count()));
  if (piece.isUndefined()) return false;
  closed_ = piece.isNull();
  if (!closed_) bytes += piece.as<std::string>();
  return true;
}

void PrivateStreams::write(std::string_view bytes) {
  closed_ = closed_ || ::write(static_cast<int>(out_), bytes.data(), bytes.size()) < 0;
}

}  // namespace tare
