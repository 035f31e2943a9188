// Reads the cells of one sheet of a workbook.
#include <fmt/format.h>

#include "runtime/tables/layout/sheet_builder.h"
#include "runtime/tables/workbook/aggregates.h"
#include "runtime/tables/workbook/formula_results.h"
#include "runtime/tables/workbook/rich_text.h"
#include "runtime/tables/workbook/workbook.h"
#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

// What an `f` element holds.
struct StoredFormula {
  std::string text;
  std::string shared_id;
  // What an array formula or a what-if table fills.
  std::optional<CellRange> spill;
  bool is_array = false;
};

// What a `c` element holds.
struct StoredCell {
  std::string type;
  size_t style = 0;
  bool has_value = false;
  std::string value;
  std::optional<StoredFormula> formula;
  bool has_inline_text = false;
};

class WorksheetReader {
 public:
  WorksheetReader(Workbook& book, const SheetEntry& entry)
      : book_(book),
        entry_(entry),
        sheet_(start_sheet(book.package, entry.name)),
        tables_(read_excel_tables(book.package, entry.part)),
        awaits_calculation_(book.awaits_calculation) {}

  Sheet run() {
    book_.package.parse(entry_.part,
                        {.open = [&](auto name, const auto& attributes) { open(name, attributes); },
                         .text = [&](std::string_view text) { add_text(text); },
                         .close = [&](std::string_view name) { close(name); }});
    results_.mark_uncalculated(sheet_, awaits_calculation_);
    aggregates_.mark(sheet_);
    Sheet sheet = sheet_.finish();
    book_.cells_read += sheet_.size();
    sheet.shared_texts = book_.strings;
    sheet.title = entry_.name;
    return sheet;
  }

 private:
  void open(std::string_view name, const XmlAttributes& attributes) {
    if (is_name(name, "sheetData")) in_data_ = true;
    if (is_name(name, "mergeCell")) add_merge(attributes["ref"]);
    if (is_name(name, "sheetCalcPr")) awaits_calculation_ |= attributes.is_true("fullCalcOnLoad");
    if (!in_data_) return;
    if (is_name(name, "c")) {
      open_cell(attributes);
    } else if (is_name(name, "v")) {
      cell_.has_value = true;
      cell_.value.clear();
      gathering_ = &cell_.value;
    } else if (is_name(name, "f")) {
      open_formula(attributes);
    } else if (is_name(name, "row")) {
      open_row(attributes["r"]);
    } else {
      cell_.has_inline_text |= is_name(name, "is");
      rich_.open(name);
    }
  }

  void add_text(std::string_view text) {
    if (gathering_ != nullptr) *gathering_ += text;
    rich_.add(text);
  }

  void close(std::string_view name) {
    gathering_ = nullptr;
    rich_.close(name);
    if (is_name(name, "sheetData")) in_data_ = false;
    if (is_name(name, "c") && in_data_) close_cell();
  }

  void open_row(std::string_view number) {
    // A number that is 0 or unreadable wraps round, to a row that is on no sheet.
    next_ = {number.empty() ? next_row_ : parse_count(number).value_or(0) - 1, 0};
    next_row_ = next_.row + 1;
  }

  void open_cell(const XmlAttributes& attributes) {
    const std::string_view address = attributes["r"];
    at_ = address.empty() ? next_ : address_of(address);
    if (!at_.on_sheet()) fail("a cell outside its rows and columns");
    next_ = {at_.row, at_.column + 1};
    next_row_ = at_.row + 1;
    gathering_ = nullptr;
    cell_.type.clear();
    for (const char letter : attributes["t"]) cell_.type += letter;
    cell_.style = parse_count(attributes["s"]).value_or(0);
    cell_.has_value = cell_.has_inline_text = false;
    cell_.formula.reset();
  }

  void open_formula(const XmlAttributes& attributes) {
    StoredFormula& formula = cell_.formula.emplace();
    gathering_ = &formula.text;
    const std::string_view type = attributes["t"];
    formula.is_array = type == "array";
    if (type == "shared") formula.shared_id = attributes["si"];
    if (type == "array" || type == "dataTable") formula.spill = parse_range(attributes["ref"]);
  }

  Address address_of(std::string_view text) const {
    const std::optional<Corner> corner = parse_corner(text);
    if (!corner) fail(fmt::format("`{}` for the address of a cell", excerpt(text)));
    return {corner->row - 1, corner->column - 1};
  }

