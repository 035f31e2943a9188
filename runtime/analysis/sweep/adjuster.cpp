// Works out each knob's value from the axes that move it.
#include "runtime/analysis/sweep/adjuster.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runtime/session/inquiry/inquiry.h"

namespace tare {

namespace {

// The rows that `*` stands for are listed once.
void refuse_changing_rows(const Model& model, std::span<const Axis> axes) {
  for (const Axis& whole : axes) {
    if (whole.knob.param >= 0 || whole.knob.cell.key != kEveryKey) continue;
    const Table& table = model.tables[whole.knob.cell.column.table];
    for (const Axis& other : axes) {
      if (std::ranges::count(table.loading_params, other.knob.param) == 0) continue;
      throw Error(error(fmt::format("`{}` decides which rows `{}` has, so it cannot be swept "
                                    "together with all of those rows",
                                    model.params[other.knob.param].name, table.name))
                      .suggest("sweep the rows once for each of its values, with `--set`"));
    }
  }
}

}  // namespace

Adjuster::Adjuster(Evaluation& evaluation, std::span<const Axis> axes) {
  refuse_changing_rows(evaluation.model(), axes);
  std::map<std::string, size_t> places;
  inquire(evaluation, [&](Inquiry& inquiry) {
    for (size_t axis = 0; axis < axes.size(); ++axis) {
      for (const Knob& knob : axes[axis].knobs) {
        const auto [place, fresh] = places.emplace(name_of(inquiry.model(), knob), moved_.size());
        if (fresh)
          moved_.push_back({knob, axes[axis].adjustment == Adjustment::Set
                                      ? Value()
                                      : inquiry.knob_value(knob)});
        moved_[place->second].axes.push_back(axis);
      }
    }
  });
  std::ranges::stable_partition(moved_, [](const Moved& one) { return one.knob.param >= 0; });
}

void Adjuster::move(Evaluation& evaluation, std::span<const Axis> axes,
                    std::span<const size_t> positions) const {
  const Model& model = evaluation.model();
  for (const Moved& one : moved_) {
    Value value = one.before;
    KnobEdit edit{.knob = one.knob};
    for (const size_t index : one.axes) {
      const Axis& axis = axes[index];
      edit.adjustment = axis.adjustment;
      edit.amount = axis.values[positions[index]];
      edit.place = vary_argument(evaluation.options().controls, axis.column.name);
      edit.skips_missing = axis.knob.cell.key == kEveryKey;
      value = adjusted_value(model, edit, value);
    }
    value = accepted_value(model, edit, value);
    inquire(evaluation, [&](Inquiry& inquiry) { inquiry.set(one.knob, value, edit.place); });
  }
}

}  // namespace tare
