// Reads the sheets, formulas and names of an `.ods` file.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/tables/workbook/aggregates.h"
#include "runtime/tables/workbook/open_document_markup.h"
#include "runtime/tables/workbook/open_formula.h"
#include "runtime/tables/workbook/workbook.h"
#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

// No cell that people type has more spaces in a row, and a few bytes may ask for any number.
constexpr size_t kMostRepeatedSpaces = 256;

// What a `table-cell` element holds. It stands for `repeats` cells in a row.
struct DocumentCell {
  size_t column = 0;
  size_t repeats = 1;
  std::string type;
  std::string value;
  std::string shown;
  std::optional<std::string> formula;
  bool is_error = false;
  bool has_paragraph = false;
  size_t merged_rows = 1;
  size_t merged_columns = 1;
  // Of an array formula; 0 for any other.
  size_t filled_rows = 0;
  size_t filled_columns = 0;
};

// The type says what a number is, and only its text shows zeros or a `%` that its format adds.
FormatCode format_shown_by(const DocumentCell& cell) {
  NumberFormat format{.type = cell.type == "percentage" ? CellType::Percentage : CellType::Number};
  if (format.type == CellType::Number) {
    format.percent_label = cell.shown.ends_with('%');
    format.grouped =
        cell.shown.find(',') != std::string::npos && cell.value.find('.') == std::string::npos;
    if (parse_count(cell.shown))
      format.whole_digits = cell.shown.starts_with('0') ? cell.shown.size() : 1;
  }
  return {{{format}}};
}

class DocumentReader {
 public:
  explicit DocumentReader(Workbook& book) : book_(book) {}

  void run() {
    book_.package.parse("content.xml",
                        {.open = [&](auto name, const auto& attributes) { open(name, attributes); },
                         .text =
                             [&](std::string_view text) {
                               if (in_paragraph()) cell_->shown += text;
                             },
                         .close = [&](std::string_view name) { close(name); }});
    if (book_.sheets.empty()) book_.package.fail_as_damaged("it has no sheet of cells");
  }

 private:
  bool in_paragraph() const { return cell_ && paragraph_depth_ > 0; }

  void open(std::string_view name, const XmlAttributes& attributes) {
    if (cell_) return open_in_cell(name, attributes);
    if (name == "spreadsheet") in_spreadsheet_ = true;
    if (name == "style") style_ = attributes["name"];
    if (name == "table-properties" && attributes.is_false("display")) hidden_styles_.insert(style_);
    if (!in_spreadsheet_) return;
    if (name == "table" && ++table_depth_ == 1) open_sheet(attributes);
    if (name == "named-range" || name == "named-expression") add_name(attributes);
    if (name == "database-range") add_table(attributes);
    if (table_depth_ != 1) return;
    if (name == "table-row")
      row_repeats_ = repeats_in(attributes, "number-rows-repeated", kSheetRows);
    if (is_cell_element(name)) open_cell(attributes);
  }

  void open_sheet(const XmlAttributes& attributes) {
    const SheetEntry& entry = book_.sheets.emplace_back(
        SheetEntry{.name = std::string(attributes["name"]),
                   .hidden = hidden_styles_.contains(std::string(attributes["style-name"])),
                   .tables = ExcelTables()});
    sheet_.emplace(start_sheet(book_.package, entry.name));
    aggregates_.emplace(no_tables_);
    next_ = {};
  }

