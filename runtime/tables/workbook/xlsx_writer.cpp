// Lays a table out as a sheet, within Excel's limits, for the xlsx module to pack.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <optional>
#include <set>

#include "runtime/tables/layout/sheet_builder.h"
#include "runtime/tables/workbook/xlsx_module.h"
#include "runtime/tables/write/spelling.h"
#include "runtime/tables/write/writers.h"
#include "support/diagnostics/diagnostic.h"
#include "support/platform/module.h"
#include "support/platform/paths.h"
#include "support/platform/streams.h"
#include "support/platform/temporary_folder.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"
#include "support/text/wording.h"
#include "support/values/tolerance.h"
#include "support/values/value_text.h"

namespace tare::io {
namespace {

constexpr int64_t kMostRows = kSheetRows - 1;  // under the header
constexpr int64_t kMostColumns = kSheetColumns;
constexpr int64_t kLongestText = 32'767;
constexpr int64_t kLongestSheetName = 31;

constexpr int kMostDecimals = 30;
constexpr int kMostFoundDecimals = 4;
// From here on, a spreadsheet's usual format shows a whole number with an exponent.
constexpr double kLongWhole = 1e11;
constexpr size_t kUsualNumberWidth = 11;
constexpr size_t kFilterButtonWidth = 3;
constexpr size_t kMargin = 2;
constexpr size_t kWidest = 60;

constexpr uint32_t kFailedFill = 0xFFC7CE;
constexpr uint32_t kWarnedFill = 0xFFEB9C;
// The space keeps it apart from every column's name.
constexpr std::string_view kMarksHeader = "failed checks";

// Excel counts a character of four bytes as two.
int64_t excel_length(std::string_view text) {
  int64_t length = 0;
  for (const char byte : text)
    length += static_cast<uint8_t>(byte) >= 0xF0 ? 2 : int{!utf8::is_continuation(byte)};
  return length;
}

// A table's name has none of the signs that a sheet's may not.
std::string sheet_name(std::string_view table, int64_t longest = kLongestSheetName) {
  if (table.empty()) return "Sheet1";
  // Excel keeps this name for itself.
  if (fold_case(table) == "history") return std::string(table) + '_';
  std::string name;
  while (!table.empty()) {
    const std::string_view letter = table.substr(0, utf8::first(table).bytes);
    if (excel_length(name) + excel_length(letter) > longest) break;
    name += letter;
    table.remove_prefix(letter.size());
  }
  return name;
}

// A workbook spells a character that XML lacks as `_x0001_`, so text of that shape needs guarding.
std::string stored_text(std::string_view text) {
  constexpr size_t kEscapeEnd = 6;
  std::string stored;
  while (!text.empty()) {
    const utf8::Character character = utf8::first(text);
    const std::string_view letter = text.substr(0, character.bytes);
    if (text.starts_with("_x") &&
        text.find_first_not_of("0123456789abcdefABCDEF", 2) == kEscapeEnd) {
      stored += "_x005F_";
    } else {
      stored +=
          !character.is_text() || letter == "\ufffe" || letter == "\uffff" ? "\ufffd" : letter;
    }
    text.remove_prefix(character.bytes);
  }
  return stored;
}

// What a column's cells need in order to be seen in full.
struct Needs {
  size_t text_width = 0;
  double greatest = 0;
  int decimals = 0;

