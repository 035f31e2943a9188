// Lays the records of each table out as rows, under the `from:` names of their fields.
#include <algorithm>

#include "runtime/tables/json/outline.h"
#include "runtime/tables/json/read_json.h"
#include "runtime/tables/json/records.h"

namespace tare::io {
namespace {

using namespace json;

// Past this, names are data rather than fields.
constexpr size_t kMostFields = 1'000;

enum Shape : uint8_t { kPlain = 1, kList = 2, kNested = 4 };

int shape_of(const Node& value) {
  if (!value.nested()) return value.kind == Node::Null ? 0 : kPlain;
  return value.is_object() || std::ranges::any_of(value.items, &Node::nested) ? kNested : kList;
}

template <class Visit>
void for_each_cell(const Spot& record, Visit visit) {
  const Node& node = *record.node;
  if (record.is_item && node.name != nullptr) {
    visit(std::string(kKeyField), Node{.kind = Node::Text, .text = node.name->first});
  }
  if (!node.nested()) visit(std::string(kValueField), node);
  for_each_field(node, visit);
}

// In the order in which they first occur, without those that no one column can hold.
std::vector<std::string> readable_fields(const std::vector<const Spot*>& records,
                                         std::set<std::string>& mixed) {
  std::vector<std::string> fields;
  std::map<std::string, int> shapes;
  for (const Spot* record : records) {
    for_each_cell(*record, [&](const std::string& name, const Node& value) {
      if (!shapes.contains(name)) fields.push_back(name);
      shapes[name] |= shape_of(value);
    });
  }
  for (const auto& [name, shape] : shapes) {
    if ((shape & kPlain) != 0 && shape != kPlain) mixed.insert(name);
  }
  std::erase_if(fields,
                [&](const std::string& name) { return name.empty() || shapes[name] > kList; });
  fields.resize(std::min(fields.size(), kMostFields));
  return fields;
}

Cell cell_for(const Node& value, Sheet& sheet) {
  Cell cell{sheet.texts.emplace_back(value.nested() ? list_cell(items_of(value), '.')
                                                    : plain_cell(value, '.'))};
  const auto number = value.kind == Node::Number ? parse_number(cell.text, '.') : std::nullopt;
  return number ? Cell{cell.text, CellType::Number, number->value} : cell;
}

Sheet sheet_of(const Document& document, const std::vector<const Spot*>& records, size_t most_rows,
               std::set<std::string>& mixed) {
  Sheet sheet;
  sheet.name = document.title;
  std::map<std::string, size_t> positions;
  sheet.rows.emplace_back();
  for (const std::string& field : readable_fields(records, mixed)) {
    positions.emplace(field, positions.size());
    sheet.rows.front().push_back({sheet.texts.emplace_back(field)});
  }
  std::vector<uint32_t> lines = {1};
  for (const Spot* record : records) {
    if (sheet.rows.size() >= most_rows) break;
    std::vector<Cell>& row = sheet.rows.emplace_back(positions.size());
    lines.push_back(record->node->line);
    for_each_cell(*record, [&](const std::string& name, const Node& value) {
      const auto position = positions.find(name);
      if (position != positions.end()) row[position->second] = cell_for(value, sheet);
    });
  }
  sheet.place = [file = document.name, lines](std::optional<size_t> row, std::optional<size_t>) {
    return Place{row && *row < lines.size() ? line_place(file, lines[*row]) : file};
  };
  return sheet;
}

std::vector<FoundTable> sample_tables(const std::string& path, const FileOptions& options,
                                      size_t most_rows, Dialect dialect) {
  FileBytes file(path, {});
  const Document document(file, {.options = options}, dialect);
  std::vector<FoundTable> tables;
  for (const TablePath& table :
       options.path ? std::vector<TablePath>{{*options.path}} : tables_in(document.root)) {
    const RecordSet set(document, table.path);
    if (const auto problem = set.dead_end(); problem && options.path) throw Error(*problem);
    std::set<std::string> mixed;
    Sheet cells = sheet_of(document, set.records(), most_rows, mixed);
    tables.push_back({options, table.minor, std::move(cells), true, std::move(mixed)});
    if (!table.path.empty()) tables.back().options.path = table.path;
  }
  return tables;
}

}  // namespace

std::vector<FoundTable> sample_json(const std::string& path, const FileOptions& options,
                                    size_t most_rows) {
  return sample_tables(path, options, most_rows, Dialect::OneValue);
}

std::vector<FoundTable> sample_json_lines(const std::string& path, const FileOptions& options,
                                          size_t most_rows) {
  return sample_tables(path, options, most_rows, Dialect::Lines);
}

}  // namespace tare::io
