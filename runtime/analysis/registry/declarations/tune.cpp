// Declares `tune`: the smallest change that passes every check.
#include "runtime/analysis/search/tune.h"

#include <array>

#include "runtime/analysis/records/reports.h"
#include "runtime/analysis/registry/request.h"

namespace tare::registry {
namespace {

Record run_tune(Evaluation& evaluation, const Request& request) {
  return records::tuning_verdict(search::tune(evaluation, request.texts("vary")));
}

constexpr auto kTuneOptions = std::to_array<Option>({
    {.name = "vary",
     .kind = OptionKind::Texts,
     .required = true,
     .value = "KNOB",
     .help = "A param or a cell TABLE.KEY.COLUMN that may move; `*` is every key",
     .example = "units.*.cost"},
});

}  // namespace

extern constexpr Analysis kTune = {
    .name = "tune",
    .summary = "Find the smallest change to some knobs that passes every check",
    .options = kTuneOptions,
    .turns_knobs = true,
    .run = run_tune,
};

}  // namespace tare::registry
