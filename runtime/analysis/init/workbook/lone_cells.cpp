// Picks the cells, and names each after its label.
#include "runtime/analysis/init/workbook/lone_cells.h"

#include <algorithm>
#include <map>

#include "runtime/analysis/init/names.h"
#include "runtime/analysis/init/workbook/form_labels.h"
#include "runtime/analysis/init/workbook/plain_columns.h"

namespace tare::init {
namespace {

constexpr size_t kLongestTotalsLabel = 20;
// A sheet of scattered numbers is no list of constants.
constexpr size_t kMostUnreadConstants = 200;
constexpr uint64_t kLargestListedRange = 120;

std::string first_function(const formulas::Node& node) {
  if (node.kind == formulas::NodeKind::Call) return node.text;
  return node.operands.empty() ? "" : first_function(node.operands.front());
}

class LoneCells {
 public:
  LoneCells(Book& book, const Usage& usage, BookDraft& draft)
      : book_(book), usage_(usage), draft_(draft), form_(book, usage, draft.mapping) {
    for (const io::DefinedName& name : book.file().names) {
      const auto area = name.name.starts_with("_xlnm")
                            ? std::nullopt
                            : book.area_named(name.formula, {0, name.origin});
      if (area && area->is_cell()) defined_.emplace(CellId{area->sheet, area->first}, name.name);
    }
    for (const Area& range : usage.ranges) {
      const Area used = book.used_part(range);
      if (uint64_t{used.height()} * used.width() > kLargestListedRange) continue;
      for (size_t row = used.first.row; row <= used.last.row; ++row) {
        for (size_t column = used.first.column; column <= used.last.column; ++column)
          in_ranges_.insert({used.sheet, {row, column}});
      }
    }
  }

  void add_sheet(size_t sheet, const std::function<bool(CellId)>& is_wanted) {
    const auto& rows = book_.sheet(sheet).rows;
    for (size_t row = 0; row < rows.size(); ++row) {
      for (size_t column = 0; column < rows[row].size(); ++column) {
        const CellId cell{sheet, {row, column}};
        const bool is_formula = book_.holds_formula(cell);
        if ((!is_formula && book_.saved(cell).blank()) ||
            draft_.mapping.table_with(cell) != nullptr || !is_wanted(cell))
          continue;
        if (is_formula ? !count_as_spare(cell) : is_constant(cell))
          labelled_.emplace_back(cell, label_of(cell));
      }
    }
  }

  // A label that several cells have gains their heading, table or sheet, and if need be their
  // address.
  void name_all() {
    tell_apart_by_headings();
    std::map<std::string, std::vector<CellId>> users;
    for (const auto& [cell, label] : labelled_) users[label.own].push_back(cell);
    for (const auto& [cell, found] : labelled_) {
      const std::string& label = found.own;
      const std::vector<CellId>& all = users[label];
      const auto on_sheet = std::ranges::equal_range(all, cell.sheet, {}, &CellId::sheet).size();
      const std::optional<size_t> table = block_with(cell);
      const bool is_shared = label.empty() || on_sheet < all.size() || draft_.taken.contains(label);
      std::string text = label;
      if (table && (is_shared || on_sheet > 1)) {
        text = draft_.tables[*table].draft.table + '_' + text;
      } else if (!found.borrowed.empty()) {
        text = found.borrowed + '_' + snake_case(io::address_text(cell.address));
      } else {
        if (is_shared)
          text = snake_case(book_.sheet_name(cell.sheet)) + (label.empty() ? "" : "_") + text;
        if (label.empty() || on_sheet > 1) text += '_' + snake_case(io::address_text(cell.address));
      }
      add_value(cell, is_valid_name(text) && draft_.taken.insert(text).second
                          ? text
                          : claim_name(text, "value", draft_.taken));
      draft_.values.back().remarks = found.remarks;
    }
  }

 private:
  void tell_apart_by_headings() {
    std::map<std::pair<size_t, std::string>, size_t> uses;
    const auto headed = [](const FormLabel& label) { return label.heading + '_' + label.own; };
    for (const auto& [cell, label] : labelled_) {
      ++uses[{cell.sheet, label.own}];
      ++uses[{cell.sheet, headed(label)}];
    }
    for (auto& [cell, label] : labelled_) {
      if (!label.heading.empty() && uses[{cell.sheet, label.own}] > 1 &&
          uses[{cell.sheet, headed(label)}] == 1)
        label.own = headed(label);
    }
  }

