// Parses text for a test, and gives the tree and the mistakes as text.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "grammar/parse.h"

namespace tare::testing {

struct Parsed {
  std::string tree;
  std::string mistakes;  // a line of "LINE:COLUMN message" each
  Diagnostics diagnostics;
};

inline Parsed summarize(std::string tree, Diagnostics diagnostics) {
  std::string mistakes;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!mistakes.empty()) mistakes += '\n';
    if (!diagnostic.labels.empty()) {
      const Span span = diagnostic.labels[0].span;
      const LineColumn place = span.source->locate(span.begin);
      mistakes += fmt::format("{}:{} ", place.line, place.column);
    }
    mistakes += diagnostic.message;
  }
  return {std::move(tree), std::move(mistakes), std::move(diagnostics)};
}

inline Parsed file(std::string_view text) {
  Diagnostics diagnostics;
  std::string tree = to_text(parse_file(Source::make("a.tare", text), diagnostics));
  if (!tree.empty()) tree.pop_back();
  return summarize(std::move(tree), std::move(diagnostics));
}

inline Parsed formula(std::string_view text) {
  Diagnostics diagnostics;
  const auto source = Source::make("a.tare", text);
  std::string tree = to_text(parse_expression(*source, diagnostics));
  return summarize(std::move(tree), std::move(diagnostics));
}

inline std::string repeated(std::string_view text, size_t count) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += text;
  return all;
}

}  // namespace tare::testing
