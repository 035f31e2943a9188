// A knob that a search may turn: where it stands today, and the values that it may take.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/session/evaluation.h"
#include "runtime/session/knobs.h"

namespace tare::search {

// Its numbers are in the measure that the knob declares.
struct Dial {
  Knob knob;
  std::string name;
  Format format;
  double today = 0;
  Interval range;
  double step = 0;  // 0 if it is continuous

  // What a change is relative to.
  double scale() const;
  double relative_change(double value) const;
  // The nearest value that is within its range and on its step; today's if there is none.
  double allowed(double value) const;
};

struct Setting {
  Dial dial;
  double value = 0;
};

// To 15 digits, which drops the noise of arithmetic. A whole number keeps every digit.
double tidy(double value);

// Both throw `Error` for a knob that is not a number. The second takes `*` for every key, and
// passes over blank cells.
Dial dial_named(Inquiry& inquiry, std::string_view name);
std::vector<Dial> dials_named(Inquiry& inquiry, std::string_view name);

void turn(Inquiry& inquiry, const Dial& dial, double value);

}  // namespace tare::search
