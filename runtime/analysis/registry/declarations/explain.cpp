// Declares `explain`: how one value is worked out.
#include "runtime/analysis/explain/explain.h"

#include <array>

#include "runtime/analysis/records/reports.h"
#include "runtime/analysis/registry/request.h"

namespace tare::registry {
namespace {

Record run_explain(Evaluation& evaluation, const Request& request) {
  return records::explanation_record(explain(evaluation, request.text("cell")));
}

constexpr auto kExplainOptions = std::to_array<Option>({
    {.name = "cell",
     .required = true,
     .value = "CELL",
     .help = "The cell TABLE.KEY.COLUMN, or the name of a `let`",
     .example = "units.footman.price",
     .as_word = "a cell"},
});

}  // namespace

extern constexpr Analysis kExplain = {
    .name = "explain",
    .summary = "Show how a value is worked out, and what each input is worth",
    .options = kExplainOptions,
    .turns_knobs = true,
    .run = run_explain,
};

}  // namespace tare::registry
