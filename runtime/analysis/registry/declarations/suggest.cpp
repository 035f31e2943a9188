// Declares `suggest`: a formula for a column, found from the table's others.
#include "runtime/analysis/suggest/suggest.h"

#include <array>

#include "runtime/analysis/registry/request.h"

namespace tare::registry {
namespace {

Record run_suggest(Evaluation& evaluation, const Request& request) {
  return suggest::suggest(evaluation,
                          {request.text("column"), request.texts("using"), request.text("output")});
}

constexpr auto kSuggestOptions = std::to_array<Option>({
    {.name = "column",
     .required = true,
     .value = "TABLE.COLUMN",
     .help = "The column to find a formula for, as TABLE.COLUMN",
     .example = "units.cost",
     .as_word = "a column"},
    {.name = "using",
     .kind = OptionKind::Texts,
     .value = "A,B",
     .help = "Use only these columns",
     .example = "hp,damage"},
    {.name = "output",
     .value = "PATH",
     .help = "Write the formula and its fit as a new rule file",
     .example = "found.tare",
     .writes_files = true},
});

}  // namespace

extern constexpr Analysis kSuggest = {
    .name = "suggest",
    .summary = "Propose a formula for a column, such as a cost, from the table's other columns",
    .options = kSuggestOptions,
    .run = run_suggest,
};

}  // namespace tare::registry
