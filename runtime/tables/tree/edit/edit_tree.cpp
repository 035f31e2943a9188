// Finds each cell's field as the reader does, and replaces its value.
#include <fmt/format.h>

#include "runtime/tables/edit/text_file.h"
#include "runtime/tables/edit/xml_text.h"
#include "runtime/tables/layout/spelling.h"
#include "runtime/tables/tree/edit/new_fields.h"
#include "runtime/tables/tree/edit/value_spelling.h"
#include "runtime/tables/tree/fields.h"
#include "runtime/tables/tree/parsers.h"
#include "runtime/tables/tree/read_tree.h"
#include "runtime/tables/tree/records.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

using namespace tree;

class TreeEditor {
 public:
  TreeEditor(const TableSpec& spec, const Document& document)
      : spec_(spec),
        document_(document),
        text_(document.text),
        path_(path_of_records(document, spec.options, spec.declared)),
        set_(document, path_, spec.options.missing),
        finder_(document, spec.options.missing),
        new_fields_(document) {}

  Splices run(std::span<const CellEdit> edits) {
    std::set<std::string> sources;
    for (const CellEdit& edit : edits) sources.insert(source_of(edit.column));
    // This teaches the finder which spellings are different fields.
    for (const std::string& source : sources) {
      for (const Spot* record : set_.records()) find_field(finder_, *record, source);
    }
    const Spot top{&document_.root};
    for (const CellEdit& edit : edits) {
      edit_ = &edit;
      if (spec_.is_one_value) {
        edit_field(top, path_);
      } else {
        edit_field(*set_.records().at(edit.place.site.origin), source_of(edit.column));
      }
    }
    new_fields_.write(splices_);
    return std::move(splices_);
  }

 private:
  size_t offset(const char* position) const { return position - text_.data(); }

  void edit_field(const Spot& record, const std::string& source) {
    const Reached reached = find_field(finder_, record, source);
    if (source.ends_with(kKeyField) ||
        (source.starts_with('$') && reached.spots.empty() && reached.misses.empty()))
      throw edit_->refusal("it is the name of a record, not a value in one");
    if (gathers(source, reached)) {
      const List one(1, edit_->value);
      const List& items = edit_->value.is<List>() ? edit_->value.as<List>() : one;
      if (!reached.empty_items.empty() || items.size() != reached.spots.size())
        throw edit_->refusal(
            "its items lie in separate records, and Tare adds or removes no record");
      for (size_t at = 0; at < items.size(); ++at) edit_value(*reached.spots[at], items[at]);
    } else if (!reached.spots.empty()) {
      edit_value(*reached.spots.front(), edit_->value);
    } else if (!reached.misses.empty()) {
      add_field(*reached.misses.back().spot, reached.misses.back().rest, {}, edit_->value);
    } else {
      throw edit_->refusal("the record or list that it belongs in is not there, or is too short");
    }
  }

  // A change inside what YAML uses again would be a change to the original.
  void require_own(const Spot* spot) const {
    for (; spot != nullptr && document_.syntax == Syntax::Yaml; spot = spot->above) {
      if (spot->node->role != Node::Alias && spot->node->role != Node::Merged) continue;
      throw edit_->refusal(
          fmt::format("`{}` only stands for a part of the file that is written elsewhere",
                      excerpt(spot->path())),
          "change that part, or write this one out in full");
    }
  }

  void add_field(const Spot& record, std::string_view path, const Node& like, const Value& value) {
    require_own(&record);
    if (document_.syntax == Syntax::Xml && value.is<List>())
      throw edit_->refusal("the record has no item to show how they are written");
    new_fields_.add(record, path,
                    spelled_in(document_, like, in_castle_db(record, path, value), *edit_), *edit_);
  }

  // An enumeration's name is kept as its number.
  Value in_castle_db(const Spot& record, std::string_view field, const Value& value) const {
    const auto columns = document_.columns_of_record.find(record.node->written.data());
    if (columns == document_.columns_of_record.end() || !value.is<std::string>()) return value;
    for (const Node& column : columns->second->items) {
      const Node* name = column.field("name");
      if (name == nullptr || loose_name(name->text) != loose_name(field)) continue;
      const std::vector<std::string_view> choices = castle_db_choices(column);
      const auto choice = std::ranges::find(choices, value.as<std::string>());
      if (choice != choices.end()) return static_cast<double>(choice - choices.begin());
      if (choices.empty()) continue;
      throw edit_->refusal(
          fmt::format("CastleDB has no `{}` for that column", excerpt(value.as<std::string>())),
          "it has " + list_names(std::vector<std::string>(choices.begin(), choices.end())));
    }
    return value;
  }