  void add(double number, const Format& format) {
    const double seen = format.percent ? number * 100 : number;
    greatest = std::max(greatest, std::fabs(seen));
    if (seen == std::trunc(seen)) return;
    const std::string text = show_number(seen);
    text_width = std::max(text_width, text.size());
    if (const size_t point = text.find('.'); point != std::string::npos)
      decimals = std::max(decimals, static_cast<int>(text.size() - point - 1));
  }
};

// Nothing where the spreadsheet's usual format will do.
std::optional<int> fixed_decimals(const Format& format, const Needs& needs) {
  const bool is_long = needs.greatest >= kLongWhole && needs.greatest <= kLargestWhole;
  if (!format.percent && !format.decimals && !is_long) return std::nullopt;
  return std::clamp(format.decimals.value_or(std::min(needs.decimals, kMostFoundDecimals)), 0,
                    kMostDecimals);
}

std::string fixed_pattern(int decimals, bool percent) {
  return fmt::format("{:.{}f}{}", 0.0, decimals, percent ? "%" : "");
}

// For a number that its column's decimals would turn into a false 0 or 100%.
std::optional<std::string> own_pattern(double number, int decimals, bool percent) {
  if (std::fabs(number) >= 2) return std::nullopt;
  const std::string text = show_value(number, {.percent = percent, .decimals = decimals});
  // The usual format has an exponent.
  if (text.find('e') != std::string::npos) return "";
  const size_t point = text.find('.');
  if (point == std::string::npos) return std::nullopt;
  const int needed = static_cast<int>(text.find_last_not_of('%') - point);
  return needed > decimals ? std::optional(fixed_pattern(needed, percent)) : std::nullopt;
}

xlsx::Column laid_out(const ResultColumn& column, const Needs& needs) {
  std::string pattern;
  size_t number_width = needs.decimals > 0 ? kUsualNumberWidth : 0;
  if (const std::optional<int> decimals = fixed_decimals(column.format, needs)) {
    pattern = fixed_pattern(*decimals, column.format.percent);
    number_width = fmt::format("{:.0f}", needs.greatest).size() + pattern.size();
  } else {
    number_width =
        std::clamp(fmt::format("{:.0f}", needs.greatest).size(), number_width, kUsualNumberWidth);
  }
  const size_t width =
      std::max({display_width(column.name) + kFilterButtonWidth, needs.text_width, number_width});
  return {column.name, pattern, static_cast<double>(std::min(width + kMargin, kWidest)),
          column.numeric};
}

Error beyond_excel(const std::string& problem) {
  return Error(error(problem).suggest("export it as CSV or JSON, which have no such limit"));
}

void write_workbook(const std::vector<xlsx::Sheet>& sheets, OutputFile& file) {
  std::string bytes;
  std::string problem;
  using xlsx::tare_xlsx_pack;
  const auto pack = TARE_MODULE_ENTRY(tare_xlsx_pack, "tare_xlsx", "the writer of workbooks",
                                      "export as CSV instead");

  const TemporaryFolder folder("the workbook");
  {
    // libxlsxwriter prints its failures as well as returning them.
    const MutedErrors muted;
    pack(sheets, path_text(folder.path()), bytes, problem);
  }
  if (!problem.empty()) {
    throw Error(error("cannot make the workbook: " + problem)
                    .suggest(fmt::format("see that there is room on the disk that holds `{}`",
                                         printable(path_text(folder.path().parent_path())))));
  }
  file.write(bytes);
}

class XlsxWriter : public TableWriter {
 public:
  XlsxWriter(const WriteOptions& options, std::vector<ResultColumn> columns,
             std::function<void(xlsx::Sheet)> finished)
      : table_(options.table_name),
        marks_(options.marks),
        columns_(std::move(columns)),
        finished_(std::move(finished)) {
    if (!marks_.empty()) columns_.push_back({std::string(kMarksHeader)});
    if (std::ssize(columns_) > kMostColumns) {
      throw beyond_excel(fmt::format("`{}` has more columns than the {} that a sheet can hold",
                                     table_, with_commas(kMostColumns)));
    }
    needs_.resize(columns_.size());
  }

  void write(std::span<const ResultRow> rows) override {
    if (std::ssize(rows_) + std::ssize(rows) > kMostRows) {
      throw beyond_excel(fmt::format("`{}` has more rows than the {} that a sheet can hold", table_,
                                     with_commas(kMostRows)));
    }
    for (const ResultRow& row : rows) {
      rows_.emplace_back().cells.reserve(columns_.size());
      for (const Value& value : row) add(value);
      if (!marks_.empty()) add_marks();
    }
  }

  void finish() override {
    xlsx::Sheet sheet{sheet_name(table_), {}, std::move(rows_)};
    for (size_t column = 0; column < columns_.size(); ++column) {
      find_own_formats(sheet, column);
      xlsx::Column& added = sheet.columns.emplace_back(laid_out(columns_[column], needs_[column]));
      added.name = stored_text(added.name);
    }
    finished_(std::move(sheet));
  }

 private:
  void find_own_formats(xlsx::Sheet& sheet, size_t column) {
    const Format& format = columns_[column].format;
    Needs& needs = needs_[column];
    const std::optional<int> decimals = fixed_decimals(format, needs);
    if (!decimals) return;
    for (size_t row = 0; row < sheet.rows.size(); ++row) {
      const auto* number = std::get_if<double>(&sheet.rows[row].cells[column]);
      if (number == nullptr) continue;
      if (auto pattern = own_pattern(*number, *decimals, format.percent)) {
        needs.text_width = std::max({needs.text_width, pattern->size() + 2, kUsualNumberWidth});
        sheet.own_formats[{row, column}] = std::move(*pattern);
      }
    }
  }

