// Declares `tune`: the smallest change, or the best, that passes every check.
#include "runtime/analysis/search/tune.h"

#include <fmt/format.h>

#include <array>
#include <limits>

#include "runtime/analysis/apply/write_answer.h"
#include "runtime/analysis/records/reports.h"
#include "runtime/analysis/registry/tune_request.h"
#include "runtime/session/evaluation.h"

namespace tare::registry {
namespace {

Record run_tune(Evaluation& evaluation, const Request& request) {
  const auto start = request.has("write") ? evaluation.copy() : nullptr;
  const search::Tuning answer = search::tune(evaluation, tune_request(request));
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
    {.name = "maximize",
     .value = "FORMULA",
     .help = "Make this as great as the checks allow",
     .example = "sum(units.hp)"},
    {.name = "minimize",
     .value = "FORMULA",
     .help = "Make this as small as the checks allow",
     .example = "sum(abs(u.cost - u.price) for u in units)"},
    {.name = "max_changes",
     .kind = OptionKind::Count,
     .value = "N",
     .help = "Move no more than this many knobs",
     .example = "3",
     .usual = std::numeric_limits<double>::infinity()},
    {.name = "time_limit",
     .kind = OptionKind::Seconds,
     .value = "SECONDS",
     .help = "Stop after this long, and give the best so far",
     .example = "30",
     .usual = std::numeric_limits<double>::infinity()},
    kWriteOption,
});

}  // namespace

search::TuneRequest tune_request(const Request& request) {
  if (request.has("maximize") && request.has("minimize")) {
    throw Error(error(fmt::format("`{}` cannot go with `{}`", request.spelled("maximize"),
                                  request.spelled("minimize")))
                    .suggest("weigh the two in one formula, as in `power - 2 * cost`, or limit one "
                             "with a `check`"));
  }
  search::TuneRequest asked{.knobs = request.texts("vary"),
                            .maximizes = request.has("maximize"),
                            .most_changes = request.number("max_changes"),
                            .seconds = request.number("time_limit")};
  if (asked.maximizes || request.has("minimize"))
    asked.objective = request.text(asked.maximizes ? "maximize" : "minimize");
  return asked;
}

extern constexpr Analysis kTune = {
    .name = "tune",
    .summary = "Find the smallest change, or the best, that passes every check",
    .options = kTuneOptions,
    .turns_knobs = true,
    .run = run_tune,
};

}  // namespace tare::registry
