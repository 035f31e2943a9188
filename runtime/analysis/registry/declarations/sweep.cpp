// Declares `sweep`: a row for every combination of some knobs' values.
#include "runtime/analysis/sweep/sweep.h"

#include <array>

#include "runtime/analysis/records/fields.h"
#include "runtime/analysis/registry/request.h"
#include "support/diagnostics/diagnostic.h"

namespace tare::registry {
namespace {

Record run_sweep(Evaluation& evaluation, const Request& request) {
  const std::vector<std::string> vary = request.texts("vary");
  if (vary.empty() && !request.has("all_scenarios")) {
    throw Error(error("`sweep` needs `vary`")
                    .suggest("give one or more pieces of text, as in `growth=1,2,4`"));
  }
  const std::vector<std::string> show = request.texts("show");
  ResultTable table =
      sweep(evaluation, {.vary = vary, .show = show, .all_scenarios = request.has("all_scenarios")})
          .table;
  const size_t listed = std::min(table.rows.size(), request.most_listed);
  List rows;
  for (ResultRow& row : std::span(table.rows).first(listed)) {
    Record fields;
    for (const ResultColumn& column : table.columns)
      fields.push_back({column.name, std::move(row[fields.size()]), column.format});
    rows.emplace_back(std::move(fields));
  }
  Record result{Field{"rows", std::move(rows)}};
  if (listed < table.rows.size())
    result.push_back({"not_listed", records::count(table.rows.size() - listed)});
  return result;
}

constexpr auto kSweepOptions = std::to_array<Option>({
    {.name = "vary",
     .kind = OptionKind::Texts,

     .value = "KNOB=VALUES",
     .help = "A param or cell, and `1,2,4`, `1..10` or `0.5..2:0.25`",
     .example = "growth=1,2,4"},
    {.name = "show",
     .kind = OptionKind::Texts,
     .value = "FORMULA",
     .help = "A formula to work out for each combination",
     .example = "mean(units.price)"},
    {.name = "all_scenarios",
     .kind = OptionKind::Flag,
     .help = "Sweep the stored data, and then each scenario"},
});

}  // namespace

extern constexpr Analysis kSweep = {
    .name = "sweep",
    .summary = "Try every combination of some knobs' values",
    .options = kSweepOptions,
    .turns_knobs = true,
    .run = run_sweep,
};

}  // namespace tare::registry
