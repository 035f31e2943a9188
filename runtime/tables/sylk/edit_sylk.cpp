// Replaces the value in a cell's record, or adds a record for a blank cell.
#include <fmt/format.h>

#include <map>

#include "runtime/tables/edit/sheet_value.h"
#include "runtime/tables/edit/text_file.h"
#include "runtime/tables/sylk/read_sylk.h"
#include "runtime/tables/sylk/sylk_text.h"
#include "support/text/strings.h"

namespace tare::io {
namespace {

std::string value_field(const CellEdit& edit, std::string_view old) {
  const std::string text = sylk_text(old);
  const bool was_text = old.starts_with('"');
  const SheetValue value = sheet_value(edit, {text, was_text ? CellType::Text : CellType::Number},
                                       old == "TRUE" || old == "FALSE");
  if (value.kind == SheetValue::Blank) return "";
  if (value.kind == SheetValue::Bool) return value.text == "1" ? ";KTRUE" : ";KFALSE";
  if (value.kind == SheetValue::Number) return ";K" + value.text;
  const std::string escaped =
      with_replaced(with_replaced(value.text, "\n", "\x1b :"), "\r", "\x1b =");
  return ";K\"" + with_replaced(escaped, ";", ";;") + '"';
}

class SylkEditor {
 public:
  SylkEditor(std::string_view text, std::span<const CellEdit> edits) : text_(text) {
    for (const CellEdit& edit : edits) {
      if (!edit.place.cell.address.on_sheet()) throw edit.no_column_refusal();
      cells_[edit.place.cell.address] = {&edit};
    }
  }

  Splices run() {
    size_t end = 0;
    for (size_t start = 0; start < text_.size(); start = end + 1) {
      end = end_of_line(text_, start);
      const std::string_view line = trim_ascii(text_.substr(start, end - start));
      if (line.starts_with("C;") || line.starts_with("F;")) take_record(line, start);
      if (line != "E" && !line.starts_with("E;")) continue;
      add_records(start);
      break;
    }
    return std::move(splices_);
  }

 private:
  struct Wanted {
    const CellEdit* edit = nullptr;
    bool has_record = false;
    // Where a record for it would be in order.
    std::optional<size_t> room;
  };

  void take_record(std::string_view line, size_t start) {
    std::vector<size_t> starts;
    const std::vector<std::string> fields = split_record(line, &starts);
    starts.push_back(line.size());
    const Address before = at_;
    bool has_column = false;
    bool has_formula = false;
    std::optional<size_t> value;
    for (size_t field = 1; field < fields.size(); ++field) {
      const std::string_view letters = fields[field];
      if (letters.starts_with('X')) at_.column = parse_count(letters.substr(1)).value_or(1) - 1;
      if (letters.starts_with('Y')) at_.row = parse_count(letters.substr(1)).value_or(1) - 1;
      if (letters.starts_with('K') && !value) value = field;
      has_column = has_column || letters.starts_with('X');
      has_formula = has_formula || letters.starts_with('E') || letters.starts_with('S');
    }
    // A record put before one that leaves its column unsaid would move that.
    for (auto passed = cells_.upper_bound(before);
         has_column && passed != cells_.end() && passed->first < at_ &&
         passed->first.row == before.row;
         ++passed)
      passed->second.room = start;
    if (!line.starts_with('C')) return;
    const std::string_view field =
        value ? line.substr(starts[*value], starts[*value + 1] - starts[*value])
              : line.substr(line.size());
    const auto wanted = cells_.find(at_);
    // What a formula reads is not known here, so no saved result can be trusted.
    if (has_formula && value) splices_.push_back(replacing(text_, field, ""));
    if (wanted == cells_.end()) return;
    const CellEdit& edit = *wanted->second.edit;
    if (has_formula) throw edit.formula_refusal();
    wanted->second.has_record = true;
    splices_.push_back(
        replacing(text_, field, value_field(edit, value ? fields[*value].substr(1) : "")));
  }

  void add_records(size_t end) {
    for (const auto& [address, wanted] : cells_) {
      if (wanted.has_record) continue;
      const size_t at = wanted.room.value_or(end);
      splices_.push_back({at, at,
                          fmt::format("C;X{};Y{}{}{}", address.column + 1, address.row + 1,
                                      value_field(*wanted.edit, ""), line_end_of(text_))});
    }
  }

  std::string_view text_;
  std::map<Address, Wanted> cells_;
  Address at_;
  Splices splices_;
};

}  // namespace

Splices edit_sylk(const FileToEdit& from) {
  const TextFile text(from, from.spec.options.encoding);
  return text.in_own_bytes(SylkEditor(*text.text(), from.edits).run());
}

}  // namespace tare::io
