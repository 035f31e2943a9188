// The types of the columns that formulas read or fill.
#pragma once

#include <string>
#include <vector>

#include "runtime/analysis/init/draft.h"
#include "runtime/formulas/mapping.h"

namespace tare::init {

// Text that is no number.
bool is_word(const io::Cell& cell);

// A formula sees `yes` and `2d6` as the text that they are, and a new row may bring a new word.
void make_plain(DraftColumn& column, Draft& draft, bool is_in_formulas);

// `missing:` is for the whole table, so a column of text gets its word back as its `default:`.
void keep_missing_word(DraftColumn& column, const Draft& draft);

// What a column or param that is read from its cells holds.
formulas::Sort sort_of_input(const DraftColumn& column, const std::vector<std::string>& missing);

}  // namespace tare::init
