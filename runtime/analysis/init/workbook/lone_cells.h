// Drafts the params and `let`s: the constants and formulas that lie in no table.
#pragma once

#include <functional>

#include "runtime/analysis/init/workbook/book_draft.h"

namespace tare::init {

// The tables must be drafted, and their `formulas` listed. A cell is left alone unless `is_wanted`.
void draft_lone_cells(Book& book, const Usage& usage, const std::function<bool(CellId)>& is_wanted,
                      BookDraft& draft);

}  // namespace tare::init
