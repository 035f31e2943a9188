// Finds which params and cells a check depends on, and whether only in the row that it is about.
#pragma once

#include <set>

#include "compiler/model/model.h"
#include "runtime/session/knobs.h"

namespace tare::search {

struct Reads {
  std::set<int> params;
  std::set<ColumnId> own_row;
  std::set<ColumnId> any_row;
  bool samples = false;  // it rests on `trials`
  bool plays = false;    // it rests on any run of a sim

  bool includes(const Knob& knob) const {
    return params.contains(knob.param) || own_row.contains(knob.cell.column) ||
           any_row.contains(knob.cell.column);
  }
};

// `replaced` are the formulas of `unit`s' cells that a knob stands in for.
Reads reads_of(const Model& model, const Check& check, const std::set<const Expr*>& replaced);

Reads reads_of(const Model& model, const ExprPtr& formula, const std::set<const Expr*>& replaced);

// `own` is the variable for the row that the formula is about, if there is one.
Reads reads_of(const Model& model, const ExprPtr& formula, const Expr* own = nullptr);
Reads reads_of_fits(const Model& model);
// What decides the ends of the ranges, such as `1..max_level`, in the model's formulas.
Reads reads_of_ranges(const Model& model);

}  // namespace tare::search
