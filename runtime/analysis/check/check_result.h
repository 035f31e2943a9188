// What came of running one `check` or `warn`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/diagnostics/diagnostic.h"

namespace tare {

struct Operand {
  std::string formula;  // "u.cost"
  std::string value;    // "135 gold"
};

// The nearest value of the left side of a `within` or `between` that would pass.
struct Nearest {
  Operand shown;
  double value = 0;  // in the measure that is shown
};

struct CheckFailure {
  std::string key;        // empty for a check without `for`
  std::string row_name;   // the row's `name` column, if it has one that is not its key
  std::string place;      // "units.csv:2"; empty for a generated row
  std::string else_text;  // empty without `else`
  std::vector<Operand> operands;
  std::optional<Nearest> nearest;
  // What `key` joins with commas, which a part may hold too.
  std::vector<std::string> key_parts;

  // The `else` text, or without one the operands: "u.cost = 100 gold, u.price = 135 gold".
  std::string message() const;
};

enum class CheckStatus : uint8_t { Passed, Failed, Empty };

struct CheckResult {
  std::string name;
  bool warn = false;
  Span span;              // of its name
  Span condition;         // of what must hold
  bool has_rows = false;  // it has a `for`
  CheckStatus status = CheckStatus::Passed;
  // `rows` is passed + failed + waived + skipped.
  int64_t rows = 0;
  int64_t failed = 0;
  int64_t waived = 0;
  int64_t skipped = 0;
  // With a baseline, how many of the waived rows it excuses.
  std::optional<int64_t> known;
  std::vector<CheckFailure> failures;  // the first ones, in table order
  // That it saw no row, or that an `except` excuses nothing.
  Diagnostics warnings;

  std::string scenario;  // where all of them are checked; empty for the stored data
};

inline bool fails_the_run(const CheckResult& check) {
  return check.status == CheckStatus::Failed && !check.warn;
}

}  // namespace tare
