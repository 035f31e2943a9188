// Drafts the declaration of one block: where it is, which rows are records, and its columns.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "runtime/analysis/init/cell_types.h"
#include "runtime/analysis/init/names.h"
#include "runtime/analysis/init/roles.h"
#include "runtime/analysis/init/rule_text.h"
#include "runtime/analysis/init/workbook/book_draft.h"
#include "runtime/analysis/init/workbook/plain_columns.h"
#include "runtime/tables/layout/header.h"
#include "runtime/tables/layout/sheet_rows.h"
#include "support/diagnostics/diagnostic.h"

namespace tare::init {
namespace {

constexpr size_t kMostListedTitles = 16;

class BlockDrafter {
 public:
  BlockDrafter(Book& book, const Block& block, const Usage& usage, const std::string& name)
      : book_(book),
        sheet_(book.sheet(block.area.sheet)),
        usage_(usage),
        table_{block, {.table = name}},
        mapped_{.name = name, .sheet = block.area.sheet, .transposed = block.transposed},
        first_line_(mapped_.line_of(block.area.first)),
        last_line_(mapped_.line_of(block.area.last)),
        first_field_(mapped_.field_of(block.area.first)),
        last_field_(mapped_.field_of(block.area.last)) {}

  std::optional<std::pair<BookTable, formulas::MappedTable>> run(std::set<std::string> taken) {
    Draft& draft = table_.draft;
    locate();
    add_columns(taken);
    mapped_.line_column =
        claim_name(mapped_.transposed ? "sheet_column" : "sheet_row", "column", taken);
    if (draft.columns.empty()) return {};
    const std::vector<size_t> others = choose_records();
    if (mapped_.lines.empty()) return {};
    draft.rows = mapped_.lines.size();
    for (DraftColumn& column : draft.columns) {
      for (const size_t line : mapped_.lines) column.cells.push_back(cell(line, column.position));
    }
    choose_types(draft);
    for (DraftColumn& column : draft.columns)
      make_plain(column, draft, has_formula(column) || is_read(column));
    for (DraftColumn& column : draft.columns) keep_missing_word(column, draft);
    if (std::ranges::all_of(draft.columns, [&](const DraftColumn& column) {
          return column.left_out && !has_formula(column);
        }))
      return {};
    choose_one_key();
    if (!others.empty()) leave_out(others);
    for (const DraftColumn& column : draft.columns)
      mapped_.fields[column.position] = {column.spec.name,
                                         sort_of_input(column, draft.options.missing)};
    return std::pair(std::move(table_), std::move(mapped_));
  }

 private:
  io::Cell cell(size_t line, size_t field) const {
    const auto [row, column] = mapped_.cell_at(line, field).address;
    return row < sheet_.rows.size() && column < sheet_.rows[row].size() ? sheet_.rows[row][column]
                                                                        : io::Cell{};
  }
  bool is_formula(size_t line, size_t field) const {
    return book_.holds_formula(mapped_.cell_at(line, field));
  }
  bool is_typed(size_t line, size_t field) const {
    return !cell(line, field).blank() && !is_formula(line, field);
  }
  size_t first_record() const {
    return first_line_ + (table_.block.has_header ? 1 : 0) + table_.block.skip;
  }
  Area area_of_field(size_t field) const {
    return {mapped_.sheet, mapped_.cell_at(first_record(), field).address,
            mapped_.cell_at(last_line_, field).address};
  }

  bool has_words(size_t field) const {
    size_t line = last_line_;
    while (line > first_record() && cell(line, field).blank()) --line;
    return is_word(cell(line, field));
  }

  bool is_empty(size_t line) const {
    for (size_t field = first_field_; field <= last_field_; ++field) {
      if (!cell(line, field).blank() || is_formula(line, field)) return false;
    }
    return true;
  }

  bool has_formula(const DraftColumn& column) const {
    return std::ranges::any_of(mapped_.lines,
                               [&](size_t line) { return is_formula(line, column.position); });
  }

