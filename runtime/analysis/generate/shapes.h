// What a type comes to in generated code, where measures are gone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/model.h"

namespace tare::generate {

// "number", "row" and the like, as the descriptions of languages call them.
std::string_view kind_name(const Type& type);
// The same for two types exactly when one variable could hold both.
std::string shape_of(const Type& type);
// The type itself, or that of the items of its innermost list.
const Type& leaf_of(const Type& type);
// It is shown in a measure that is not a base one, such as `frame`. The game sees that measure.
bool is_scaled(const Type& type);
// Only a sim has such values.
bool belongs_to_sim(const Type& type);
// It runs a sim or finds an equilibrium, or reads what only they have.
bool needs_tare(const Expr& formula);

// Whether its rows are found by their position, for want of a key that can be written.
bool goes_by_position(const Table& table);
// What finds the row in its table's index, as the game's code holds it.
std::vector<ExprPtr> index_keys(const Model& model, const ExprPtr& row);

}  // namespace tare::generate
