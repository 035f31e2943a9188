// Takes a workbook through finding, drafting, translating and proving.
#include "runtime/analysis/init/workbook/book_starter.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/analysis/init/names.h"
#include "runtime/analysis/init/workbook/book_text.h"
#include "runtime/analysis/init/workbook/carry.h"
#include "runtime/analysis/init/workbook/lone_cells.h"
#include "runtime/analysis/init/workbook/prove.h"
#include "runtime/formulas/dependencies.h"
#include "runtime/tables/workbook/read_workbook.h"
#include "support/text/wording.h"

namespace tare::init {
namespace {

// The sheet that is asked for, or else those that people see or that have formulas; and whatever
// their formulas read.
class Scope {
 public:
  Scope(Book& book, const Request& request) {
    std::vector<CellId> results;
    const std::optional<size_t> only =
        request.options.sheet ? std::optional(io::sheet_number(book.file(), *request.options.sheet))
                              : std::nullopt;
    for (size_t sheet = 0; sheet < book.sheet_count(); ++sheet) {
      const std::vector<CellId> cells = formula_cells(book, sheet);
      whole_.push_back(only ? sheet == *only : !book.file().sheets[sheet].hidden || !cells.empty());
      if (whole_.back()) results.insert(results.end(), cells.begin(), cells.end());
    }
    has_formulas_ = !results.empty();
    if (std::ranges::count(whole_, false) > 0) read_.emplace(book, results);
  }

  bool has_formulas() const { return has_formulas_; }
  bool has(CellId cell) const { return whole_[cell.sheet] || read_->first_resting_on(cell); }

  bool has(const Area& area) const {
    for (size_t row = area.first.row; row <= area.last.row; ++row) {
      for (size_t column = area.first.column; column <= area.last.column; ++column) {
        if (has(CellId{area.sheet, {row, column}})) return true;
      }
    }
    return false;
  }

 private:
  std::vector<bool> whole_;
  bool has_formulas_ = false;
  std::optional<formulas::Precedents> read_;
};

// Excel calls a new table `Table7`, which says less than its title.
std::string title_of(const Book& book, const Block& block) {
  std::string own = snake_case(block.excel_table);
  const bool is_numbered =
      own.starts_with("table") && own.find_first_not_of("_0123456789", 5) == std::string::npos;
  if (!own.empty() && (!is_numbered || snake_case(block.title).empty())) return own;
  return snake_case(block.title).empty() ? book.sheet_name(block.area.sheet) : block.title;
}

void draft_tables(Book& book, const std::vector<Block>& blocks, const Usage& usage,
                  const std::string& only_name, BookDraft& draft) {
  // The variables and constants that translations use.
  draft.taken = {"r", "r2", "r3", "pi", "inf"};
  std::vector<std::string> names;
  names.reserve(blocks.size());
  for (const Block& block : blocks)
    names.push_back(blocks.size() == 1 ? *draft.taken.insert(only_name).first
                                       : claim_name(title_of(book, block), "table", draft.taken));
  const std::set<std::string> table_names = draft.taken;
  for (size_t at = 0; at < blocks.size(); ++at) {
    auto drafted = draft_block(book, blocks[at], usage, names[at], table_names);
    if (!drafted) continue;
    draft.tables.push_back(std::move(drafted->first));
    draft.mapping.tables.push_back(std::move(drafted->second));
  }
  for (size_t at = 0; at < draft.tables.size(); ++at) {
    formulas::MappedTable& table = draft.mapping.tables[at];
    draft.taken.insert(table.line_column);
    for (auto& [field, name] : table.fields) {
      draft.taken.insert(name.name);
      Carried column{.name = &name, .saved_sort = name.sort, .table = at, .field = field};
      for (const size_t line : table.lines) {
        if (book.holds_formula(table.cell_at(line, field)))
          column.cells.push_back(table.cell_at(line, field));
      }
      if (!column.cells.empty()) draft.formulas.push_back(std::move(column));
    }
  }
}

}  // namespace

std::optional<Starter> start_from_workbook(const Request& request, const std::string& path,
                                           const std::string& name) {
  Book book(std::make_shared<io::Workbook>(io::FileBytes({request.data_path, request.files}, {}),
                                           Span{}));
  const Scope scope(book, request);
  const Usage usage = survey_usage(book);
  std::vector<Block> blocks;
  for (size_t sheet = 0; sheet < book.sheet_count(); ++sheet) {
    std::ranges::copy_if(find_blocks(book, sheet, usage), std::back_inserter(blocks),
                         [&](const Block& block) { return scope.has(block.area); });
  }
  std::vector<std::string> notes;
  if (request.table_name && blocks.size() > 1)
    notes.emplace_back("the workbook has several tables, so each has a name of its own");
  while (true) {
    BookDraft draft{.path = path, .notes = notes};
    draft_tables(book, blocks, usage, name, draft);
    draft_lone_cells(book, usage, [&](CellId cell) { return scope.has(cell); }, draft);
    if (!scope.has_formulas() && draft.tables.size() + (draft.values.empty() ? 0 : 1) <= 1)
      return {};
    std::vector<Carried*> all;
    all.reserve(draft.formulas.size());
    for (Carried& one : draft.formulas) all.push_back(&one);
    carry_formulas(book, draft, all);
    try {
      prove_formulas(book, draft, request);
      return Starter{book_text(book, draft).text, notes, formula_report(book, draft)};
    } catch (const MisreadTable& failure) {
      std::erase_if(blocks, [&](const Block& block) { return block.area == failure.area; });
      notes.push_back(fmt::format("the cells from {} on are not read as a table, because {}",
                                  book.name_of({failure.area.sheet, failure.area.first}),
                                  printable(failure.reason)));
    }
  }
}

}  // namespace tare::init
