// Formulas that say how far a condition is from holding, to guide a search.
#pragma once

#include <limits>
#include <vector>

#include "runtime/session/inquiry/inquiry.h"

namespace tare::search {

// What came of one or more conditions at a trial value.
struct Reading {
  double failing = 0;  // how many do not hold
  double gap = 0;      // the sum of the squares of how far they are from holding
  // Differs between two values if a comparison has changed sides somewhere between them.
  double side = 0;

  void add(const Reading& other);
  // As after a division by 0.
  bool is_boundless() const;
};

inline constexpr Reading kUnreadable{std::numeric_limits<double>::infinity(),
                                     std::numeric_limits<double>::infinity(), 0.5};

// A list with a reading for each item of `clauses`, or with just one if there are none. `fails` is
// never missing, and a fault in it counts as failing.
ExprPtr penalties(const Model& model, std::vector<Clause> clauses, const ExprPtr& condition,
                  const ExprPtr& fails);

// A reading for each of its rows, whatever its `where` says.
ExprPtr penalties(const Model& model, const Check& check);
// Formulas for what the readings of such a list add up to. With `needs_rows`, an empty one fails.
struct PenaltyTotals {
  ExprPtr failing;
  ExprPtr gap;
};
PenaltyTotals totals_of(const ExprPtr& penalty, bool needs_rows);

// Throws `Error` if the list itself cannot be worked out.
std::vector<Reading> read_penalties(Inquiry& inquiry, const ExprPtr& penalty);

}  // namespace tare::search
