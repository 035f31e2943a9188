// Proposes a formula for one column of a table, from its other columns.
#pragma once

#include <string>
#include <vector>

#include "support/values/value.h"

namespace tare {
class Evaluation;
}

namespace tare::suggest {

struct Question {
  std::string column;                // "units.cost"
  std::vector<std::string> sources;  // each may be several, joined by commas; none is all
  std::string output;                // the rule file to write, if any
};

// docs/commands.md lists the fields. Throws `Error`.
Record suggest(Evaluation& evaluation, const Question& question);

}  // namespace tare::suggest
