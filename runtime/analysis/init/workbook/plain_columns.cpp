// Narrows the types that any file's columns may get to those that a spreadsheet has.
#include "runtime/analysis/init/workbook/plain_columns.h"

#include <algorithm>
#include <set>

#include "runtime/analysis/init/cell_types.h"

namespace tare::init {
namespace {

using formulas::Sort;

bool is_flag(const io::Cell& cell) { return cell.text == "TRUE" || cell.text == "FALSE"; }

// Has the word stand for a blank, unless a column of text would lose it.
bool make_missing(Draft& draft, const std::string& word) {
  std::vector<std::string>& missing = draft.options.missing;
  if (std::ranges::count(missing, word) > 0) return true;
  for (const DraftColumn& column : draft.columns) {
    const bool has_it = std::ranges::count(column.cells, word, &io::Cell::text) > 0;
    if (has_it && std::ranges::none_of(column.cells, &io::Cell::is_number)) return false;
  }
  missing.push_back(word);
  return true;
}

}  // namespace

bool is_word(const io::Cell& cell) {
  return !cell.blank() && cell.type == io::CellType::Text && !is_numeric(cell);
}

void make_plain(DraftColumn& column, Draft& draft, bool is_in_formulas) {
  ColumnSpec& spec = column.spec;
  if (spec.kind == CellKind::Choice) spec.kind = CellKind::Text;
  if (!is_in_formulas) return;
  const std::vector<io::Cell> values = values_of(column, draft);
  if (values.empty()) {
    column = {.spec = {.name = spec.name,
                       .header = spec.header,
                       .position = spec.position,
                       .kind = CellKind::Number,
                       .optional = true},
              .position = column.position,
              .cells = column.cells,
              .header = column.header};
  }
  if (column.left_out || values.empty()) return;
  std::set<std::string> words;
  for (const io::Cell& one : values) {
    if (is_word(one)) words.emplace(one.text);
  }
  const bool has_numbers = std::ranges::any_of(values, &io::Cell::is_number);
  const bool is_number = column.is_number() && spec.measure.empty();
  if (is_number || (spec.kind == CellKind::Bool && std::ranges::all_of(values, is_flag))) return;
  spec.list = false;
  spec.measure.clear();
  spec.kind = CellKind::Number;
  if (has_numbers &&
      (words.empty() || (words.size() == 1 && make_missing(draft, *words.begin())))) {
    spec.optional = spec.optional || !words.empty();
    column.remark.clear();
  } else {
    spec.kind = CellKind::Text;
    spec.optional = false;
  }
}

void keep_missing_word(DraftColumn& column, const Draft& draft) {
  std::set<std::string_view> lost;
  for (const io::Cell& cell : column.cells) {
    if (cell.blank() || std::ranges::count(draft.options.missing, cell.text) > 0)
      lost.insert(cell.text);
  }
  if (!column.is_text() || lost.size() != 1 || lost.begin()->empty()) return;
  column.spec.fallback = std::string(*lost.begin());
  column.spec.optional = false;
}

formulas::Sort sort_of_input(const DraftColumn& column, const std::vector<std::string>& missing) {
  Sort sort{Sort::Other, column.spec.optional ? Sort::BlankCell : Sort::Never};
  if (column.is_number()) sort.kind = Sort::Number;
  if (column.is_text()) sort.kind = Sort::Text;
  if (!column.left_out && column.spec.kind == CellKind::Bool) sort.kind = Sort::Bool;
  sort.is_mixed = column.is_text() && std::ranges::any_of(column.cells, &io::Cell::is_number);
  // Where there are both blanks and a word, a missing value stands for what is more common.
  ptrdiff_t most = std::ranges::count_if(column.cells, &io::Cell::blank);
  for (const std::string& word : missing) {
    const ptrdiff_t count = std::ranges::count(column.cells, word, &io::Cell::text);
    if (!column.is_number() || count <= most) continue;
    most = count;
    sort = {Sort::Number, Sort::Word, word};
  }
  return sort;
}

}  // namespace tare::init
