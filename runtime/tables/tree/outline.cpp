// Tells collections of records from the objects that only wrap or group things.
#include "runtime/tables/tree/outline.h"

#include <algorithm>
#include <array>

namespace tare::io::tree {
namespace {

// An object that wraps tables has few values of its own, such as a version and a date.
constexpr int kMostWrapperFields = 3;
// Bounds the work where names that are really data make every path different.
constexpr size_t kMostTables = 200;

bool is_record_list(const Node& node) {
  return node.kind == Node::Array && std::ranges::any_of(node.items, &Node::is_object) &&
         std::ranges::all_of(node.items, [](const Node& item) {
           return item.is_record() || item.kind == Node::Null;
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
  if (node.items.empty() || node.role == Node::Element || !node.holds_only_objects()) return false;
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

bool is_own_plain_field(const Node& field) {
  return !field.nested() && (field.name == nullptr || !is_unity_bookkeeping(field.name->first));
}

std::vector<TablePath> tables_under(const Node& top, const std::string& path) {
  if (top.items.size() == 1 && top.items[0].role == Node::Element && top.items[0].is_object())
    return tables_under(top.items[0], step_into(path, top.items[0].name->first));
  const auto plain_fields = std::ranges::count_if(top.items, is_own_plain_field);
  TableSearch found;
  const bool one_record = top.is_object() && plain_fields > kMostWrapperFields;
  found.search(top, path, one_record);
  std::vector<TablePath>& tables = found.tables;
  if (tables.empty() || (top.is_object() && plain_fields > 0)) {
    tables.push_back({path, !tables.empty() && !one_record});
  }
  return std::move(tables);
}

// A designer's numbers are in the scripts, rather than in the engine's own objects.
std::vector<TablePath> tables_in_unity(const Node& root) {
  constexpr std::string_view kScripts = "MonoBehaviour";
  std::vector<TablePath> tables;
  for (const Node& objects : root.items) {
    if (tables.size() >= kMostTables) break;
    for (TablePath& table : tables_under(objects, objects.name->first)) {
      table.minor = table.minor || objects.name->first != kScripts;
      tables.push_back(std::move(table));
    }
  }
  return tables;
}

}  // namespace

bool is_unity_bookkeeping(std::string_view path) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"m_ObjectHideFlags", "m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset",
       "m_PrefabParentObject", "m_PrefabInternal", "m_GameObject", "m_Enabled", "m_EditorHideFlags",
       "m_Script", "m_EditorClassIdentifier"});
  return std::ranges::count(kNames, path.substr(0, path.find('.'))) > 0;
}

std::vector<TablePath> tables_in(const Document& document) {
  std::vector<TablePath> tables =
      document.from_unity ? tables_in_unity(document.root) : tables_under(document.root, "");
  std::ranges::stable_sort(tables, {}, &TablePath::minor);
  return tables;
}

void for_each_field(const Node& record,
                    const std::function<void(const std::string& name, const Node& value)>& visit,
                    const std::string& path) {
  for (size_t position = 1; const Node& field : record.items) {
    if (field.role == Node::OwnText && !path.empty()) continue;
    const std::string name =
        step_into(path, field.name != nullptr ? field.name->first : std::to_string(position));
    visit(name, field.own_value());
    if (field.is_object()) for_each_field(field, visit, name);
    ++position;
  }
}

std::vector<const Node*> items_of(const Node& list) {
  std::vector<const Node*> items;
  items.reserve(list.items.size());
  for (const Node& item : list.items) items.push_back(&item);
  return items;
}

}  // namespace tare::io::tree
