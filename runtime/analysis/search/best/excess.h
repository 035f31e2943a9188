// A check as a list of amounts that must each be 0 or less.
#pragma once

#include <vector>

#include "runtime/analysis/search/best/additive.h"
#include "runtime/session/inquiry/answer.h"

namespace tare::search {

// How far one side of one comparison, in one row, is over the other.
struct Excess {
  double amount = 0;  // NaN for a fault
  double size = 0;    // of the sides, for what rounding may have done to them
  bool is_strict = false;
};

struct ExcessList {
  ExprPtr formula;
  bool is_strict = false;
  // It has the same items wherever the dials stand, and each is additive.
  bool is_additive = false;

  // Adds the items of its formula's answer.
  void read(const Answer& answer, std::vector<Excess>& all) const;
};

// The check passes when all of their items are within bounds.
std::vector<ExcessList> excess_lists(const Model& model, const Check& check, Shapes& shapes);

}  // namespace tare::search
