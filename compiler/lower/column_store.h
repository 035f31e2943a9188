// Stores columns as arrays.
#pragma once

#include <map>

#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

struct Translation;

// Decides which computed columns are stored, and holds the arrays of all that are.
class ColumnStore {
 public:
  explicit ColumnStore(Translation& translation) : translation_(translation) {}

  // As `cycle_kinds` lays them out; a constant stands for itself. Every reader shares them, so they
  // are made under nobody's guards.
  const std::vector<Term>& arrays(ColumnId id);
  // Null unless the column is stored and comes from sampling.
  const Margin* margins(ColumnId id) const;
  // Whether to inline it is better than to store it.
  bool is_cheap(ColumnId id);
  // Its formula for the row at variable 0, if that is known and the same under any guard.
  const Scalars* inlined(ColumnId id) const;

 private:
  std::vector<Term> with_units(ColumnId id);
  void store_cycle(int cycle);
  Scalars every_row(ColumnId id, int cycle = -1);

  Translation& translation_;
  std::map<ColumnId, std::vector<Term>> arrays_;
  std::map<ColumnId, Margin> margins_;
  std::map<ColumnId, bool> is_cheap_;
  std::map<ColumnId, Scalars> inlined_;
};

// Whether the terms come to so few operations that to repeat them is better than to store them.
bool are_few_operations(const std::vector<Term>& terms);

Scalars load_cells(Lowering& context, const Type& type, const std::vector<Term>& arrays,
                   Term position);
std::vector<Term> source_arrays(Lowering& context, ColumnId id);
// Arrays of `value` for each variable 0 below `count`, as `load_cells` takes them.
std::vector<Term> tabulated(Lowering& context, const Scalars& value, const Type& type, Term count);

}  // namespace tare::plan
