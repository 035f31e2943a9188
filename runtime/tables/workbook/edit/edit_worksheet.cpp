// Rewrites the `c` elements of an Excel sheet that change. Text goes into the cell itself, so the
// workbook's shared strings stay as they are.
#include <fmt/format.h>

#include "runtime/tables/edit/xml_text.h"
#include "runtime/tables/workbook/edit/edit_workbook.h"
#include "support/text/strings.h"

namespace tare::io {
namespace {

// Excel writes what XML cannot hold as `_x000D_`, so such a text needs its `_` escaped too.
std::string excel_text(std::string_view text) {
  std::string escaped;
  for (const char letter : with_replaced(text, "_x", "_x005F_x")) {
    const bool is_plain =
        static_cast<unsigned char>(letter) >= ' ' || letter == '\n' || letter == '\t';
    escaped += is_plain ? std::string(1, letter) : fmt::format("_x{:04X}_", int{letter});
  }
  return escaped_xml(escaped);
}

std::string untyped_tag(std::string_view tag) {
  return with_attribute(with_attribute(tag, "t", {}), "vm", {});
}

std::string excel_cell(std::string_view tag, const SheetValue& value) {
  const std::string prefix = prefix_of(tag);
  if (value.kind == SheetValue::Blank) return element_holding(untyped_tag(tag), "");
  if (value.kind == SheetValue::Text) {
    return element_holding(
        with_attribute(untyped_tag(tag), "t", "inlineStr"),
        fmt::format("<{0}is><{0}t>{1}</{0}t></{0}is>", prefix, excel_text(value.text)));
  }
  const bool says_number = tag.find(" t=\"n\"") != std::string_view::npos;
  const std::string typed = value.kind == SheetValue::Bool ? with_attribute(tag, "t", "b")
                            : says_number                  ? std::string(tag)
                                                           : untyped_tag(tag);
  return element_holding(typed, fmt::format("<{0}v>{1}</{0}v>", prefix, value.text));
}

class WorksheetEditor {
 public:
  WorksheetEditor(std::string_view xml, const SheetChanges& changes)
      : xml_(xml), changes_(changes) {}

  Splices run() {
    parser_.feed(xml_, true);
    return std::move(splices_);
  }

 private:
  struct ColumnStyle {
    size_t first;
    size_t last;
    std::string style;
  };

  void open(std::string_view name, const XmlAttributes& attributes) {
    const std::string_view tag = parser_.event_in(xml_);
    if (name == "col") {
      column_styles_.push_back({parse_count(attributes["min"]).value_or(0),
                                parse_count(attributes["max"]).value_or(0),
                                std::string(attributes["style"])});
    }
    in_data_ = in_data_ || name == "sheetData";
    if (!in_data_) return;
    if (name == "row") {
      next_ = {parse_count(attributes["r"]).value_or(next_row_ + 1) - 1, 0};
      next_row_ = next_.row + 1;
      row_tag_ = tag;
      row_style_ = attributes.is_true("customFormat") ? attributes["s"] : "";
    } else if (name == "c") {
      const std::optional<Corner> corner = parse_corner(attributes["r"]);
      at_ = corner && corner->row > 0 ? Address{corner->row - 1, corner->column - 1} : next_;
      if (const std::string added = cells_before(at_); !added.empty())
        splices_.push_back(replacing(xml_, tag.substr(0, 0), added));
      next_ = {at_.row, at_.column + 1};
      next_row_ = at_.row + 1;
      cell_tag_ = tag;
    } else if (name == "v" || name == "is") {
      result_tag_ = tag;
    }
  }

  void close(std::string_view name) {
    in_data_ = in_data_ && name != "sheetData";
    if (!in_data_) return;
    const std::string_view tag = parser_.event_in(xml_);
    const auto from = [&](std::string_view start) {
      return std::string_view(start.data(), tag.data() + tag.size() - start.data());
    };
    if (name == "row") {
      const std::string added = cells_before({next_.row, kSheetColumns});
      if (added.empty()) return;
      splices_.push_back(tag.empty() ? replacing(xml_, row_tag_, element_holding(row_tag_, added))
                                     : replacing(xml_, tag.substr(0, 0), added));
    } else if (const auto cell = changes_.cells.find(at_);
               name == "c" && cell != changes_.cells.end()) {
      splices_.push_back(
          replacing(xml_, from(cell_tag_), excel_cell(cell_tag_, cell->second.value)));
    } else if ((name == "v" || name == "is") && !cell_tag_.empty() &&
               changes_.stale.contains(at_)) {
      splices_.push_back(replacing(xml_, cell_tag_, untyped_tag(cell_tag_)));
      splices_.push_back(replacing(xml_, from(result_tag_), ""));
    }
  }

  // The new cells of this row that have no element, up to `end`.
  std::string cells_before(Address end) const {
    std::string added;
    for (auto cell = changes_.cells.lower_bound({end.row, next_.row == end.row ? next_.column : 0});
         cell != changes_.cells.end() && cell->first < end; ++cell) {
      std::string style = row_style_;
      for (const ColumnStyle& columns : column_styles_) {
        if (style.empty() && cell->first.column + 1 >= columns.first &&
            cell->first.column < columns.last)
          style = columns.style;
      }
      std::string tag =
          fmt::format("<{}c r=\"{}\"/>", prefix_of(row_tag_), address_text(cell->first));
      if (!style.empty()) tag = with_attribute(tag, "s", style);
      added += excel_cell(tag, cell->second.value);
    }
    return added;
  }

  std::string_view xml_;
  const SheetChanges& changes_;
  const XmlEvents events_{
      .open = [this](auto name, const auto& attributes) { open(name, attributes); },
      .close = [this](std::string_view name) { close(name); }};
  XmlParser parser_{events_};
  Splices splices_;

  std::vector<ColumnStyle> column_styles_;
  bool in_data_ = false;
  Address at_;
  // Where a cell or a row goes that does not say.
  Address next_;
  size_t next_row_ = 0;
  std::string_view row_tag_ = "<row/>";
  std::string row_style_;
  std::string_view cell_tag_;
  std::string_view result_tag_;
};

}  // namespace

Splices edit_worksheet(std::string_view xml, const SheetChanges& changes) {
  return WorksheetEditor(xml, changes).run();
}

}  // namespace tare::io
