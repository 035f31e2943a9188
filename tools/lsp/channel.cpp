// A message is headers, a blank line, and as many bytes as `Content-Length` says.
#include "tools/lsp/channel.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

namespace tare::lsp {
namespace {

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
  while (!is_closed()) {
    if (auto message = take_message()) return message;
    if (!streams_.read(unread_, patience)) break;
  }
  return std::nullopt;
}

void Channel::send(std::string_view body) {
  streams_.write(fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body));
}

}  // namespace tare::lsp
