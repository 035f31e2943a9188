// Writes a workbook's draft out as a rule file.
#pragma once

#include <map>
#include <string>

#include "runtime/analysis/init/starter.h"
#include "runtime/analysis/init/workbook/book_draft.h"

namespace tare::init {

struct BookText {
  std::string text;
  // Whose formula starts at each offset; null where something else does.
  std::map<size_t, const Carried*> owners;
  // Where the declaration of each of the draft's tables starts and ends.
  std::map<const BookTable*, std::pair<size_t, size_t>> tables;
};

BookText book_text(Book& book, const BookDraft& draft);

FormulaReport formula_report(Book& book, const BookDraft& draft);

}  // namespace tare::init
