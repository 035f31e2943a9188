// Translates the draft's formulas, a column at a time.
#pragma once

#include <vector>

#include "runtime/analysis/init/workbook/book_draft.h"

namespace tare::init {

// Translates these, and then again whatever reads one whose type has changed.
void carry_formulas(Book& book, BookDraft& draft, const std::vector<Carried*>& formulas);

}  // namespace tare::init