  void open_cell(const XmlAttributes& attributes) {
    DocumentCell& cell = cell_.emplace(DocumentCell{
        .column = next_.column,
        .repeats = repeats_in(attributes, "number-columns-repeated", kSheetColumns),
        .type = std::string(attributes["value-type"]),
        .is_error = attributes.has("value-type", "error"),
        .merged_rows = repeats_in(attributes, "number-rows-spanned", kSheetRows),
        .merged_columns = repeats_in(attributes, "number-columns-spanned", kSheetColumns)});
    for (const char* name :
         {"value", "boolean-value", "string-value", "date-value", "time-value"}) {
      if (cell.value.empty()) cell.value = attributes[name];
    }
    if (!attributes["formula"].empty()) cell.formula = in_excel_notation(attributes["formula"]);
    if (cell.formula == "TRUE()" || cell.formula == "FALSE()") cell.formula.reset();
    if (!attributes["number-matrix-rows-spanned"].empty()) {
      cell.filled_rows = repeats_in(attributes, "number-matrix-rows-spanned", kSheetRows);
      cell.filled_columns = repeats_in(attributes, "number-matrix-columns-spanned", kSheetColumns);
    }
    next_.column = std::min(next_.column + cell.repeats, kSheetColumns);
  }

  // The paragraphs of a comment or a drawing lie deeper than the cell's own.
  void open_in_cell(std::string_view name, const XmlAttributes& attributes) {
    if (++cell_depth_ == 1 && name == "p") {
      paragraph_depth_ = 1;
      cell_->has_paragraph = true;
      if (!cell_->shown.empty()) cell_->shown += '\n';
    }
    if (!in_paragraph()) return;
    if (name == "s") cell_->shown.append(repeats_in(attributes, "c", kMostRepeatedSpaces), ' ');
    if (name == "tab") cell_->shown += '\t';
    if (name == "line-break") cell_->shown += '\n';
    if (cell_->shown.size() > limits::kTextBytes)
      book_.package.fail_as_damaged("a cell has too much text");
  }

  void close(std::string_view name) {
    if (cell_ && cell_depth_ > 0) {
      if (--cell_depth_ == 0) paragraph_depth_ = 0;
    } else if (cell_) {
      if (cell_->formula || !cell_->value.empty() || !cell_->shown.empty())
        row_.push_back(std::move(*cell_));
      cell_.reset();
    } else if (name == "table-row" && table_depth_ == 1) {
      close_row();
    } else if (name == "table" && table_depth_ > 0 && --table_depth_ == 0) {
      close_sheet();
    }
  }

  void close_row() {
    for (const DocumentCell& cell : row_) {
      const CellRange cells{next_.row, cell.column, next_.row + row_repeats_,
                            cell.column + cell.repeats};
      if (cells.bottom > kSheetRows || cells.right > kSheetColumns) {
        book_.package.fail_as_damaged(
            fmt::format("its sheet `{}` has a cell outside its rows and columns",
                        excerpt(book_.sheets.back().name)));
      }
      put(cell, cells);
      if (book_.cells_kept + sheet_->size() > limits::kSheetCells) {
        throw Error(error(fmt::format("the sheets of {} have more than {} cells together",
                                      book_.package.title(), with_commas(limits::kSheetCells)))
                        .suggest("save the table as CSV"));
      }
    }
    row_.clear();
    next_ = {std::min(next_.row + row_repeats_, kSheetRows), 0};
  }

  // Repeated cells share one copy of their text.
  void put(const DocumentCell& cell, const CellRange& cells) {
    const Address first{cells.top, cells.left};
    put_value(cell, first);
    const Cell value = sheet_->find(first) == nullptr ? Cell{} : *sheet_->find(first);
    std::shared_ptr<const WrittenFormula> formula;
    if (cell.formula) {
      formula = std::make_shared<const WrittenFormula>(
          WrittenFormula{*cell.formula, first, cell.filled_rows > 0,
                         cell.filled_rows > 1 || cell.filled_columns > 1});
      aggregates_->add(first, *cell.formula, "");
      sheet_->put_formula(first, formula);
      sheet_->for_each_address({first.row, first.column, first.row + cell.filled_rows,
                                first.column + cell.filled_columns},
                               [&](Address at) { sheet_->put_formula(at, formula); });
    }
    if (cell.merged_rows > 1 || cell.merged_columns > 1) {
      sheet_->merge({first.row, first.column, std::min(first.row + cell.merged_rows, kSheetRows),
                     std::min(first.column + cell.merged_columns, kSheetColumns)});
    }
    if (cell.repeats == 1 && row_repeats_ == 1) return;
    sheet_->for_each_address(cells, [&](Address at) {
      sheet_->put_shared(at, value);
      if (formula) sheet_->put_formula(at, formula);
    });
  }

