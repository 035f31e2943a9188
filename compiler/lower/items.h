// Lowers a list that is only gone through, as loops and filters.
#pragma once

#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"
#include "compiler/terms/nest.h"

namespace tare::plan {

struct Lowering;

// How a list is gone through.
struct Pass {
  bool possible;  // also through the items that another sample would let pass
  Term deep;      // if set, `outcomes` searches deeply where this holds, and elsewhere not at all
};

// A comprehension's loops, and the item that they arrive at.
struct Items {
  Nest nest;
  Scalars item;
  Term missing = nullptr;       // the list as a whole is
  Term weight = nullptr;        // the item's probability, among `outcomes`
  Term early_weight = nullptr;  // see `routines::outcomes`
  Term tail = nullptr;          // the `OutcomesTail`, as a float
  Pass pass{};
  // If set, whether another sample could turn a filter of this item, or change the list in other
  // ways.
  Term doubted = nullptr;
  Term unsure = nullptr;

  bool may_differ() const { return doubted != nullptr || unsure != nullptr; }
};

Items present_items(Lowering& context, const Expr& list, bool in_blocks, Pass pass = {});
Term count_of(Lowering& context, const Items& items);
Scalars shared_by_group(Lowering& context, Scalars value, const Type& type, const Nest& nest);
Items items_of(Lowering& context, const Expr& list, bool in_blocks, Pass pass = {});
// Leaves the new loops open, for what comes after them.
void add_items(Lowering& context, Items& items, const Expr& list_or_name);
void add_loop(Lowering& context, Items& items, const Scalars& length, Step loop);
void add_filter(Lowering& context, Items& items, const Expr& condition);
void add_filter(Lowering& context, Items& items, Step filter);

// Whether it is written item by item, and short enough to unroll a loop over.
bool is_short_list(const Expr& list);

}  // namespace tare::plan
