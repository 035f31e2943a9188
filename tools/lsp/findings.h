// What an editor underlines: mistakes and failing checks, in one form.
#pragma once

#include <string>
#include <vector>

#include "runtime/analysis/check/check_result.h"
#include "support/diagnostics/diagnostic.h"

namespace tare::lsp {

struct DataLink {
  std::string place;  // "units.csv:14"
  std::string text;
};

struct Finding {
  Diagnostic diagnostic;
  std::vector<DataLink> links;
};

using Findings = std::vector<Finding>;

Findings findings_of(const Diagnostics& diagnostics);
Findings findings_of(const std::vector<CheckResult>& checks);

// The problem, then on lines of their own what the main label says, the notes and the help.
std::string full_message(const Diagnostic& diagnostic);

}  // namespace tare::lsp
