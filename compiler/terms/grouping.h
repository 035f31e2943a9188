// The terms that sort a loop's items into groups. What is said of an item reads only the loop's
// variable.
#pragma once

#include <array>

#include "compiler/terms/nest.h"

namespace tare::plan {

// The address of `value` for each item.
Term array_of(Graph& graph, const Step& loop, Term value);

// A call of `MakeDictionary`.
Term dictionary_of(Graph& graph, const Step& loop, Term has_key, const std::vector<Term>& key);

// -1 if no item has that key.
Term group_in(Graph& graph, Term dictionary, const std::vector<Term>& key);

// The address and length of the groups that a list of keys names, in order and once each.
std::array<Term, 2> groups_listed(Graph& graph, Term dictionary, Term keys, Term length);

// The addresses of where each group starts, and of the members.
std::array<Term, 2> members_of(Graph& graph, const Index& index, Term count);

// The address of each group's fold, in the order that the loop would take.
Term group_folds(Graph& graph, const Step& loop, const Index& index, kernel::Fold fold, Term item);

}  // namespace tare::plan
