// One knob of a sweep, and the values that it takes.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "runtime/session/adjustments.h"
#include "runtime/session/evaluation.h"
#include "runtime/session/knobs.h"

namespace tare {

// Every row of a sweep is held in memory until the last is known.

struct Axis {
  Knob knob;
  ResultColumn column;        // named as the knob was typed
  Type type;                  // with rows as their keys
  std::vector<Value> values;  // in the knob's declared measure; never empty
  Adjustment adjustment = Adjustment::Set;
  // Those that it moves: `knob`, or for the key `*` one for each row.
  std::vector<Knob> knobs;

  bool is_plain() const { return adjustment == Adjustment::Set && knob.cell.key != kEveryKey; }
};

// `text` is `KNOB=VALUES`, or `KNOB` alone for values around today's. Throws `Error`.
Axis read_axis(Evaluation& evaluation, std::string_view text);

}  // namespace tare
