// Lowers what a sim's statements became: sequences, loops, and the fields of its groups.
#pragma once

#include <functional>

#include "compiler/lower/scalars.h"

namespace tare::plan {

struct Lowering;

Scalars lower_statement(Lowering& context, const Expr& expr);

// Lowers the value and binds it, so that no later change to a group can disturb it.
Scalars bind_in_order(Lowering& context, const Expr& variable, const Expr& value);

// Gives the terms a loop of one turn to themselves, so that what they allocate is shared with no
// equal term elsewhere. `make` gets a word to pass to such calls. Where the guards do not hold, the
// results are `otherwise`, or zeros if that is empty.
std::vector<Term> in_own_loop(Lowering& context,
                              const std::function<std::vector<Term>(Term inside)>& make,
                              std::span<const Term> otherwise = {});

// Item `index` of a `Members`.
Scalars member_at(Lowering& context, const Expr& members, Term index);

}  // namespace tare::plan
