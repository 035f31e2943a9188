// Rewrites the rows of an `.ods` file that change. One element may stand for many equal cells or
// rows, and is then split.
#include <fmt/format.h>

#include "runtime/tables/cells/number_text.h"
#include "runtime/tables/edit/xml_text.h"
#include "runtime/tables/workbook/edit/edit_workbook.h"
#include "runtime/tables/workbook/open_document_markup.h"
#include "runtime/tables/write/spelling.h"
#include "support/text/strings.h"

namespace tare::io {
namespace {

constexpr std::string_view kColumnsRepeated = "table:number-columns-repeated";
constexpr std::string_view kRowsRepeated = "table:number-rows-repeated";

struct WrittenCell {
  size_t column = 0;
  size_t repeats = 1;
  std::string type;
  std::string_view tag;
  std::string_view whole;
  // Its comment and drawings, which stay.
  std::string others;
};

std::string repeated_element(std::string_view element, std::string_view attribute, size_t count) {
  if (count == 0) return {};
  const std::string_view tag = start_tag_of(element);
  const std::string number = std::to_string(count);
  return with_attribute(tag, attribute,
                        count == 1 ? std::nullopt : std::optional<std::string_view>(number))
      .append(element.substr(tag.size()));
}

// A run of spaces would be shown as one.
std::string paragraphs_of(std::string_view text) {
  std::string xml = with_replaced(escaped_xml(text), "  ", " <text:s/>");
  xml = with_replaced(with_replaced(xml, "\t", "<text:tab/>"), "\n", "</text:p><text:p>");
  return "<text:p>" + xml + "</text:p>";
}

std::string without_value(std::string_view tag) {
  std::string bare(tag);
  for (const char* name :
       {"office:value-type", "calcext:value-type", "office:value", "office:boolean-value",
        "office:string-value", "office:date-value", "office:time-value"})
    bare = with_attribute(bare, name, {});
  return bare;
}

std::string open_document_cell(const WrittenCell& old, const NewCell& cell) {
  const SheetValue& value = cell.value;
  std::string tag = with_attribute(without_value(old.tag), kColumnsRepeated, {});
  std::string shown = value.text;
  if (value.kind == SheetValue::Text) {
    tag = with_attribute(tag, "office:value-type", "string");
  } else if (value.kind == SheetValue::Bool) {
    shown = value.text == "1" ? "TRUE" : "FALSE";
    tag = with_attribute(with_attribute(tag, "office:value-type", "boolean"),
                         "office:boolean-value", fold_case(shown));
  } else if (value.kind == SheetValue::Number) {
    const std::string type = is_number_type(old.type) ? old.type
                             : cell.is_percentage     ? "percentage"
                                                      : "float";
    tag =
        with_attribute(with_attribute(tag, "office:value-type", type), "office:value", value.text);
    if (type == "percentage")
      shown = readable_number(parse_number(value.text, '.')->value, {.percent = true});
  }
  return element_holding(
      tag, old.others + (value.kind == SheetValue::Blank ? "" : paragraphs_of(shown)));
}

class DocumentEditor {
 public:
  DocumentEditor(std::string_view xml, const WorkbookChanges& changes)
      : xml_(xml), changes_(changes) {}

  Splices run() {
    parser_.feed(xml_, true);
    return std::move(splices_);
  }

 private:
  void open(std::string_view name, const XmlAttributes& attributes) {
    const std::string_view tag = parser_.event_in(xml_);
    if (cell_depth_ > 0) {
      if (++cell_depth_ == 2) child_tag_ = tag;
      return;
    }
    in_spreadsheet_ = in_spreadsheet_ || name == "spreadsheet";
    if (in_spreadsheet_ && name == "table" && ++table_depth_ == 1) {
      const auto found = changes_.find(sheets_++);
      sheet_ = found == changes_.end() ? nullptr : &found->second;
      row_ = 0;
    }
    if (table_depth_ != 1) return;
    if (name == "table-row") {
      row_tag_ = tag;
      row_repeats_ = repeats_in(attributes, "number-rows-repeated", kSheetRows);
      cells_.clear();
    } else if (is_cell_element(name)) {
      cells_.push_back({width(), repeats_in(attributes, "number-columns-repeated", kSheetRows),
                        std::string(attributes["value-type"]), tag});
      cell_depth_ = 1;
    }
  }

