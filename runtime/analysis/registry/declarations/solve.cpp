// Declares `solve`: the value of one knob that makes a condition hold.
#include "runtime/analysis/search/solve.h"

#include <array>

#include "runtime/analysis/apply/write_answer.h"
#include "runtime/analysis/records/reports.h"
#include "runtime/analysis/registry/request.h"
#include "runtime/session/evaluation.h"

namespace tare::registry {
namespace {

Record run_solve(Evaluation& evaluation, const Request& request) {
  const auto start = request.has("write") ? evaluation.copy() : nullptr;
  const search::Solution answer =
      search::solve(evaluation, request.text("equation"), request.text("vary"));
  Record verdict = records::solution_verdict(answer);
  if (start) verdict.push_back({"applied", apply::write_answer(*start, answer)});
  return verdict;
}

constexpr auto kSolveOptions = std::to_array<Option>({
    {.name = "equation",
     .required = true,
     .value = "EQUATION",
     .help = "What should hold",
     .example = R"(units["footman"].price == 150 gold)",
     .as_word = "an equation"},
    {.name = "vary",
     .required = true,
     .value = "KNOB",
     .help = "The param, or the cell TABLE.KEY.COLUMN, to move",
     .example = "units.footman.hp"},
    kWriteOption,
});

}  // namespace

extern constexpr Analysis kSolve = {
    .name = "solve",
    .summary = "Find the value of one knob that makes an equation hold",
    .options = kSolveOptions,
    .turns_knobs = true,
    .run = run_solve,
};

}  // namespace tare::registry
