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
  double step = 0;         // 0 if it is continuous
  bool is_capped = false;  // its range only keeps a list from growing vast
  bool is_flag = false;    // 0 is false and 1 is true

  // What a change is relative to.
  double scale() const;
  double relative_change(double value) const;
  // The nearest value that is within its range and on its step; today's if there is none.
  double allowed(double value) const;
  // Whether a `range:` ends it on both sides.
  bool is_bounded() const;
  Value as_value(double value) const { return is_flag ? Value(value != 0) : Value(value); }
};

struct Setting {
  Dial dial;
  double value = 0;
};

// To 15 digits, which drops the noise of arithmetic. A whole number keeps every digit.
double tidy(double value);

// Both throw `Error` for a knob that is not a number. The second also takes one that is true or
// false, and `*` for every key, and passes over blank cells.
Dial dial_named(Inquiry& inquiry, std::string_view name);
std::vector<Dial> dials_named(Inquiry& inquiry, std::string_view name);

void turn(Inquiry& inquiry, const Dial& dial, double value);

}  // namespace tare::search
