// `argmin`, `pick` and their kin inside a sim, where a list in memory at every step would pile up.
#pragma once

#include <optional>

#include "compiler/lower/scalars.h"

namespace tare::plan {

struct Lowering;

// Both give nothing where the list is the same at every step, and is better made once.

// An `Item` that is the first of a comprehension, or the one that a `Pick` gave.
std::optional<Scalars> item_by_search(Lowering& context, const Expr& item);
// As the routine `PickPosition`.
std::optional<Scalars> pick_by_search(Lowering& context, const Expr& weights, Term share);

}  // namespace tare::plan
