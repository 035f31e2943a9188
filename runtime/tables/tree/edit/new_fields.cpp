// Gathers a record's new fields, so that they get one separator each, and then spells them.
#include "runtime/tables/tree/edit/new_fields.h"

#include <fmt/format.h>

#include "runtime/tables/edit/xml_text.h"
#include "runtime/tables/layout/spelling.h"
#include "runtime/tables/tree/builder.h"
#include "runtime/tables/tree/edit/value_spelling.h"
#include "support/text/strings.h"

namespace tare::io::tree {
namespace {

std::string_view indent_of(std::string_view line) {
  return line.substr(0, line.find_first_not_of(" \t"));
}

// TOML's `cost.gold = 1` makes a record that has no text but its name.
bool is_dotted_toml(const Spot& record) {
  const std::string_view written = record.node->written;
  return record.above != nullptr && !written.starts_with('[') && !written.starts_with('{');
}

// Where a TOML table's last value ends, without those that lie under headers of their own. Null if
// it has none.
const char* end_of_toml_values(const Node& table) {
  const char* last = nullptr;
  for (const Node& field : table.items) {
    const Node& first =
        field.kind == Node::Array && !field.items.empty() ? field.items.front() : field;
    if (first.is_object() && first.written.starts_with('[')) continue;
    const bool is_dotted = field.is_object() && !field.written.starts_with('{');
    last =
        std::max(last, is_dotted ? end_of_toml_values(field) : end_of(field.written), std::less());
  }
  return last;
}

}  // namespace

NewFields::NewFields(const Document& document) : document_(document), text_(document.text) {
  for (const Name& name : document.names) names_.emplace(name.second, name.first);
}

void NewFields::add(const Spot& record, std::string_view path, std::string value,
                    const CellEdit& edit) {
  std::vector<std::string> steps;
  while (!path.empty()) {
    const std::string_view step = path.substr(0, path.find('.'));
    path.remove_prefix(std::min(step.size() + 1, path.size()));
    if (step == "*" || step.starts_with('$') || parse_count(step))
      throw edit.refusal("the list that it belongs in is not there, or is too short");
    const auto [first, last] = names_.equal_range(loose_name(step));
    const bool is_exact =
        std::any_of(first, last, [&](const auto& name) { return name.second == step; });
    steps.emplace_back(first == last || is_exact ? step : first->second);
  }
  const Spot* host = &record;
  for (; document_.syntax == Syntax::Toml && is_dotted_toml(*host); host = host->above)
    steps.insert(steps.begin(), host->node->name->first);
  const Node& node = *host->node;
  const bool is_section = document_.syntax == Syntax::Godot && !node.written.starts_with('{');
  if (is_section && (steps.size() > 1 || (node.role == Node::Alias && node.items.empty())))
    throw edit.refusal("the resource leaves out what it belongs in", "make this change in Godot");

  std::vector<NewField>* fields =
      &hosts_.try_emplace({node.written.data(), node.items.data()}, Host{node})
           .first->second.fields;
  if (document_.syntax == Syntax::Toml) {
    std::string key;
    for (const std::string& step : steps) key = step_into(key, spelled_name(document_, step));
    return fields->push_back({key, std::move(value)});
  }
  for (const std::string& step : steps) {
    auto field = std::ranges::find(*fields, step, &NewField::name);
    if (field == fields->end()) field = fields->insert(field, {step});
    if (&step == &steps.back()) field->value = value;
    fields = &field->fields;
  }
}

void NewFields::write(Splices& splices) const {
  for (const auto& [start, host] : hosts_) {
    if (document_.syntax == Syntax::Xml) {
      write_xml(host, splices);
    } else if (host.record.written.starts_with('{')) {
      write_in_braces(host, splices);
    } else {
      write_lines(host, splices);
    }
  }
}

std::string NewFields::one_line(const NewField& field, std::string_view equals) const {
  const bool is_spelled = equals == " = ";
  const std::string start =
      (is_spelled ? field.name : spelled_name(document_, field.name)) + std::string(equals);
  if (field.fields.empty()) return start + field.value;
  std::string inner;
  for (const NewField& one : field.fields)
    inner += (inner.empty() ? "" : ", ") + one_line(one, equals);
  return start + '{' + inner + '}';
}

void NewFields::write_in_braces(const Host& host, Splices& splices) const {
  const std::string_view written = host.record.written;
  const size_t closing = offset(end_of(written)) - 1;
  size_t after = offset(written.data()) + 1;
  bool has_fields = false;
  for (const Node& field : host.record.items) {
    if (field.role == Node::Merged) continue;
    has_fields = true;
    after = std::max(after, offset(end_of(field.written)));
  }
  // Past what closes a Godot call, of which the tree keeps only the inside.
  if (document_.syntax == Syntax::Godot) after = text_.find_first_not_of(')', after);
  const size_t first = text_.find_first_not_of(" \t\r\n", offset(written.data()) + 1);
  const bool is_tight = document_.syntax != Syntax::Yaml && has_fields &&
                        written.find(": ") == std::string_view::npos;
  const std::string_view equals = document_.syntax == Syntax::Toml ? " = " : is_tight ? ":" : ": ";
  const std::string_view rest = text_.substr(after, closing - after);
  const bool has_lines = has_fields && rest.find_first_of("\r\n") != std::string_view::npos &&
                         rest.find("/*") == std::string_view::npos;
  const std::string gap =
      has_lines ? std::string(line_end_of(text_)).append(indent_of(start_of_line(text_, first)))
      : equals == ":" ? ""
                      : " ";
  std::string added;
  for (const NewField& field : host.fields)
    added += (added.empty() ? "" : "," + gap) + one_line(field, equals);
  // All that it has is a YAML `<<`.
  if (!has_fields && !host.record.items.empty()) added += ", ";
  if (!has_lines) return splices.push_back({after, after, has_fields ? "," + gap + added : added});
  // A remark stays with the field that it is about.
  const bool ends_in_comma = trim_ascii(rest).starts_with(',');
  if (!ends_in_comma) splices.push_back({after, after, ","});
  const size_t end = end_of_line(text_, after);
  splices.push_back({end, end, gap + added + (ends_in_comma ? "," : "")});
}

void NewFields::write_lines(const Host& host, Splices& splices) const {
  const Node& record = host.record;
  const bool is_yaml = document_.syntax == Syntax::Yaml;
  const bool is_toml = document_.syntax == Syntax::Toml;
  const size_t start = offset(record.written.data());
  const char* last = is_toml                           ? end_of_toml_values(record)
                     : is_yaml || record.items.empty() ? end_of(record.written)
                                                       : end_of(record.items.back().written);
  const size_t after = last == nullptr ? start : offset(last);
  const std::string line_end(line_end_of(text_));
  const bool goes_first =
      last == nullptr && record.written.size() == text_.size() && record.name == nullptr;
  const std::string indent = is_yaml ? std::string(start_of_line(text_, start).size(), ' ')
                                     : std::string(indent_of(start_of_line(text_, after)));
  std::string added;
  for (const NewField& field : host.fields) {
    const std::string line = indent + one_line(field, is_yaml ? ": " : " = ");
    added += goes_first ? line + line_end : line_end + line;
  }
  const size_t at = goes_first ? 0 : end_of_line(text_, after);
  splices.push_back({at, at, std::move(added)});
}

bool NewFields::is_attribute(const NewField& field) const {
  return field.fields.empty() &&
         (field.name.starts_with('@') || document_.attributes.contains(loose_name(field.name)));
}

std::string NewFields::xml_element(const NewField& field) const {
  const std::string empty = fmt::format("<{}/>", field.name);
  if (field.fields.empty()) return element_holding(empty, field.value);
  std::string attributes;
  std::string content;
  for (const NewField& one : field.fields)
    (is_attribute(one) ? attributes : content) +=
        is_attribute(one) ? xml_attribute(one) : xml_element(one);
  const std::string tag = fmt::format("<{}{}/>", field.name, attributes);
  return content.empty() ? tag : element_holding(tag, content);
}

std::string NewFields::xml_attribute(const NewField& field) {
  return fmt::format(" {}=\"{}\"", field.name.substr(field.name.starts_with('@') ? 1 : 0),
                     with_replaced(with_replaced(field.value, "\"", "&quot;"), "\n", "&#10;"));
}

void NewFields::write_xml(const Host& host, Splices& splices) const {
  const std::string_view written = host.record.written;
  const std::string_view tag = start_tag_of(written);
  const bool is_empty = tag.ends_with("/>");
  const std::string_view content =
      written.substr(tag.size(), is_empty ? 0 : written.rfind('<') - tag.size());
  // What stands before its first element stands before each new one.
  const std::string_view spaces = content.substr(0, content.find_first_not_of(" \t\r\n"));
  const size_t line = spaces.find_last_of("\r\n");
  const std::string gap = line == std::string_view::npos
                              ? ""
                              : std::string(line_end_of(text_)).append(spaces.substr(line + 1));
  std::string attributes;
  std::string elements;
  for (const NewField& field : host.fields) {
    if (is_attribute(field)) {
      attributes += xml_attribute(field);
    } else {
      elements += gap + xml_element(field);
    }
  }
  const size_t in_tag = offset(tag.data()) + tag.find_last_not_of(" \t\r\n/>") + 1;
  splices.push_back({in_tag, in_tag, std::move(attributes)});
  if (elements.empty()) return;
  if (is_empty) {
    splices.push_back(
        {in_tag, offset(end_of(tag)), fmt::format(">{}</{}>", elements, tag_name_of(tag))});
  } else {
    const size_t at = offset(content.data()) + (content.find_last_not_of(" \t\r\n") + 1);
    splices.push_back({at, at, std::move(elements)});
  }
}

}  // namespace tare::io::tree