  // The end is left open where it can be, so that rows which are added are read.
  void locate() {
    const Block& block = table_.block;
    FileOptions& options = table_.draft.options;
    io::CellRange range{block.area.first.row, block.area.first.column, block.area.last.row + 1,
                        block.area.last.column + 1};
    options.transpose = block.transposed;
    options.skip = static_cast<int>(block.skip);
    if (!block.has_header) options.header = io::kNoHeader;
    read_cells_ = io::range_text(range);
    if (!block.excel_table.empty()) {
      options.table = block.excel_table;
      return;
    }
    if (book_.sheet_count() > 1) options.sheet = sheet_.title;
    bool is_unbroken = is_empty(last_line_ + 1);
    for (size_t line = first_line_; line <= last_line_; ++line)
      is_unbroken = is_unbroken && !is_empty(line);
    bool is_last = !block.transposed && block.has_header;
    for (size_t line = last_line_ + 1; is_last && line < sheet_.rows.size(); ++line)
      is_last = is_empty(line);
    const bool is_alone = is_last && first_line_ == 0 && first_field_ == 0 &&
                          std::ranges::all_of(sheet_.rows, [&](const auto& row) {
                            return row.size() <= last_field_ + 1;
                          });
    if (is_alone) return;
    if (is_unbroken) {
      (block.transposed ? range.right : range.bottom) = SIZE_MAX;
      options.cells = io::range_text(range);
    } else if (is_last) {
      options.cells = io::column_letters(first_field_) + ':' + io::column_letters(last_field_);
      name_header_row();
    } else {
      options.cells = read_cells_;
      table_.draft.notes.emplace_back(
          "no empty row marks the end of this table, so its `cells:` must grow when rows are "
          "added");
    }
  }

  void name_header_row() {
    const auto row = static_cast<int>(first_line_ + 1);
    if (table_.block.has_header && !table_.draft.options.table)
      table_.draft.options.header = FileOptions::Rows{row, row};
  }

  // A header that a formula makes may change, so its column goes by its place.
  void add_columns(std::set<std::string>& taken) {
    std::vector<std::string> headers;
    for (size_t field = first_field_; field <= last_field_; ++field)
      headers.emplace_back(table_.block.has_header ? cell(first_line_, field).text : "");
    const io::ColumnFinder finder(headers);
    for (size_t field = first_field_; field <= last_field_; ++field) {
      const size_t place = field - first_field_;
      const std::string& header = headers[place];
      bool is_used = !header.empty();
      for (size_t line = first_record(); !is_used && line <= last_line_; ++line)
        is_used = !cell(line, field).blank() || is_formula(line, field);
      if (!is_used) continue;
      std::string title = snake_case(header);
      if (title.empty() && place < 2 && has_words(field) && !taken.contains("name") &&
          finder.find({.name = "name"}).empty())
        title = "name";
      if (title.empty())
        title = mapped_.transposed ? fmt::format("row {}", field + 1)
                                   : "column " + io::column_letters(field);
      if (taken.contains(title) &&
          std::ranges::count(table_.draft.columns, title,
                             [](const DraftColumn& one) { return one.spec.name; }) == 0) {
        title = has_words(field) ? "name" : "value";
      }
      DraftColumn& column = table_.draft.columns.emplace_back(
          DraftColumn{.spec = {.name = claim_name(title, "column", taken)}, .position = field});
      column.spec.header = header;
      const bool is_named = !header.empty() && !header.starts_with('$') &&
                            header.find_first_of("\r\t") == std::string::npos &&
                            !is_formula(first_line_, field) &&
                            finder.find(column.spec) == std::vector{place};
      if (is_named) continue;
      column.spec.header.reset();
      column.spec.position = static_cast<int>(place + 1);
      name_header_row();
    }
    for (DraftColumn& column : table_.draft.columns) {
      column.header = column.spec.header;
      if (column.header && finder.find({.name = column.spec.name}) == finder.find(column.spec))
        column.spec.header.reset();
    }
  }

  bool is_record(size_t line, bool has_typed_column) const {
    size_t typed = 0;
    size_t formulas = 0;
    bool only_words = true;
    for (size_t field = first_field_; field <= last_field_; ++field) {
      const io::Cell one = cell(line, field);
      if (one.aggregates && !mapped_.transposed) return false;
      formulas += is_formula(line, field) ? 1 : 0;
      // A tick box is `FALSE` even in a row that nobody has touched.
      typed += is_typed(line, field) && !one.joins_left && one.text != "FALSE" ? 1 : 0;
      only_words = only_words && (one.blank() || is_word(one));
    }
    const size_t width = table_.draft.columns.size();
    const bool is_title =
        formulas == 0 && only_words && width > 2 && typed <= std::max<size_t>(width / 8, 1);
    if (is_title) return false;
    // Formulas that wait for a row to be typed, unless a total counts what they show meanwhile.
    return typed > 0 || !has_typed_column ||
           usage_.overlaps_range({mapped_.sheet, mapped_.cell_at(line, first_field_).address,
                                  mapped_.cell_at(line, last_field_).address});
  }