  // The next cell of the last row.
  void add(const Value& value) {
    std::vector<xlsx::CellValue>& cells = rows_.back().cells;
    const size_t column = cells.size();
    const Format& format = columns_[column].format;
    if (value.is<double>() && std::isfinite(value.as<double>())) {
      needs_[column].add(value.as<double>(), format);
      cells.emplace_back(without_noise(value.as<double>()));
    } else if (value.is<bool>()) {
      needs_[column].text_width = std::string_view("FALSE").size();
      cells.emplace_back(value.as<bool>());
    } else {
      cells.push_back(
          text_cell(spell(value, [&](double item) { return in_text(item, format); }), column));
    }
  }

  static double without_noise(double number) {
    const std::string digits = exact_number(number);
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
  }

  static std::string in_text(double number, const Format& format) {
    return with_clear_point(readable_number(number, format));
  }

  xlsx::CellValue text_cell(const std::string& text, size_t column) {
    if (text.empty()) return {};
    std::string stored = stored_text(text);
    if (excel_length(stored) > kLongestText) {
      throw beyond_excel(fmt::format(
          "`{}` in row {} of `{}` is longer than the {} characters that a workbook's cell can hold",
          columns_[column].name, with_commas(std::ssize(rows_)), table_,
          with_commas(kLongestText)));
    }
    needs_[column].text_width = std::max(needs_[column].text_width, display_width(text));
    return stored;
  }

  void add_marks() {
    const size_t position = rows_.size() - 1;
    uint32_t& fill = rows_.back().fill;
    std::string names;
    for (const RowMark& mark : marks_) {
      if (position >= mark.rows.size() || !mark.rows[position]) continue;
      names += (names.empty() ? "" : "; ") + mark.check + (mark.warn ? " (warning)" : "");
      if (fill != kFailedFill) fill = mark.warn ? kWarnedFill : kFailedFill;
    }
    add(names);
  }

  std::string table_;
  std::vector<RowMark> marks_;
  std::vector<ResultColumn> columns_;
  std::function<void(xlsx::Sheet)> finished_;
  std::vector<Needs> needs_;
  std::vector<xlsx::Row> rows_;
};

class XlsxBookWriter : public BookWriter {
 public:
  XlsxBookWriter(const Record& params, OutputFile& file) : file_(file) {
    for (const Field& param : params)
      params_.push_back({param.name, param.value, param.format.measure});
  }

  std::unique_ptr<TableWriter> add_table(const WriteOptions& options,
                                         std::vector<ResultColumn> columns) override {
    return std::make_unique<XlsxWriter>(options, std::move(columns),
                                        [this](xlsx::Sheet sheet) { keep(std::move(sheet)); });
  }

  void finish() override {
    if (!params_.empty() || sheets_.empty()) {
      const auto writer =
          add_table({.table_name = "params"},
                    {{.name = "name"}, {.name = "value", .numeric = true}, {.name = "measure"}});
      writer->write(params_);
      writer->finish();
    }
    write_workbook(sheets_, file_);
  }

 private:
  // Names that were cut short, or that differ only in their capitals, would clash.
  void keep(xlsx::Sheet sheet) {
    const std::string wanted = sheet.name;
    for (int number = 2; !names_.insert(fold_case(sheet.name)).second; ++number) {
      const std::string ending = fmt::format(" {}", number);
      sheet.name = sheet_name(wanted, kLongestSheetName - std::ssize(ending)) + ending;
    }
    sheets_.push_back(std::move(sheet));
  }

  OutputFile& file_;
  std::vector<ResultRow> params_;
  std::vector<xlsx::Sheet> sheets_;
  std::set<std::string> names_;
};

}  // namespace

std::unique_ptr<TableWriter> make_xlsx_writer(const WriteOptions& options,
                                              std::vector<ResultColumn> columns, OutputFile& file) {
  return std::make_unique<XlsxWriter>(options, std::move(columns), [&file](xlsx::Sheet sheet) {
    std::vector<xlsx::Sheet> sheets;
    sheets.push_back(std::move(sheet));
    write_workbook(sheets, file);
  });
}

std::unique_ptr<BookWriter> make_xlsx_book_writer(const Record& params, OutputFile& file) {
  return std::make_unique<XlsxBookWriter>(params, file);
}

}  // namespace tare::io
