// Builds messages about mistakes.
#include "support/diagnostics/diagnostic.h"

#include <algorithm>
#include <utility>

namespace tare {

Diagnostic& Diagnostic::at(Span span, std::string text) {
  if (span) labels.push_back({span, std::move(text), span.source->shared_from_this()});
  return *this;
}

Diagnostic& Diagnostic::in_data(std::string place) {
  data_place = std::move(place);
  return *this;
}

Diagnostic& Diagnostic::note(std::string text) {
  notes.push_back(std::move(text));
  return *this;
}

Diagnostic& Diagnostic::suggest(std::string text) {
  help = std::move(text);
  hint.reset();
  return *this;
}

Diagnostic& Diagnostic::offer(Hint::Kind kind, std::string knob) {
  hint = Hint{kind, std::move(knob)};
  help = wording_of(*hint, Controls::Command);
  return *this;
}

Diagnostic& Diagnostic::replace(Span span, std::string replacement) {
  fix = Fix{span, std::move(replacement)};
  return *this;
}

Diagnostic error(std::string message) {
  return {.severity = Severity::Error, .message = std::move(message)};
}

Diagnostic warning(std::string message) {
  return {.severity = Severity::Warning, .message = std::move(message)};
}

bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::any_of(diagnostics, [](const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::Error;
  });
}

Diagnostics worded_for(Controls controls, Diagnostics diagnostics) {
  for (Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.hint) diagnostic.help = wording_of(*diagnostic.hint, controls);
  }
  return diagnostics;
}

Error::Error(Diagnostic diagnostic) : Error(Diagnostics{std::move(diagnostic)}) {}

Error::Error(Diagnostics diagnostics)
    : diagnostics_(std::move(diagnostics)), text_(render(diagnostics_)) {}

}  // namespace tare