  void put_value(const DocumentCell& cell, Address at) {
    const std::string& type = cell.type;
    if (cell.is_error) {
      sheet_->put(at, {cell.shown, CellType::Error});
    } else if (cell.formula && type.empty() && !cell.has_paragraph) {
      sheet_->put(at, {'=' + *cell.formula, CellType::Uncalculated});
    } else if (type == "date" || type == "time") {
      sheet_->put(at, {cell.shown.empty() ? cell.value : cell.shown, CellType::Date});
    } else if (type == "boolean") {
      sheet_->put_shared(at, {cell.value == "true" ? "TRUE" : "FALSE"});
    } else if (is_number_type(type)) {
      if (!sheet_->put_number(at, cell.value, format_shown_by(cell))) sheet_->put(at, {cell.shown});
    } else {
      sheet_->put(at, {cell.value.empty() ? cell.shown : cell.value});
    }
  }

  void close_sheet() {
    aggregates_->mark(*sheet_);
    SheetEntry& entry = book_.sheets.back();
    Sheet cells = sheet_->finish();
    cells.title = entry.name;
    entry.kept = std::make_shared<const Sheet>(std::move(cells));
    entry.size = sheet_->size();
    book_.cells_kept += entry.size;
    row_.clear();
  }

  void add_name(const XmlAttributes& attributes) {
    const std::string base = excel_reference(attributes["base-cell-address"]);
    const Corner origin = parse_corner(base.substr(base.rfind('!') + 1)).value_or(Corner{});
    const std::string_view expression = attributes["expression"];
    book_.names.push_back(
        {.name = std::string(attributes["name"]),
         .formula = expression.empty() ? excel_reference(attributes["cell-range-address"])
                                       : in_excel_notation(expression),
         .origin = {std::max<size_t>(origin.row, 1) - 1, std::max<size_t>(origin.column, 1) - 1},
         .sheet = table_depth_ > 0 ? std::optional(book_.sheets.back().name) : std::nullopt});
  }

  // A database range is what an Excel table is saved as. Those that only hold a filter have no name
  // of their own.
  void add_table(const XmlAttributes& attributes) {
    const std::string name(attributes["name"]);
    const std::string reference = excel_reference(attributes["target-range-address"]);
    const size_t mark = reference.rfind('!');
    const auto whole = parse_range(reference.substr(mark + 1));
    if (!whole || name.starts_with("__Anonymous")) return;
    ExcelTable table{.name = name, .whole = *whole, .data = *whole, .totals = *whole};
    if (!attributes.is_false("contains-header")) ++table.data.top;
    table.totals.top = table.totals.bottom;
    for (SheetEntry& entry : book_.sheets) {
      const std::string sheet = reference.substr(0, mark);
      if (sheet == entry.name || sheet == '\'' + entry.name + '\'')
        entry.tables->emplace(fold_case(name), table);
    }
  }

  Workbook& book_;
  bool in_spreadsheet_ = false;
  std::string style_;
  std::set<std::string> hidden_styles_;
  size_t table_depth_ = 0;
  std::optional<SheetBuilder> sheet_;
  const ExcelTables no_tables_;
  std::optional<AggregateFinder> aggregates_;
  Address next_;
  size_t row_repeats_ = 1;
  std::vector<DocumentCell> row_;
  std::optional<DocumentCell> cell_;
  size_t cell_depth_ = 0;
  size_t paragraph_depth_ = 0;
};

}  // namespace

void read_open_document(Workbook& book) { DocumentReader(book).run(); }

}  // namespace tare::io
