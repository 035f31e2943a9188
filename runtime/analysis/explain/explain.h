// How a cell or a `let` comes to its value, and what each of its inputs is worth to it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/values/value.h"

namespace tare {

class Evaluation;

struct ExplainedPart {
  std::string formula;
  Value value;  // only the first items, if it is a list inside the formula
  Format format;
  std::string about;  // which cell or item it is, where the formula does not say
  std::string place;  // of an input: "units.csv:2"
  std::vector<ExplainedPart> parts;
  bool cut_short = false;  // it has more parts than these
};

struct Marginal {
  std::string knob;  // as `--set` takes it
  Value today;
  double step = 1;
  Format format;
  std::optional<double> change;  // none if the step leaves no number to compare with
  std::optional<double> error;   // the standard error that the fits leave in it
};

struct Explanation {
  ExplainedPart tree;
  // The row's own cells, then other inputs, then what was fitted; within each, the largest first.
  std::vector<Marginal> marginals;
  bool has_untried_inputs = false;
};

// The knob, today's value, the step and what that is worth, as a person reads them.
List marginal_texts(const Marginal& marginal, const Format& explained);

// "± 1.7": two significant digits, whatever `decimals:` the value has.
std::string standard_error_text(double error, const Format& format);

// `name` is `TABLE.KEY.COLUMN`, a `let` or a param. Fitted params are held still from here on.
Explanation explain(Evaluation& evaluation, std::string_view name);

}  // namespace tare
