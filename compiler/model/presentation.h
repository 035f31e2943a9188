// Formulas that turn a value into what a person or a file is given: rows as keys, anything as text.
#pragma once

#include <span>
#include <vector>

#include "compiler/model/model.h"

namespace tare::build {

// The plain values that make up a row's key, with rows inside it taken apart too. Anything else
// is its own key.
std::vector<ExprPtr> key_parts(const Model& model, const ExprPtr& value);

// "footman,grunt", with numbers in their declared measure.
ExprPtr key_text(const Model& model, const ExprPtr& value);

// The text column called `name`, read from `row`; null if there is none, or it is the key.
ExprPtr name_column(const Model& model, const ExprPtr& row);

// The keys of the clauses' variables, joined by commas. Never missing.
ExprPtr joined_key(const Model& model, std::span<const Clause> clauses);

// The same value with each row in it replaced by its key.
ExprPtr without_rows(const Model& model, const ExprPtr& value);

// As `run` shows it. Never missing: a missing value is "none".
ExprPtr shown_text(const Model& model, const ExprPtr& value);

}  // namespace tare::build