  // The table whose block has the cell, though not as a record.
  std::optional<size_t> block_with(CellId cell) const {
    for (size_t at = 0; at < draft_.tables.size(); ++at) {
      if (draft_.tables[at].block.area.contains(cell)) return at;
    }
    return {};
  }

  bool count_as_spare(CellId cell) {
    const std::optional<size_t> table = block_with(cell);
    if (!table || book_.saved(cell).aggregates || usage_.pointed_at.contains(cell)) return false;
    const formulas::MappedTable& mapped = draft_.mapping.tables[*table];
    if (mapped.line_of(cell.address) < mapped.lines.front()) return false;
    for (const auto& [field, name] : mapped.fields) {
      const CellId other = mapped.cell_at(mapped.line_of(cell.address), field);
      if (!book_.holds_formula(other) && !book_.saved(other).blank()) return false;
    }
    for (Carried& column : draft_.formulas) {
      if (column.table != table || column.field != mapped.field_of(cell.address)) continue;
      if (book_.formula(column.cells.back())->shape != book_.formula(cell)->shape) return false;
      ++column.spare_cells;
      return true;
    }
    return false;
  }

  bool is_constant(CellId cell) {
    const io::Cell saved = book_.saved(cell);
    if (saved.type > io::CellType::Percentage) return false;
    const bool is_text =
        saved.type == io::CellType::Text && saved.text != "TRUE" && saved.text != "FALSE";
    if (block_with(cell)) return (is_text ? usage_.pointed_at : usage_.cells).contains(cell);
    if (usage_.cells.contains(cell) || defined_.contains(cell)) return true;
    if (is_text) return false;
    return in_ranges_.contains(cell) ||
           (form_.is_labelled(cell) && ++unread_ <= kMostUnreadConstants);
  }

  FormLabel label_of(CellId cell) const {
    if (const auto name = defined_.find(cell); name != defined_.end())
      return {.own = snake_case(name->second), .remarks = form_.label_of(cell).remarks};
    if (const std::optional<size_t> table = block_with(cell)) {
      const formulas::MappedTable& mapped = draft_.mapping.tables[*table];
      const size_t line = mapped.line_of(cell.address);
      std::string label;
      for (const auto& [field, name] : mapped.fields) {
        if (label.empty()) label = snake_case(form_.words_at(mapped.cell_at(line, field)));
      }
      if (label.size() > kLongestTotalsLabel) label.clear();
      if (label.empty() && book_.holds_formula(cell))
        label = snake_case(first_function(book_.formula(cell)->tree));
      if (line < mapped.lines.front()) label = "header";
      const auto field = mapped.fields.find(mapped.field_of(cell.address));
      return {.own = (label.empty() ? "total" : label) + '_' +
                     (field == mapped.fields.end() ? mapped.name : field->second.name)};
    }
    return form_.label_of(cell);
  }

  void add_value(CellId cell, const std::string& name) {
    const io::Cell saved = book_.saved(cell);
    DraftColumn input{.spec = {.name = name},
                      .cells = {saved},
                      .left_out = saved.type > io::CellType::Percentage};
    if (saved.text == "TRUE" || saved.text == "FALSE") input.spec.kind = CellKind::Bool;
    if (saved.is_number())
      input.spec.kind =
          saved.type == io::CellType::Percentage ? CellKind::Percent : CellKind::Number;
    formulas::MappedName& mapped = draft_.mapping.values[cell] = {name, sort_of_input(input, {})};
    draft_.values.push_back({cell, std::move(input)});
    if (book_.holds_formula(cell))
      draft_.formulas.push_back({.name = &mapped, .saved_sort = mapped.sort, .cells = {cell}});
  }

  Book& book_;
  const Usage& usage_;
  BookDraft& draft_;
  FormLabels form_;
  std::map<CellId, std::string> defined_;
  std::set<CellId> in_ranges_;
  std::vector<std::pair<CellId, FormLabel>> labelled_;
  size_t unread_ = 0;
};

}  // namespace

void draft_lone_cells(Book& book, const Usage& usage, const std::function<bool(CellId)>& is_wanted,
                      BookDraft& draft) {
  LoneCells cells(book, usage, draft);
  for (size_t sheet = 0; sheet < book.sheet_count(); ++sheet) cells.add_sheet(sheet, is_wanted);
  cells.name_all();
}

}  // namespace tare::init
