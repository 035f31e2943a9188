// Sets the answer's knobs, but not the fitted params, which follow by themselves.
#include "runtime/analysis/apply/write_answer.h"

#include "runtime/analysis/apply/apply.h"

namespace tare::apply {

Value write_answer(Evaluation& start, const search::Solution& solution) {
  if (!solution.found) return {};
  if (solution.needs_fits_held) {
    throw Error(
        error("nothing was written, since a fit would then move and undo the answer")
            .suggest("ask without writing, to see which fitted params must be kept as they are"));
  }
  const search::Setting& setting = solution.setting;
  if (setting.value != setting.dial.today) start.set(setting.dial.name, setting.value);
  return apply_settings(start);
}

Value write_answer(Evaluation& start, const search::Tuning& tuning) {
  if (!tuning.unsatisfied.empty() || tuning.stop == search::Stop::Interrupted) return {};
  start.batch([&] {
    for (const search::Setting& setting : tuning.changes) {
      if (setting.dial.is_flag) {
        start.set(setting.dial.name, setting.value != 0 ? "true" : "false");
      } else {
        start.set(setting.dial.name, setting.value);
      }
    }
  });
  return apply_settings(start);
}

}  // namespace tare::apply
