// The evaluator's own fits see cells as they are stored, so these are run beside them.
#include "runtime/analysis/search/saved_fits.h"

#include <algorithm>
#include <set>

#include "support/values/tolerance.h"

namespace tare::search {

SavedFits::SavedFits(Evaluator& evaluator)
    : evaluator_(evaluator), fits_(evaluator.model()), reads_(reads_of_fits(evaluator.model())) {
  for (const FitResult& fit : evaluator.run_fits()) {
    rows_ += fit.rows;
    for (const FittedParam& param : fit.params) {
      if (param.pinned) {
        pin({evaluator.model().param_named(param.name)});
      } else {
        at_start_.push_back({dial_named(evaluator, param.name), param.value});
      }
    }
  }
  evaluator.hold_fits();
}

void SavedFits::pin(const Knob& knob) {
  if (knob.param < 0) return;
  fits_.note_set(knob.param, true);
  std::erase_if(at_start_, [&](const Setting& one) { return one.dial.knob.param == knob.param; });
}

bool SavedFits::feed(const Reads& reader) const {
  return std::ranges::any_of(at_start_,
                             [&](const Setting& one) { return reader.includes(one.dial.knob); });
}

void SavedFits::refit() {
  if (at_start_.empty()) return;
  fits_.forget_all();
  for (int fit = 0; fit < std::ssize(evaluator_.model().fits); ++fit) fits_.result(evaluator_, fit);
  evaluator_.refresh();
}

void SavedFits::restore() {
  for (const Setting& param : at_start_) turn(evaluator_, param.dial, param.value);
}

std::vector<Setting> SavedFits::moved() {
  const auto fit_of = [&](const Setting& param) {
    return evaluator_.model().params[param.dial.knob.param].fit;
  };
  std::vector<Setting> now = at_start_;
  std::set<int> fits;
  for (Setting& param : now) {
    param.value = evaluator_.knob_value(param.dial.knob).as<double>();
    if (!nearly_equal(param.value, param.dial.today)) fits.insert(fit_of(param));
  }
  std::erase_if(now, [&](const Setting& param) { return !fits.contains(fit_of(param)); });
  return now;
}

}  // namespace tare::search
