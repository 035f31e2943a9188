// One knob of a sweep, and the values that it takes.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "runtime/session/evaluation.h"
#include "runtime/session/knobs.h"

namespace tare {

// Every row of a sweep is held in memory until the last is known.

struct Axis {
  Knob knob;
  ResultColumn column;        // named as the knob was typed
  Type type;                  // with rows as their keys
  std::vector<Value> values;  // in the knob's declared measure; never empty
};

// `text` is `KNOB=VALUES`, or `KNOB` alone for values around today's. Throws `Error`.
Axis read_axis(Evaluation& evaluation, std::string_view text);

}  // namespace tare
