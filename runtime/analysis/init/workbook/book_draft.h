// The rule file for a whole workbook while it is being worked out.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/analysis/init/draft.h"
#include "runtime/analysis/init/workbook/blocks.h"
#include "runtime/formulas/translate/translator.h"

namespace tare::init {

struct BookTable {
  Block block;
  // As if every formula stayed an input. A column's `position` is its field in the mapping.
  Draft draft;
  // The condition that leaves out section titles and totals, and whether it reads the `$row`
  // column.
  std::string filter;
  bool filters_by_line = false;
};

// A param, or the cell of a lone formula.
struct BookValue {
  CellId cell;
  // As a param that reads it.
  DraftColumn input;
  // What the sheet says of it, beyond its name.
  std::string remarks;
};

// A column with formulas in it, or a lone formula.
struct Carried {
  formulas::MappedName* name = nullptr;
  // What it holds if it stays an input.
  formulas::Sort saved_sort;
  // Its place in `BookDraft::tables` and its field; no table for a lone formula.
  std::optional<size_t> table;
  size_t field = 0;
  std::vector<CellId> cells;
  // Copies of its formula in rows that are still empty, which it covers once they are filled in.
  size_t spare_cells = 0;

  // Nothing if it stays an input, and then `reason` says why, of the formula in `culprit`.
  std::optional<formulas::Phrase> formula;
  formulas::Needs needs;
  std::string reason;
  CellId culprit;
  bool any_case = false;
  // Its translation was tried and found wanting.
  bool is_refused = false;
};

struct BookDraft {
  std::string path;  // as the rule file spells it
  // `mapping.tables` is in the same order.
  std::vector<BookTable> tables;
  std::vector<BookValue> values;
  formulas::Mapping mapping;
  std::vector<Carried> formulas;
  // Every name of a table, a column or a value.
  std::set<std::string> taken;
  std::vector<std::string> notes;
};

// Nothing if the block has no record or no column that can be read.
std::optional<std::pair<BookTable, formulas::MappedTable>> draft_block(
    Book& book, const Block& block, const Usage& usage, const std::string& name,
    const std::set<std::string>& table_names);

}  // namespace tare::init
