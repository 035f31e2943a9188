// Lays the records of each table out as rows, under the `from:` names of their fields.
#include <algorithm>

#include "runtime/tables/tree/outline.h"
#include "runtime/tables/tree/read_tree.h"
#include "runtime/tables/tree/records.h"
#include "runtime/tables/tree/scalars.h"

namespace tare::io {
namespace {

using namespace tree;

// Past this, names are data rather than fields.
constexpr size_t kMostFields = 1'000;

// `kLone` is an element with text in it, of which another record may have several.
enum Shape : uint8_t { kPlain = 1, kLone = 2, kList = 4, kRecord = 8, kNestedList = 16 };

int shape_of(const Node& value) {
  if (value.is_object()) return kRecord;
  if (value.kind == Node::Array) {
    const auto is_nested = [](const Node& item) { return item.own_value().nested(); };
    return std::ranges::any_of(value.items, is_nested) ? kNestedList : kList;
  }
  if (value.kind == Node::Null || value.is_record()) return 0;
  return value.role == Node::Element || value.role == Node::OwnText ? kLone : kPlain;
}

template <class Visit>
void for_each_cell(const Spot& record, Visit visit) {
  const Node& node = *record.node;
  if (record.has_own_name()) {
    visit(std::string(kKeyField), Node{.kind = Node::Text, .text = node.name->first});
  }
  if (!node.nested() && !node.is_record()) visit(std::string(kValueField), node);
  for_each_field(node, visit);
}

// Of too many fields, leaves out those in the fewest records, and all that are as rare as one of
// those. Gives how many that is.
size_t drop_rarest(std::vector<std::string>& fields, const std::map<std::string, size_t>& uses,
                   size_t records) {
  const size_t all = fields.size();
  if (all <= kMostFields) return 0;
  std::vector<size_t> counts;
  counts.reserve(all);
  for (const std::string& field : fields) counts.push_back(uses.at(field));
  std::ranges::sort(counts, std::greater{});
  // Where none is commoner than the rest, the first are kept.
  if (const size_t too_few = counts[kMostFields];
      too_few < counts.front() && 2 * too_few < records) {
    std::erase_if(fields, [&](const std::string& field) { return uses.at(field) <= too_few; });
  }
  fields.resize(std::min(fields.size(), kMostFields));
  return all - fields.size();
}

// In the order in which they first occur, without those that no one column can hold.
std::vector<std::string> readable_fields(const Document& document,
                                         const std::vector<const Spot*>& records,
                                         FoundTable& table) {
  std::vector<std::string> fields;
  std::map<std::string, int> shapes;
  std::map<std::string, size_t> uses;
  for (const Spot* record : records) {
    for_each_cell(*record, [&](const std::string& name, const Node& value) {
      if (document.from_unity && is_unity_bookkeeping(name)) return;
      if (!shapes.contains(name)) fields.push_back(name);
      shapes[name] |= shape_of(value);
      ++uses[name];
    });
  }
  const auto lies_in_list = [&](const std::string& name) {
    for (size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
      const auto outer = shapes.find(name.substr(0, dot));
      if (outer != shapes.end() && (outer->second & kNestedList) != 0) return true;
      if (outer != shapes.end() && outer->second == (kLone | kList)) return true;
    }
    return false;
  };
  std::erase_if(fields, [&](const std::string& name) {
    if (name.empty() || lies_in_list(name)) return true;
    const int shape = shapes[name];
    if (((shape & kPlain) != 0 && shape >= kList) || ((shape & kLone) != 0 && shape >= kRecord)) {
      table.mixed_fields.insert(name);
      return true;
    }
    if ((shape & kNestedList) != 0) table.nested_lists.insert(name);
    return shape >= kRecord;
  });
  table.spare_fields = drop_rarest(fields, uses, records.size());
  return fields;
}

Cell cell_for(const Node& value, Sheet& sheet) {
  Cell cell{sheet.texts.emplace_back(value.nested() ? list_cell(items_of(value), '.')
                                                    : plain_cell(value, '.'))};
  const auto number = value.kind == Node::Number ? parse_number(cell.text, '.') : std::nullopt;
  return number ? Cell{cell.text, CellType::Number, number->value} : cell;
}

void lay_out(const Document& document, const std::vector<const Spot*>& records, size_t most_rows,
             FoundTable& table) {
  Sheet& sheet = table.cells;
  sheet.name = document.title;
  std::map<std::string, size_t> positions;
  sheet.rows.emplace_back();
  for (const std::string& field : readable_fields(document, records, table)) {
    positions.emplace(field, positions.size());
    sheet.rows.front().push_back({sheet.texts.emplace_back(field)});
  }
  table.columns_of_cells.emplace_back();
  std::vector<uint32_t> lines = {1};
  for (const Spot* record : records) {
    if (sheet.rows.size() >= most_rows) break;
    lines.push_back(record->node->line);
    std::map<size_t, Cell> cells;
    for_each_cell(*record, [&](const std::string& name, const Node& value) {
      const auto position = positions.find(name);
      if (position != positions.end()) cells[position->second] = cell_for(value, sheet);
    });
    sheet.rows.emplace_back();
    table.columns_of_cells.emplace_back();
    for (const auto& [column, cell] : cells) {
      sheet.rows.back().push_back(cell);
      table.columns_of_cells.back().push_back(column);
    }
  }
  sheet.place = [file = document.name, lines](std::optional<size_t> row, std::optional<size_t>) {
    return Place{row && *row < lines.size() ? line_place(file, lines[*row]) : file};
  };
}

// The options that pick each table, and whether it is a minor one.
std::vector<FoundTable> tables_to_sample(const Document& document, const FileOptions& options) {
  std::vector<FoundTable> tables;
  if (options.path || options.sheet) {
    tables.push_back({options});
  } else if (document.syntax == Syntax::CastleDb) {
    for (const Node& sheet : document.root.items)
      tables.emplace_back(FoundTable{options}).options.sheet = sheet.name->first;
  } else {
    for (const TablePath& found : tables_in(document)) {
      tables.push_back({options, found.minor});
      if (!found.path.empty()) tables.back().options.path = found.path;
    }
  }
  return tables;
}

}  // namespace

std::vector<FoundTable> sample_tree(const DataFile& source, const FileOptions& options,
                                    size_t most_rows, Syntax syntax) {
  FileBytes file(source, {});
  const Document document(file, {.options = options}, syntax);
  std::vector<FoundTable> tables = tables_to_sample(document, options);
  for (FoundTable& table : tables) {
    const RecordSet set(document, path_of_records(document, table.options, {}));
    if (const auto problem = set.dead_end(); problem && options.path) throw Error(*problem);
    table.has_fields = true;
    lay_out(document, set.records(), most_rows, table);
  }
  return tables;
}

}  // namespace tare::io