  void edit_value(const Spot& spot, const Value& value) {
    const Node& node = spot.node->own_value();
    if (node.role == Node::Merged)
      return add_field(*spot.above, node.name->first, node.nested() ? Node{} : node, value);
    require_own(spot.above);
    if (node.role == Node::Choice)
      return replace(node, in_castle_db(*spot.above, node.name->first, value));
    const auto items = node.nested() ? list_items(node) : std::nullopt;
    if (items && value.is<List>() && node.role != Node::Alias)
      return edit_list(node, *items, value.as<List>());
    if (document_.syntax == Syntax::Xml && value.is<List>() && !node.nested()) {
      if (node.text.empty())
        throw edit_->refusal("the record has no item to show how they are written");
      if (node.role == Node::Element &&
          (document_.repeated.contains(node.name) || node.name->first == "li"))
        return edit_list(node, {&node}, value.as<List>());
    }
    replace(node, value);
  }

  void replace(const Node& node, const Value& value) {
    const bool is_xml = document_.syntax == Syntax::Xml;
    if (node.role == Node::Alias && document_.syntax == Syntax::Godot)
      throw edit_->refusal("it names another resource", "make this change in Godot");
    if (node.nested() && (is_xml || (document_.syntax != Syntax::Json && node.role != Node::Alias)))
      throw edit_->refusal("a list stands there, which Tare does not remove");
    std::string text = spelled_in(document_, node.nested() ? Node{} : node, value, *edit_);
    std::string_view old = node.written;
    if (node.role == Node::Attribute) old = old.substr(1, old.size() - 2);
    if (is_xml && node.role == Node::Element && node.text.empty())
      text = element_holding(with_attribute(start_tag_of(old), "xsi:nil", {}), text);
    // Where YAML has a name and nothing after it.
    if (old.empty() && !is_xml && !text.empty()) {
      if (text_.substr(offset(old.data())).starts_with(' ') &&
          end_of_line(text_, offset(old.data())) == offset(old.data()) + 1) {
        old = {old.data() + 1, 0};
      } else {
        text.insert(0, " ");
      }
    }
    splices_.push_back(replacing(text_, old, std::move(text)));
  }

  // What stands between two items of a list that has at least one.
  std::string item_gap(const Node& list, const std::vector<const Node*>& items) const {
    const Node& last = items.back()->own_value();
    const std::string_view line = start_of_line(text_, offset(last.written.data()));
    const std::string indent(line.substr(0, line.find_first_not_of(" \t")));
    const std::string new_line = std::string(line_end_of(text_)) + indent;
    if (document_.syntax == Syntax::Xml) {
      const std::string tag = fmt::format("<{}>", items.back()->name->first);
      return fmt::format("</{}{}{}", tag.substr(1), trim_ascii(line) == tag ? new_line : "", tag);
    }
    if (is_yaml_block(list))
      return std::string(line_end_of(text_)) +
             std::string(start_of_line(text_, offset(list.written.data())).size(), ' ') + "- ";
    if (line.size() == indent.size()) return "," + new_line;
    return items.size() > 1 && line.ends_with(',') ? "," : ", ";
  }

  bool is_yaml_block(const Node& list) const {
    return document_.syntax == Syntax::Yaml && !list.written.starts_with('[');
  }

  void edit_list(const Node& list, const std::vector<const Node*>& old, const List& items) {
    const bool is_xml = document_.syntax == Syntax::Xml;
    if (old.size() != items.size() && is_xml &&
        (items.empty() ||
         std::ranges::any_of(old, [](const Node* item) { return item->text.empty(); }))) {
      throw edit_->refusal(
          "its items are not plain elements, or none would be left to show how they are written");
    }
    for (size_t at = 0; at < std::min(old.size(), items.size()); ++at)
      replace(old[at]->own_value(), items[at]);
    if (old.size() == items.size()) return;
    const std::string_view written = list.written;
    if (items.empty() && is_yaml_block(list)) {
      const size_t start = text_.find_last_not_of(" \t\r\n", offset(written.data()) - 1) + 1;
      return splices_.push_back({start, offset(end_of(written)), " []"});
    }
    const size_t closing = offset(end_of(written)) - 1;
    if (items.empty())
      return splices_.push_back(
          {offset(written.data()) + written.find_first_of("[(") + 1, closing, ""});
    const size_t end = old.empty() ? closing : offset(end_of(old.back()->written));
    if (items.size() < old.size())
      return splices_.push_back({offset(end_of(old[items.size() - 1]->written)), end, ""});
    const std::string gap = old.empty() ? ", " : item_gap(list, old);
    std::string added;
    for (size_t at = old.size(); at < items.size(); ++at)
      added += (at == 0 ? "" : gap) +
               spelled_in(document_, old.empty() ? Node{} : *old.back(), items[at], *edit_);
    splices_.push_back({end, end, std::move(added)});
  }

  const TableSpec& spec_;
  const Document& document_;
  std::string_view text_;
  std::string path_;
  RecordSet set_;
  PathFinder finder_;
  NewFields new_fields_;
  const CellEdit* edit_ = nullptr;
  Splices splices_;
};

}  // namespace

Splices edit_tree(const FileToEdit& from, Syntax syntax) {
  FileBytes file(from.file, from.spec.declared);
  const Document document(file, from.spec, syntax);
  return TextFile(from, document.encoding)
      .in_own_bytes(TreeEditor(from.spec, document).run(from.edits));
}

}  // namespace tare::io