  void close(std::string_view name) {
    const std::string_view tag = parser_.event_in(xml_);
    const auto from = [&](std::string_view start) {
      return std::string_view(start.data(), tag.data() + tag.size() - start.data());
    };
    if (cell_depth_ > 0) {
      if (--cell_depth_ == 1 && name != "p") cells_.back().others += from(child_tag_);
      if (cell_depth_ == 0) cells_.back().whole = from(cells_.back().tag);
    } else if (name == "table-row" && table_depth_ == 1) {
      if (sheet_ != nullptr) edit_rows(from(row_tag_));
      row_ += row_repeats_;
    } else if (name == "table" && table_depth_ > 0) {
      --table_depth_;
    }
  }

  size_t width() const { return cells_.empty() ? 0 : cells_.back().column + cells_.back().repeats; }

  void edit_rows(std::string_view element) {
    const Address end{row_ + row_repeats_, 0};
    std::set<size_t> stale_columns;
    for (auto at = sheet_->stale.lower_bound({row_, 0}); at != sheet_->stale.end() && *at < end;
         ++at)
      stale_columns.insert(at->column);
    auto cell = sheet_->cells.lower_bound({row_, 0});
    const auto has_new_cell = [&] { return cell != sheet_->cells.end() && cell->first < end; };
    if (stale_columns.empty() && !has_new_cell()) return;
    const std::string unedited = row_element(SIZE_MAX, stale_columns);
    std::string rows;
    size_t done = row_;
    for (; has_new_cell(); cell = sheet_->cells.lower_bound({done, 0})) {
      rows += repeated_element(unedited, kRowsRepeated, cell->first.row - done);
      rows += repeated_element(row_element(cell->first.row, stale_columns), kRowsRepeated, 1);
      done = cell->first.row + 1;
    }
    splices_.push_back(
        replacing(xml_, element, rows + repeated_element(unedited, kRowsRepeated, end.row - done)));
  }

  // With the new cells of that row.
  std::string row_element(size_t row, const std::set<size_t>& stale_columns) const {
    auto cell = sheet_->cells.lower_bound({row, 0});
    const auto is_before = [&](size_t column) {
      return cell != sheet_->cells.end() && cell->first < Address{row, column};
    };
    std::string xml;
    const auto add = [&](const WrittenCell& old) {
      const size_t end = old.column + old.repeats;
      const auto stale = stale_columns.lower_bound(old.column);
      const std::string kept = stale != stale_columns.end() && *stale < end
                                   ? element_holding(without_value(old.tag), old.others)
                                   : std::string(old.whole);
      size_t done = old.column;
      for (; is_before(end); ++cell) {
        xml += repeated_element(kept, kColumnsRepeated, cell->first.column - done);
        xml += open_document_cell(old, cell->second);
        done = cell->first.column + 1;
      }
      xml += done == old.column && old.repeats == 1
                 ? kept
                 : repeated_element(kept, kColumnsRepeated, end - done);
    };
    std::ranges::for_each(cells_, add);
    if (is_before(kSheetColumns)) {
      constexpr std::string_view kBlank = "<table:table-cell/>";
      const size_t last = std::prev(sheet_->cells.lower_bound({row + 1, 0}))->first.column;
      add({width(), last + 1 - width(), "", kBlank, kBlank});
    }
    return element_holding(row_tag_, xml);
  }

  std::string_view xml_;
  const WorkbookChanges& changes_;
  const XmlEvents events_{
      .open = [this](auto name, const auto& attributes) { open(name, attributes); },
      .close = [this](std::string_view name) { close(name); }};
  XmlParser parser_{events_};
  Splices splices_;

  bool in_spreadsheet_ = false;
  size_t table_depth_ = 0;
  size_t sheets_ = 0;
  // Null if nothing on it changes.
  const SheetChanges* sheet_ = nullptr;
  size_t row_ = 0;
  size_t row_repeats_ = 1;
  std::string_view row_tag_;
  std::vector<WrittenCell> cells_;
  size_t cell_depth_ = 0;
  std::string_view child_tag_;
};

}  // namespace

Splices edit_open_document(std::string_view xml, const WorkbookChanges& changes) {
  return DocumentEditor(xml, changes).run();
}

}  // namespace tare::io
