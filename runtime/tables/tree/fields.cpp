// Lets the column's declared type decide what a field's value means.
#include "runtime/tables/tree/fields.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <forward_list>

#include "runtime/tables/cells/number_text.h"
#include "runtime/tables/tree/outline.h"
#include "runtime/tables/tree/scalars.h"
#include "support/platform/glob.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::io::tree {
namespace {

// What a `*` gathered, with null for each item that lacks the field.
std::vector<const Node*> gathered(const Reached& reached) {
  std::vector<const Node*> items;
  size_t taken = 0;
  const auto take_until = [&](size_t end) {
    for (; taken < end; ++taken) items.push_back(reached.spots[taken]->node);
  };
  for (const EmptyItem& empty : reached.empty_items) {
    take_until(empty.spots_before);
    items.push_back(nullptr);
  }
  take_until(reached.spots.size());
  return items;
}

class FieldReading : FieldColumn, BatchCell {
 public:
  FieldReading(const FieldColumn& from, const BatchCell& into)
      : FieldColumn(from), BatchCell(into) {}

  void read(const Spot& record, const Reached& reached) {
    if (reached.rivals) return refuse(Flaw::RepeatedField, reached.rivals->second->name->first);
    if (const Spot* spot = reached.other_shape)
      return refuse(Flaw::OtherShape, shape_in_words(spot->path(&record), *spot->node));
    if (reached.spots.empty() && reached.empty_items.empty()) return batch.read(column, row, {});
    if (reached.spots.size() == 1 && source.ends_with(kKeyField)) {
      const Name* name = reached.spots.front()->node->name;
      if (name != nullptr && name->first != kKeyField)
        return batch.read(column, row, {trim(name->first)});
    }
    if (!gathers(source, reached)) return read_value(reached.spots.front()->node->own_value());
    if (!declared.list) return refuse(Flaw::List, source);
    if (!reached.empty_items.empty() && !declared.optional_items)
      return refuse(Flaw::ItemWithoutField, reached.empty_items.front().item->path(&record));
    read_list(gathered(reached));
  }

  void read_value(const Node& value) {
    if (value.nested()) {
      const auto items = declared.list ? list_items(value) : std::nullopt;
      if (items) return read_list(*items);
      return refuse(value.is_object() ? Flaw::Record : Flaw::List, source);
    }
    if (finder.holds_nothing(value)) return batch.read(column, row, {});
    const size_t packed =
        declared.list && document.from_unity ? packed_item_bytes(value, declared.kind) : 0;
    if (packed > 0) return read_items(unpacked_items(value.written, packed));
    batch.read(column, row, {cell_text(value)});
  }

 private:
  void refuse(Flaw flaw, const std::string& text) const { batch.refuse(column, row, flaw, text); }

  std::string_view cell_text(const Node& value) {
    if (declared.kind == CellKind::Text || declared.kind == CellKind::Choice)
      return trim(value.text);
    if (value.role == Node::Choice && is_amount(declared.kind)) return value.written;
    if (declared.kind == CellKind::Bool && document.syntax == Syntax::Yaml) {
      const std::string word = fold_case(value.text);
      if (word == "on" || word == "off") return word == "on" ? "true" : "false";
    }
    if (value.kind != Node::Number) return trim(value.text);
    return is_spelt_as_cell(value.text, mark) ? value.text
                                              : respelt_.emplace_front(plain_cell(value, mark));
  }

  void read_list(const std::vector<const Node*>& items) {
    std::vector<Cell> cells;
    cells.reserve(items.size());
    for (const Node* item : items) {
      if (item != nullptr && item->own_value().nested()) return refuse(Flaw::NestedItems, source);
      const bool missing =
          item == nullptr || (declared.optional_items && finder.holds_nothing(item->own_value()));
      cells.push_back({missing ? "" : cell_text(item->own_value())});
    }
    const bool takes_blanks = declared.optional_items || declared.kind == CellKind::Text;
    if (takes_blanks || std::ranges::none_of(cells, &Cell::blank))
      return batch.read_items(column, row, cells);
    std::vector<std::string_view> texts(items.size());
    std::ranges::transform(items, texts.begin(), &Node::written);
    refuse(Flaw::BlankItem, fmt::format("[{}]", fmt::join(texts, ", ")));
  }

  void read_items(const std::vector<std::string>& texts) const {
    std::vector<Cell> cells(texts.size());
    for (size_t item = 0; item < texts.size(); ++item) cells[item].text = texts[item];
    batch.read_items(column, row, cells);
  }

  std::forward_list<std::string> respelt_;
};

}  // namespace

std::string source_of(const ColumnSpec& column) {
  return column.position ? std::to_string(*column.position) : column.header.value_or(column.name);
}

std::vector<std::string> sources_of(const TableSpec& spec) {
  std::vector<std::string> sources(spec.columns.size());
  std::ranges::transform(spec.columns, sources.begin(), source_of);
  return sources;
}

const Spot* climb(const Spot* record, std::string_view& path) {
  while (record != nullptr && take(path, kParentStep)) record = record->parent();
  return record;
}

Reached find_field(PathFinder& finder, const Spot& record, std::string_view path) {
  finder.forget_spots();
  const Spot* start = climb(&record, path);
  if (start == nullptr) return {};
  if (path == kValueField || (path == kKeyField && start->node->name != nullptr)) return {{start}};
  Reached reached = finder.follow(*start, path);
  // A record of any shape may go without these.
  if (reached.spots.empty() && (path == kKeyField || path == kFileColumn)) return {};
  return reached;
}

const Spot& spot_to_show(const Spot& record, const Reached& reached) {
  if (reached.other_shape != nullptr) return *reached.other_shape;
  if (!reached.empty_items.empty()) return *reached.empty_items.front().item;
  return reached.spots.empty() ? record : *reached.spots.front();
}

Place record_place(const std::string& file, uint64_t line, const std::string& path) {
  return {line_place(file, line) + (path.empty() ? "" : ", record " + printable(path))};
}

std::vector<Cell> plain_cells(PathFinder& finder, const Spot& record,
                              std::span<const std::string> sources) {
  std::vector<Cell> cells;
  for (const std::string& source : sources) {
    const Reached reached = find_field(finder, record, source);
    cells.push_back(
        {reached.spots.size() == 1 ? trim(reached.spots[0]->node->own_value().text) : ""});
  }
  if (record.has_own_name()) cells.push_back({record.node->name->first});
  for (const Node& field : record.node->items) {
    if (field.kind == Node::Text && !is_numeric({field.text})) cells.push_back({trim(field.text)});
  }
  return cells;
}

bool gathers(std::string_view source, const Reached& reached) {
  return reached.gathered || source == "*" || source.starts_with("*.") || source.ends_with(".*") ||
         source.find(".*.") != std::string_view::npos;
}

std::optional<std::vector<const Node*>> list_items(const Node& value) {
  if (value.kind == Node::Array) return items_of(value);
  const Node* only = nullptr;
  for (const Node& field : value.items) {
    if (field.role == Node::Attribute) continue;
    if (only != nullptr) return {};
    only = &field;
  }
  if (only != nullptr && only->role == Node::Repeats) return items_of(*only);
  if (only != nullptr && only->role == Node::Element) return std::vector{only};
  return {};
}

void read_field(const FieldColumn& column, const Spot& record, const Reached& reached,
                const BatchCell& into) {
  FieldReading(column, into).read(record, reached);
}

void read_field(const FieldColumn& column, const Node& value, const BatchCell& into) {
  FieldReading(column, into).read_value(value);
}

}  // namespace tare::io::tree