  // The reader has the first word. This gives the rows that it would read and that are no records.
  std::vector<size_t> choose_records() {
    TableSpec spec{.options = table_.draft.options};
    spec.options.cells = read_cells_;
    bool has_typed_column = false;
    for (const DraftColumn& column : table_.draft.columns) {
      size_t formulas = 0;
      size_t typed = 0;
      for (size_t line = first_record(); line <= last_line_; ++line) {
        formulas += is_formula(line, column.position) ? 1 : 0;
        typed += is_typed(line, column.position) ? 1 : 0;
      }
      spec.columns.emplace_back(column.spec).overridable = formulas > 0;
      has_typed_column =
          has_typed_column || (formulas == 0 && typed > 0 && column.position <= first_field_ + 1);
    }
    std::vector<size_t> others;
    try {
      for (const size_t line : io::record_rows(sheet_, spec))
        (is_record(line, has_typed_column) ? mapped_.lines : others).push_back(line);
    } catch (const Error&) {
      // What cannot be read as a table is read cell by cell.
      mapped_.lines.clear();
    }
    return others;
  }

  bool is_read(const DraftColumn& column) const {
    return usage_.overlaps_range(area_of_field(column.position)) ||
           std::ranges::any_of(mapped_.lines, [&](size_t line) {
             return usage_.cells.contains(mapped_.cell_at(line, column.position));
           });
  }

  // Formulas name a row by one key. Amounts that happen to be whole and to differ must stay free to
  // be set.
  void choose_one_key() {
    Draft typed = table_.draft;
    std::erase_if(typed.columns, [&](const DraftColumn& column) {
      const auto is_step = [](const io::Cell& a, const io::Cell& b) {
        return b.number != a.number + 1;
      };
      const bool counts = names_an_id(column.spec.name) ||
                          std::ranges::adjacent_find(column.cells, is_step) == column.cells.end();
      return has_formula(column) ||
             (column.is_number() && (!counts || column.position > first_field_ + 1));
    });
    choose_key(typed);
    const auto is_key = [](const DraftColumn& column) { return column.spec.key; };
    if (std::ranges::count_if(typed.columns, is_key) != 1) return;
    const DraftColumn& key = *std::ranges::find_if(typed.columns, is_key);
    // Rows that a what-if must tell apart by a description are better known by their number.
    if (key.position > first_field_ + 2 && !names_an_id(key.spec.name) &&
        !has_word(key.spec.name, "name"))
      return;
    *std::ranges::find(table_.draft.columns, key.position, &DraftColumn::position) = key;
    mapped_.key = key.position;
    for (const io::Cell& one : key.cells)
      mapped_.keys.push_back(key.is_text() ? literal(one.text)
                                           : fmt::format("{}", io::number_in(one).value_or(0)));
  }

  // As far as can be by a column that they leave blank, and then by their labels, since both stay
  // right when rows are added.
  void leave_out(std::vector<size_t> lines) {
    std::vector<const DraftColumn*> texts;
    for (const DraftColumn& column : table_.draft.columns) {
      if (column.is_text() && !column.spec.optional && !column.spec.fallback &&
          !has_formula(column) && std::ranges::none_of(column.cells, &io::Cell::blank))
        texts.push_back(&column);
    }
    const auto blanks_in = [&](const DraftColumn* column) {
      return std::ranges::count_if(
          lines, [&](size_t line) { return cell(line, column->position).blank(); });
    };
    std::vector<std::string> tests;
    if (const auto best = std::ranges::max_element(texts, {}, blanks_in);
        best != texts.end() && blanks_in(*best) > 0) {
      tests.push_back((*best)->spec.name + " != \"\"");
      std::erase_if(lines, [&](size_t line) { return cell(line, (*best)->position).blank(); });
    }
    for (const DraftColumn* column : texts) {
      std::set<std::string, std::less<>> labels;
      for (const size_t line : lines) labels.emplace(cell(line, column->position).text);
      if (labels.empty() || labels.size() > kMostListedTitles ||
          std::ranges::any_of(column->cells,
                              [&](const io::Cell& one) { return labels.contains(one.text); }))
        continue;
      tests.push_back(column->spec.name + " not in " +
                      literal_list({labels.begin(), labels.end()}));
      lines.clear();
    }
    table_.filters_by_line = !lines.empty();
    for (size_t& line : lines) ++line;
    if (!lines.empty())
      tests.push_back(fmt::format("{} not in [{}]", mapped_.line_column, fmt::join(lines, ", ")));
    table_.filter = fmt::format("{}", fmt::join(tests, " and "));
  }

  Book& book_;
  const io::Sheet& sheet_;
  const Usage& usage_;
  BookTable table_;
  formulas::MappedTable mapped_;
  size_t first_line_;
  size_t last_line_;
  size_t first_field_;
  size_t last_field_;
  std::string read_cells_;
};

}  // namespace

std::optional<std::pair<BookTable, formulas::MappedTable>> draft_block(
    Book& book, const Block& block, const Usage& usage, const std::string& name,
    const std::set<std::string>& table_names) {
  return BlockDrafter(book, block, usage, name).run(table_names);
}

}  // namespace tare::init
