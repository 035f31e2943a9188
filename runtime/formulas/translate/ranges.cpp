// Reads a range as a column of a table where it is one, and otherwise cell by cell.
#include <fmt/format.h>

#include <algorithm>

#include "runtime/formulas/translate/functions.h"
#include "runtime/formulas/translate/translator.h"

namespace tare::formulas {
namespace {

constexpr size_t kMostListedCells = 120;

}  // namespace

Translator::Range Translator::Range::part(size_t top, size_t left, size_t height,
                                          size_t width) const {
  Range smaller = *this;
  smaller.area.first = {area.first.row + top, area.first.column + left};
  smaller.area.last = {smaller.area.first.row + height - 1, smaller.area.first.column + width - 1};
  return smaller;
}

std::optional<Translator::Range> Translator::range(const Node& node) const {
  if (node.kind == NodeKind::Reference)
    return Range{area_of(node.reference, cell_.address), node.reference};
  if (node.kind != NodeKind::Array) return {};
  const auto width = static_cast<size_t>(node.number);
  if (node.operands.size() % width != 0)
    throw Untranslatable{"the rows of its array differ in length"};
  return Range{{0, {}, {node.operands.size() / width - 1, width - 1}}, {.is_range = true}, &node};
}

Translator::Range Translator::required_range(const Node& node) const {
  if (const std::optional<Range> cells = range(node)) return *cells;
  throw Untranslatable{node.kind == NodeKind::Call
                           ? fmt::format("it takes a range from `{}`", node.text)
                           : "it has no cells where a range belongs"};
}

std::optional<Translator::Range> Translator::range_within(const Node& node) const {
  if (const std::optional<Range> cells = range(node))
    return cells->reference.is_range ? cells : std::nullopt;
  Arguments values = node.operands;
  if (node.kind == NodeKind::Call && find_function(aggregate_functions(), node.text) != nullptr)
    return {};
  if (node.kind == NodeKind::Call && find_function(lookup_functions(), node.text) != nullptr) {
    values = values.first(node.text.ends_with("LOOKUP") || node.text.ends_with("MATCH")
                              ? std::min<size_t>(values.size(), 1)
                              : 0);
  }
  for (const Node& operand : values) {
    if (const std::optional<Range> cells = range_within(operand)) return cells;
  }
  return {};
}

// Nothing if the area has anything but the table's records and typed words.
std::optional<size_t> Translator::labels_around(const MappedTable& table, const Area& area) {
  if (const auto known = labels_.find(area); known != labels_.end()) return known->second;
  const Area used = book_.used_part(area);
  const bool is_unbroken = table.lines.back() - table.lines.front() + 1 == table.lines.size();
  size_t labels = 0;
  for (size_t line = table.line_of(used.first); line <= table.line_of(used.last); ++line) {
    if (table.record_at(line)) {
      if (is_unbroken) line = table.lines.back();
      continue;
    }
    const CellId cell = table.cell_at(line, table.field_of(area.first));
    const io::Cell saved = book_.saved(cell);
    if (!saved.blank() &&
        (saved.type != io::CellType::Text || mapping_.table_with(cell) != nullptr))
      return labels_[area] = std::nullopt;
    labels += saved.blank() ? 0 : 1;
  }
  return labels_[area] = labels;
}

std::optional<Translator::Strip> Translator::strip(const Range& cells) {
  const Area& area = cells.area;
  if (cells.array != nullptr || !cells.reference.is_range) return {};
  for (const MappedTable& table : mapping_.tables) {
    Strip found{&table, table.field_of(area.first), table.line_of(area.first),
                table.line_of(area.last)};
    if (table.sheet != area.sheet || found.field != table.field_of(area.last) ||
        !table.fields.contains(found.field))
      continue;
    if (found.first_line > table.lines.back() || found.last_line < table.lines.front()) continue;
    const std::optional<size_t> labels = labels_around(table, area);
    if (!labels) return {};
    const bool may_move = is_repeated_ && home_->transposed == table.transposed;
    found.first_moves = may_move && moves(cells.reference, false);
    found.last_moves = may_move && moves(cells.reference, true);
    // One cell of the formula's own row, or of the same row elsewhere.
    if (found.first_moves && found.last_moves && found.first_line == found.last_line) return {};
    found.labels = *labels;
    return found;
  }
  return {};
}

size_t Translator::listed_size(const Range& cells) {
  const Area area = cells.array != nullptr ? cells.area : book_.used_part(cells.area);
  const uint64_t size =
      uint64_t{area.height()} * (area.height() == 1 ? area.width() : cells.area.width());
  if (size > kMostListedCells)
    throw Untranslatable{"it reads a long range that is not a column of one table"};
  return static_cast<size_t>(size);
}

Phrase Translator::item_of(const Range& cells, size_t index) {
  const io::Address address{cells.area.first.row + index / cells.area.width(),
                            cells.area.first.column + index % cells.area.width()};
  if (cells.array == nullptr)
    return cell_value({cells.area.sheet, address},
                      moves(cells.reference, false) && moves(cells.reference, true));
  return value(cells.array->operands[address.row * static_cast<size_t>(cells.array->number) +
                                     address.column]);
}

Phrase Translator::value(const Range& cells) {
  const Area& area = cells.area;
  if (!cells.reference.is_range || (walks_.empty() && area.is_cell())) return item_of(cells, 0);
  if (walks_.empty()) {
    // Outside an array formula, a column stands for its cell in the formula's own row.
    const io::Address own = area.width() == 1 ? io::Address{cell_.address.row, area.first.column}
                                              : io::Address{area.first.row, cell_.address.column};
    const bool is_line = cells.array == nullptr && (area.width() == 1 || area.height() == 1);
    if (!is_line || !area.contains({area.sheet, own}) || book_.formula(cell_)->written->is_array)
      throw Untranslatable{"it uses a range as one value"};
    return cell_value({area.sheet, own},
                      home_ != nullptr && home_->transposed == (area.width() != 1));
  }
  const Walk walk = walks_.back();
  if (area.height() != walk.range.area.height() || area.width() != walk.range.area.width())
    throw Untranslatable{"its ranges differ in size"};
  if (!walk.strip) return item_of(cells, walk.index);
  const std::optional<Strip> own = strip(cells);
  if (!own || !own->lines_up_with(*walk.strip))
    throw Untranslatable{"it pairs the rows of different tables"};
  return field_of({walk.variable}, *own->table, own->field);
}

std::string Translator::row_variable() const {
  return walks_.empty() ? "r" : fmt::format("r{}", walks_.size() + 1);
}

Translator::Series Translator::series(const Range& cells, const std::function<Item()>& item) {
  const size_t depth = walks_.size();
  walks_.push_back({cells, strip(cells), row_variable()});
  Series made;
  if (const Walk walk = walks_.back(); walk.strip) {
    try {
      Item one = item();
      one.condition = infix(covers(*walk.strip, walk.variable), "and", one.condition);
      made = {{std::move(one)},
              fmt::format("for {} in {}", walk.variable, walk.strip->table->name),
              walk.strip->labels};
    } catch (const Untranslatable&) {
      // Short ranges that do not line up can still be paired cell by cell.
      if (uint64_t{cells.area.height()} * cells.area.width() > kMostListedCells) throw;
      walks_.resize(depth + 1);
      walks_.back().strip.reset();
    }
  }
  for (size_t index = 0, size = made.clause.empty() ? listed_size(cells) : 0; index < size;
       ++index) {
    walks_.back().index = index;
    made.items.push_back(item());
  }
  walks_.pop_back();
  return made;
}

}  // namespace tare::formulas
