// The evaluation's own fits see cells as they are stored, so these are run beside them.
#include "runtime/analysis/search/saved_fits.h"

#include <algorithm>
#include <set>

#include "runtime/session/inquiry/inquiry.h"
#include "support/values/tolerance.h"

namespace tare::search {

SavedFits::SavedFits(Inquiry& inquiry)
    : inquiry_(inquiry), fits_(inquiry), reads_(reads_of_fits(inquiry.model())) {
  for (const FitResult& fit : inquiry.run_fits()) {
    rows_ += fit.rows;
    for (const FittedParam& param : fit.params) {
      if (param.pinned) {
        pin(parse_knob(inquiry.model(), param.name));
      } else {
        at_start_.push_back({dial_named(inquiry, param.name), param.value});
      }
    }
  }
  inquiry.hold_fits();
}

void SavedFits::pin(const Knob& knob) {
  fits_.pin(knob);
  std::erase_if(at_start_, [&](const Setting& one) {
    const Knob& other = one.dial.knob;
    return other.param == knob.param && other.cell.column == knob.cell.column &&
           other.cell.key == knob.cell.key;
  });
}

bool SavedFits::feed(const Reads& reader) const {
  return std::ranges::any_of(at_start_,
                             [&](const Setting& one) { return reader.includes(one.dial.knob); });
}

void SavedFits::refit() {
  if (!at_start_.empty()) fits_.refit();
}

void SavedFits::restore() {
  for (const Setting& param : at_start_) turn(inquiry_, param.dial, param.value);
}

std::vector<Setting> SavedFits::moved() {
  const auto fit_behind = [&](const Setting& param) {
    return fit_of(inquiry_.model(), param.dial.knob);
  };
  std::vector<Setting> now = at_start_;
  std::set<int> fits;
  for (Setting& param : now) {
    param.value = inquiry_.knob_value(param.dial.knob).as<double>();
    if (!nearly_equal(param.value, param.dial.today)) fits.insert(fit_behind(param));
  }
  std::erase_if(now, [&](const Setting& param) { return !fits.contains(fit_behind(param)); });
  return now;
}

}  // namespace tare::search