  void add_merge(std::string_view text) {
    std::optional<CellRange> range = parse_range(text);
    if (!range || !Address{range->top, range->left}.on_sheet()) return;
    range->bottom = std::min(range->bottom, kSheetRows);
    range->right = std::min(range->right, kSheetColumns);
    sheet_.merge(*range);
  }

  void close_cell() {
    const std::optional<StoredFormula>& formula = cell_.formula;
    // LibreOffice saves a typed `TRUE` as a formula.
    if (formula && formula->text != "TRUE()" && formula->text != "FALSE()") keep_formula(*formula);
    if (cell_.has_inline_text) return sheet_.put(at_, {rich_.take()});
    const std::string_view value = cell_.has_value ? trim_ascii(cell_.value) : "";
    if (formula) {
      const auto stored = cell_.has_value ? std::optional(value) : std::nullopt;
      results_.add(at_, formula->text, classify_result(cell_.type, stored), formula->spill);
      aggregates_.add(at_, formula->text, formula->shared_id);
    }
    if (!value.empty()) put_value(value);
  }

  void keep_formula(const StoredFormula& stored) {
    const auto shared = shared_formulas_.find(stored.shared_id);
    if (stored.text.empty() && shared != shared_formulas_.end())
      return sheet_.put_formula(at_, shared->second);
    const std::optional<CellRange>& spill = stored.spill;
    const auto formula = std::make_shared<const WrittenFormula>(WrittenFormula{
        stored.text, at_, stored.is_array,
        spill && (spill->bottom - spill->top > 1 || spill->right - spill->left > 1)});
    if (!stored.shared_id.empty()) shared_formulas_[stored.shared_id] = formula;
    sheet_.put_formula(at_, formula);
    if (spill)
      sheet_.for_each_address(*spill, [&](Address at) { sheet_.put_formula(at, formula); });
  }

  void put_value(std::string_view value) {
    const std::string_view type = cell_.type;
    if (is_name(type, "s")) {
      const size_t index = parse_count(value).value_or(SIZE_MAX);
      if (index >= book_.strings->size()) fail_at_cell("text that is not in the workbook");
      sheet_.put_shared(at_, {(*book_.strings)[index]});
    } else if (is_name(type, "str") || is_name(type, "inlineStr")) {
      sheet_.put(at_, {without_escapes(value)});
    } else if (is_name(type, "b")) {
      sheet_.put_shared(at_, {value == "0" || fold_case(value) == "false" ? "FALSE" : "TRUE"});
    } else if (is_name(type, "e") || is_name(type, "d")) {
      sheet_.put(at_, {value, is_name(type, "e") ? CellType::Error : CellType::Date});
    } else {
      const bool styled = cell_.style < book_.formats.size();
      // What is no number is left for the column that reads it to judge, if any does.
      if (!sheet_.put_number(at_, value, styled ? book_.formats[cell_.style] : general_)) {
        sheet_.put(at_, {value});
      }
    }
  }

  [[noreturn]] void fail_at_cell(std::string_view what) const {
    fail(fmt::format("{} at {}{}", what, column_letters(at_.column), at_.row + 1));
  }

  [[noreturn]] void fail(std::string_view what) const {
    book_.package.fail_as_damaged(fmt::format("its sheet `{}` has {}", excerpt(entry_.name), what));
  }

  Workbook& book_;
  const SheetEntry& entry_;
  SheetBuilder sheet_;
  const ExcelTables tables_;
  bool awaits_calculation_;
  const FormatCode general_;
  bool in_data_ = false;
  Address at_;
  // Where a cell or a row goes that does not say.
  Address next_;
  size_t next_row_ = 0;
  StoredCell cell_;
  RichText rich_;
  std::string* gathering_ = nullptr;
  FormulaResults results_;
  std::map<std::string, std::shared_ptr<const WrittenFormula>> shared_formulas_;
  AggregateFinder aggregates_{tables_};
};

}  // namespace

Sheet read_worksheet(Workbook& book, const SheetEntry& entry) {
  // A few bytes can make a sheet large, so the limit on the unpacked size does not bound them all.
  if (book.cells_read > limits::kSheetCells) {
    throw Error(error(fmt::format("the sheets of {} have more than {} cells together",
                                  book.package.title(), with_commas(limits::kSheetCells)))
                    .suggest(fmt::format("name the one to read, as in `(sheet: \"{}\")`",
                                         printable(book.sheets.front().name))));
  }
  return WorksheetReader(book, entry).run();
}

}  // namespace tare::io
