// Carries whole messages to and from an editor, over standard input and output.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "support/platform/streams.h"

namespace tare::lsp {

// Takes both streams for itself, so that a table read from "-" cannot eat a message, and nothing
// that a library prints can spoil one.
class Channel {
 public:
  // The body of the next message, if all of it comes without a pause longer than `patience`. It is
  // empty where the headers give no length.
  std::optional<std::string> receive(std::chrono::milliseconds patience);
  void send(std::string_view body);
  bool is_closed() const { return streams_.is_closed(); }

 private:
  std::optional<std::string> take_message();

  PrivateStreams streams_;
  std::string unread_;
};

}  // namespace tare::lsp
