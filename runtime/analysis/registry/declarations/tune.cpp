// Declares `tune`: the smallest change that passes every check.
#include "runtime/analysis/search/tune.h"

#include <array>

#include "runtime/analysis/apply/write_answer.h"
#include "runtime/analysis/records/reports.h"
#include "runtime/analysis/registry/request.h"
#include "runtime/session/evaluation.h"

namespace tare::registry {
namespace {

Record run_tune(Evaluation& evaluation, const Request& request) {
  const auto start = request.has("write") ? evaluation.copy() : nullptr;
  const search::Tuning answer = search::tune(evaluation, request.texts("vary"));
  Record verdict = records::tuning_verdict(answer);
  if (start) verdict.push_back({"applied", apply::write_answer(*start, answer)});
  return verdict;
}

constexpr auto kTuneOptions = std::to_array<Option>({
    {.name = "vary",
     .kind = OptionKind::Texts,
     .required = true,
     .value = "KNOB",
     .help = "A param or a cell TABLE.KEY.COLUMN that may move; `*` is every key",
     .example = "units.*.cost"},
    kWriteOption,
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
