// Messages about mistakes, as data and as the text that a designer reads.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/diagnostics/hint.h"
#include "support/diagnostics/source.h"

namespace tare {

enum class Severity : uint8_t { Error, Warning };

struct Label {
  Span span;
  std::string text;
  std::shared_ptr<const Source> keep_alive;
};

// An edit that mends the mistake, where the help names exactly one.
struct Fix {
  Span span;
  std::string replacement;
};

// Wording: lower case, no final period, code in backticks, the problem before the hint.
struct Diagnostic {
  Severity severity = Severity::Error;
  std::string message;
  // A place in a data file ("units.csv:14", "units.xlsx, Units!C14"), shown before any label.
  std::string data_place;
  // The first is the main one. They may lie on different lines and in different files.
  std::vector<Label> labels;
  std::vector<std::string> notes;
  std::string help;
  std::optional<Fix> fix;
  // What `help` says, if it names a control. It is worded for the command until `worded_for`.
  std::optional<Hint> hint;

  // These return the diagnostic, to be chained. `at` ignores an empty span.
  Diagnostic& at(Span span, std::string text = {});
  Diagnostic& in_data(std::string place);
  Diagnostic& note(std::string text);
  Diagnostic& suggest(std::string text);
  Diagnostic& offer(Hint::Kind kind, std::string knob = {});
  Diagnostic& replace(Span span, std::string replacement);
};

using Diagnostics = std::vector<Diagnostic>;

Diagnostic error(std::string message);
Diagnostic warning(std::string message);
bool has_errors(const Diagnostics& diagnostics);
Diagnostics worded_for(Controls controls, Diagnostics diagnostics);

// Ends in a line end. Control characters in quoted text are made visible.
std::string render(const Diagnostic& diagnostic, bool color = false);
// With a blank line between each two.
std::string render(const Diagnostics& diagnostics, bool color = false);

// Thrown when work cannot go on. `what` is the rendered text.
class Error : public std::exception {
 public:
  explicit Error(Diagnostic diagnostic);
  explicit Error(Diagnostics diagnostics);

  const Diagnostics& diagnostics() const { return diagnostics_; }
  const char* what() const noexcept override { return text_.c_str(); }

 private:
  Diagnostics diagnostics_;
  std::string text_;
};

}  // namespace tare
