// Sets only the dials that have moved since the last trial.
#include "runtime/analysis/search/panel.h"

#include <algorithm>
#include <limits>

#include "runtime/analysis/search/kept_rows.h"
#include "runtime/session/inquiry/inquiry.h"

namespace tare::search {
namespace {

// Losing a row is worse than any number of failing checks.
constexpr double kLostRowWeight = 1e9;

// The formula that a dial takes the place of, if it has one: a `unit`'s cell.
ExprPtr formula_behind(Inquiry& inquiry, const Knob& knob) {
  if (param_behind(inquiry.model(), knob) >= 0) return nullptr;
  const ColumnId column = knob.cell.column;
  const size_t row = inquiry.row_with_key(column.table, knob.cell.key);
  const size_t first_unit = inquiry.source_rows(column.table);
  return row < first_unit ? nullptr : inquiry.model()[column].unit_cells[row - first_unit];
}

}  // namespace

Panel::Panel(Inquiry& inquiry, std::span<const std::string> names) : inquiry_(inquiry) {
  std::set<std::string> seen;
  for (const std::string& name : names) {
    for (const Dial& dial : dials_named(inquiry, name)) {
      if (seen.insert(dial.name).second) settings.push_back({dial, dial.today});
    }
  }
}

void Panel::take_hold() {
  row_checks_ = checks_that_rows_stay(inquiry_.model(), settings);
  for (const Setting& setting : settings) {
    replaced_.insert(formula_behind(inquiry_, setting.dial.knob).get());
    unset_.push_back(without_knob(setting));
  }
  turned_.assign(settings.size(), std::numeric_limits<double>::quiet_NaN());
  apply();
}

void Panel::apply() {
  for (size_t at = 0; at < settings.size(); ++at) {
    const double value = settings[at].value;
    if (turned_[at] == value) continue;
    // Turning it may be cancelled half way.
    turned_[at] = std::numeric_limits<double>::quiet_NaN();
    turn(inquiry_, settings[at].dial, value);
    turned_[at] = value;
  }
}

std::vector<Setting> Panel::changes() {
  std::vector<Setting> changed;
  for (size_t at = 0; at < settings.size(); ++at) {
    const Setting& setting = settings[at];

    if (setting.value != setting.dial.today || without_knob(setting) != unset_[at] ||
        fit_of(inquiry_.model(), setting.dial.knob) >= 0)
      changed.push_back(setting);
  }
  return changed;
}

std::vector<WeighedCheck> Panel::checks() const {
  std::vector<WeighedCheck> all;
  for (const Check& check : inquiry_.model().checks) {
    if (!check.warn) all.push_back({&check});
  }
  for (const Check& check : row_checks_) all.push_back({&check, kLostRowWeight});
  return all;
}

Reads Panel::reads_of(const Check& check) const {
  return search::reads_of(inquiry_.model(), check, replaced_);
}

bool Panel::is_read_by(const Reads& reads) const {
  return std::ranges::any_of(settings,
                             [&](const Setting& one) { return reads.includes(one.dial.knob); });
}

std::vector<Word> Panel::without_knob(const Setting& setting) {
  const ExprPtr formula = formula_behind(inquiry_, setting.dial.knob);
  return formula ? inquiry_.ask(formula, setting.dial.name).words : std::vector<Word>{};
}

}  // namespace tare::search
