// Collects the syntax mistakes of one source.
#pragma once

#include <string>
#include <vector>

#include "grammar/parser/messages.h"
#include "support/diagnostics/diagnostic.h"

namespace tare::parser {

struct Mistake {
  const Message* message = nullptr;
  Span span;
  std::vector<std::string> details = {};
  // A second place that explains the first.
  Span related = {};
  std::string_view related_text = {};
};

// The text for quoting in a message: on one line, and cut short if it is long.
std::string brief(Span span);

class Mistakes {
 public:
  void add(Mistake mistake);
  void add(const Message& message, Span span, std::vector<std::string> details = {});
  size_t count() const { return count_; }
  // Takes back all but the first `count`.
  void keep_first(size_t count);
  // In the order of the source.
  void write_to(Diagnostics& diagnostics);

 private:
  std::vector<Mistake> shown_;
  size_t count_ = 0;
};

}  // namespace tare::parser
