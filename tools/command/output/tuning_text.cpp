// Says no more of an answer than the search has shown.
#include "tools/command/output/tuning_text.h"

#include <fmt/format.h>

#include <cmath>

#include "support/text/wording.h"
#include "support/values/value_text.h"
#include "tools/command/output/check_report.h"

namespace tare::cli {
namespace {

std::string stop_reason(search::Stop stop) {
  return stop == search::Stop::TimeLimit ? "stopped at the time limit" : "stopped by Ctrl-C";
}

std::string certainty_of(const search::Tuning& tuning) {
  if (tuning.is_proved) return "proved best: every other combination was ruled out\n";
  if (tuning.stop != search::Stop::None)
    return stop_reason(tuning.stop) + ", so this is the best so far\n";
  const bool needs_step = !tuning.without_step.empty();
  const std::vector<std::string>& knobs = needs_step ? tuning.without_step : tuning.without_range;
  if (knobs.empty())
    return "the best that was found; there are too many combinations to rule them all out\n";
  return fmt::format(
      "the best that was found; the rest cannot be ruled out, since {} {} no `{}:`\n",
      printable(list_names(knobs, "and", 3)), knobs.size() == 1 ? "has" : "have",
      needs_step ? "step" : "range");
}

}  // namespace

std::string tuning_note(const search::TuneRequest& request, const search::Tuning& tuning) {
  const bool changes = !tuning.changes.empty() || !tuning.pinned.empty();
  if (!tuning.objective) {
    if (!changes) return "every check passes already, so nothing needs to change\n";
    return std::isinf(request.most_changes) && tuning.stop == search::Stop::None
               ? ""
               : certainty_of(tuning);
  }
  const auto& [name, value, format] = *tuning.objective;
  const std::string now = show_value(value, format);
  if (!changes)
    return fmt::format("`{}` is {} already, so nothing needs to change\n{}", printable(name), now,
                       certainty_of(tuning));
  const std::string before = tuning.objective_before.is<Missing>()
                                 ? ""
                                 : ", from " + show_value(tuning.objective_before, format);
  return fmt::format("`{}` comes to {}{}\n{}", printable(name), now, before, certainty_of(tuning));
}

std::string failed_tuning_note(const search::TuneRequest& request, const search::Tuning& tuning) {
  const std::string knobs =
      std::isinf(request.most_changes)
          ? "these knobs"
          : fmt::format("at most {} of these knobs",
                        with_commas(static_cast<int64_t>(request.most_changes)));
  return fmt::format(
      "{}found no change to {} that passes every check{}; still failing:\n{}",
      tuning.stop == search::Stop::None ? "" : stop_reason(tuning.stop) + ", having ", knobs,
      tuning.is_proved ? ", and proved that there is none" : "",
      checks_text(tuning.unsatisfied, Style{}));
}

}  // namespace tare::cli
