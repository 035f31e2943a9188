// A message is headers, a blank line, and as many bytes as `Content-Length` says.
#include "tools/lsp/channel.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>

namespace tare::lsp {
namespace {

constexpr int kFirstFreeDescriptor = 3;

// It is looked for anywhere, which skips what is left of a message whose length was wrong.
std::optional<size_t> content_length(std::string headers) {
  constexpr std::string_view kName = "content-length:";
  for (char& c : headers) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const size_t name = headers.rfind(kName);
  if (name == std::string::npos) return std::nullopt;
  const size_t digits =
      std::min(headers.find_first_not_of(" \t", name + kName.size()), headers.size());
  uint32_t length = 0;
  const auto read =
      std::from_chars(headers.data() + digits, headers.data() + headers.size(), length);
  return read.ec == std::errc() ? std::optional<size_t>(length) : std::nullopt;
}

}  // namespace

Channel::Channel()
    : in_(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, kFirstFreeDescriptor)),
      out_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, kFirstFreeDescriptor)),
      closed_(in_ < 0 || out_ < 0) {
  const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
  dup2(nothing, STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  close(nothing);
}

std::optional<std::string> Channel::take_message() {
  constexpr std::string_view kBlankLine = "\r\n\r\n";
  const size_t blank = unread_.find(kBlankLine);
  if (blank == std::string::npos) return std::nullopt;
  const size_t begin = blank + kBlankLine.size();
  const size_t length = content_length(unread_.substr(0, blank)).value_or(0);
  if (unread_.size() - begin < length) return std::nullopt;
  std::string body = unread_.substr(begin, length);
  unread_.erase(0, begin + length);
  return body;
}

std::optional<std::string> Channel::receive(std::chrono::milliseconds patience) {
  std::array<char, 1 << 16> bytes;
  while (!closed_) {
    if (auto message = take_message()) return message;
    pollfd input{.fd = in_, .events = POLLIN};
    if (poll(&input, 1, static_cast<int>(patience.count())) <= 0) break;
    const ssize_t count = read(in_, bytes.data(), bytes.size());
    if (count > 0) unread_.append(bytes.data(), count);
    closed_ = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
  }
  return std::nullopt;
}

void Channel::send(std::string_view body) {
  const std::string message = fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
  for (std::string_view rest = message; !rest.empty() && !closed_;) {
    const ssize_t count = write(out_, rest.data(), rest.size());
    if (count >= 0) {
      rest.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd output{.fd = out_, .events = POLLOUT};
      poll(&output, 1, -1);
    } else {
      closed_ = errno != EINTR;
    }
  }
}

}  // namespace tare::lsp
