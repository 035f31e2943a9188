// CastleDB is JSON: a list of sheets, each with its columns and its lines.
#include <fmt/format.h>

#include "runtime/tables/tree/parsers.h"
#include "support/text/strings.h"

namespace tare::io::tree {
namespace {

std::string_view text_of_field(const Node& record, std::string_view name) {
  const Node* field = record.field(name);
  return field == nullptr ? "" : field->text;
}

// Gives each enumeration the name that its number stands for.
class CastleSheets {
 public:
  CastleSheets(Builder& builder, const Node& sheets) : builder_(builder) {
    for (const Node& sheet : sheets.items) {
      const Node* columns = sheet.field("columns");
      if (columns == nullptr) continue;
      Sheet& known = sheets_[std::string(text_of_field(sheet, "name"))];
      known.columns = columns;
      for (const Node& column : columns->items)
        known.choices[text_of_field(column, "name")] = castle_db_choices(column);
    }
  }

  // The columns of a list inside `mobs` are those of a sheet called `mobs@drops`.
  Node named(Node value, const std::string& sheet_name) {
    const auto sheet = sheets_.find(sheet_name);
    if (sheet == sheets_.end()) return value;
    if (value.is_object())
      builder_.document.columns_of_record[value.written.data()] = sheet->second.columns;
    std::vector<Node> items(value.items.begin(), value.items.end());
    for (Node& item : items) {
      if (item.nested()) {
        item = named(item, value.is_object() ? sheet_name + '@' + item.name->first : sheet_name);
      } else if (value.is_object() && item.kind == Node::Number) {
        const std::vector<std::string_view>& choices = sheet->second.choices[item.name->first];
        const size_t position = parse_count(item.text).value_or(choices.size());
        if (position >= choices.size()) continue;
        item.kind = Node::Text;
        item.role = Node::Choice;
        item.text = choices[position];
      }
    }
    value.items = builder_.kept<Node>(items);
    return value;
  }

 private:
  struct Sheet {
    const Node* columns = nullptr;
    std::map<std::string_view, std::vector<std::string_view>> choices;
  };

  Builder& builder_;
  std::map<std::string, Sheet> sheets_;
};

}  // namespace

std::vector<std::string_view> castle_db_choices(const Node& column) {
  std::string_view type = text_of_field(column, "typeStr");
  std::vector<std::string_view> choices;
  if (!take(type, "5:")) return choices;
  while (!type.empty()) {
    choices.push_back(type.substr(0, type.find(',')));
    type.remove_prefix(std::min(choices.back().size() + 1, type.size()));
  }
  return choices;
}

Node parse_castle_db(Builder& builder) {
  Node root = parse_json(builder);
  const Node* sheets = root.field("sheets");
  if (sheets == nullptr) {
    builder.fail(
        error("this is not a CastleDB file, since it has no `sheets`")
            .suggest("if it is other JSON, add `(format: \"json\")` after the file's name"),
        root.written.data());
  }
  CastleSheets known(builder, *sheets);
  std::vector<Node> tables;
  for (const Node& sheet : sheets->items) {
    const std::string name(text_of_field(sheet, "name"));
    const Node* lines = sheet.field("lines");
    if (lines == nullptr || name.empty() || name.find('@') != std::string::npos) continue;
    tables.push_back(known.named(*lines, name));
    tables.back().name = builder.name_for(name);
  }
  root.items = builder.kept<Node>(tables);
  return root;
}

}  // namespace tare::io::tree
