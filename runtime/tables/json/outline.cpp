// Tells collections of records from the objects that only wrap or group things.
#include "runtime/tables/json/outline.h"

#include <algorithm>

#include "runtime/tables/write_table.h"
#include "support/text/strings.h"

namespace tare::io::json {
namespace {

// An object that wraps tables has few values of its own, such as a version and a date.
constexpr int kMostWrapperFields = 3;
// Bounds the work where names that are really data make every path different.
constexpr size_t kMostTables = 200;

bool is_record_list(const Node& node) {
  return node.kind == Node::Array && std::ranges::any_of(node.items, &Node::is_object) &&
         std::ranges::all_of(node.items, [](const Node& item) {
           return item.is_object() || item.kind == Node::Null;
         });
}

bool has_plain_field(const Node& object) {
  return !std::ranges::all_of(object.items, &Node::nested);
}

bool share_a_field(std::span<const Node> records) {
  std::map<const Name*, const Node*> owners;
  for (const Node& record : records) {
    for (const Node& field : record.items) {
      if (owners.emplace(field.name, &record).first->second != &record) return true;
    }
  }
  return false;
}

bool is_collection(const Node& node) {
  if (!node.is_object()) return is_record_list(node);
  if (node.items.empty() || !node.holds_only_objects()) return false;
  return share_a_field(node.items) || std::ranges::all_of(node.items, [](const Node& record) {
           return has_plain_field(record) && std::ranges::none_of(record.items, is_record_list);
         });
}

class TableSearch {
 public:
  std::vector<TablePath> tables;

  void search(const Node& node, const std::string& path, bool minor) {
    if (minor ? is_record_list(node) : is_collection(node)) {
      add({path, minor});
      for (const Node& record : node.items) search(record, step_into(path, "*"), true);
    } else if (node.is_object()) {
      for (const Node& field : node.items) {
        if (field.nested()) search(field, step_into(path, field.name->first), minor);
      }
    }
  }

 private:
  void add(TablePath table) {
    if (tables.size() < kMostTables &&
        std::ranges::count(tables, table.path, &TablePath::path) == 0) {
      tables.push_back(std::move(table));
    }
  }
};

}  // namespace

std::vector<TablePath> tables_in(const Node& root) {
  const auto plain_fields = std::ranges::count(root.items, false, &Node::nested);
  TableSearch found;
  const bool one_record = root.is_object() && plain_fields > kMostWrapperFields;
  found.search(root, "", one_record);
  std::vector<TablePath>& tables = found.tables;
  if (tables.empty() || (root.is_object() && plain_fields > 0)) {
    tables.push_back({"", !tables.empty() && !one_record});
  }
  std::ranges::stable_sort(tables, {}, &TablePath::minor);
  return std::move(tables);
}

void for_each_field(const Node& record,
                    const std::function<void(const std::string& name, const Node& value)>& visit,
                    const std::string& path) {
  for (size_t position = 1; const Node& field : record.items) {
    const std::string name =
        step_into(path, field.name != nullptr ? field.name->first : std::to_string(position));
    visit(name, field);
    if (field.is_object()) for_each_field(field, visit, name);
    ++position;
  }
}

std::string plain_cell(const Node& value, char mark) {
  // Godot writes infinity so.
  if (value.written == "1e99999") return "inf";
  if (value.written == "-1e99999") return "-inf";
  std::string text(trim(value.text));
  if (value.kind == Node::Number) std::ranges::replace(text, '.', mark);
  return text;
}

std::string list_cell(const std::vector<const Node*>& items, char mark) {
  List texts;
  for (const Node* item : items) texts.emplace_back(plain_cell(*item, mark));
  return to_json(texts);
}

std::vector<const Node*> items_of(const Node& list) {
  std::vector<const Node*> items;
  items.reserve(list.items.size());
  for (const Node& item : list.items) items.push_back(&item);
  return items;
}

}  // namespace tare::io::json
