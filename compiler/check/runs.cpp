// Says which functions take a list of runs, and words the message for every other use.
#include "compiler/check/runs.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/agreement.h"

namespace tare::check {
namespace {

constexpr auto kForAnyRuns = std::to_array<std::string_view>(
    {"share", "mean", "median", "percentile", "variance", "stddev", "margin"});
// These could not weigh an outcome by its probability.
constexpr auto kForSampledRuns =
    std::to_array<std::string_view>({"sum", "count", "min", "max", "any", "all"});

bool is_among(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

bool takes_runs(const Call& call, Runs runs) {
  if (is_among(kForAnyRuns, call.name)) return true;
  return runs == Runs::Sampled && call.inputs.size() == 1 && is_among(kForSampledRuns, call.name);
}

}  // namespace

Diagnostic misplaced_runs(const Operand& runs) {
  const bool sampled = runs.type().runs == Runs::Sampled;
  std::vector<std::string_view> takers(kForAnyRuns.begin(), kForAnyRuns.end());
  if (sampled) takers.insert(takers.end(), kForSampledRuns.begin(), kForSampledRuns.end());
  const std::string_view last = takers.back();
  takers.pop_back();
  return error(fmt::format("the runs of `{}` cannot be used here", sampled ? "trials" : "outcomes"))
      .at(runs.span, sampled ? "one item for each run" : "one item for each way a run can end")
      .suggest(fmt::format("they can go into `{}` or `{}`, as in `mean(runs.steps)` or "
                           "`share(r.steps > 3 for r in runs)`",
                           fmt::join(takers, "`, `"), last));
}

Diagnostic runs_inside_sim(Span span) {
  return error("a `sim` cannot run another `sim`")
      .at(span)
      .suggest("work out the number that it needs in a `let` or a column, and use that");
}

Operand without_runs(Context& context, const Operand& operand) {
  if (operand.type().runs == Runs::None) return operand;
  return {context.fail(misplaced_runs(operand)), operand.span};
}

bool accepts_any_runs(const Call& call) {
  return std::ranges::all_of(call.inputs, [&](const Operand& input) {
    const Type& type = input.type();
    if (type.runs == Runs::None || (call.name == "after" && &input == &call.inputs.front()))
      return true;
    if (&input != &call.inputs.front() || !takes_runs(call, type.runs)) {
      call.context.fail(misplaced_runs(input));
      return false;
    }
    const Type& item = type.item();
    if (item.is(TypeKind::Record) && call.name != "count") {
      call.context.fail(
          error(fmt::format("{} needs one value from each run, not the whole run", call.user()))
              .at(input.span)
              .suggest(fmt::format("pick one of `{}`, as in `{}.{}`",
                                   fmt::join(*item.names, "`, `"), input.quoted(),
                                   item.names->back())));
      return false;
    }
    if (item.is(TypeKind::None))
      wrong_type(call.context, input, call.user(), "a value from each run");
    return !item.is(TypeKind::None);
  });
}

}  // namespace tare::check
