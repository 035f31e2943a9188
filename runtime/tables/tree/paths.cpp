// Matches each step as a header is matched, or as a position in a list.
#include "runtime/tables/tree/paths.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/tables/cells/number_text.h"
#include "runtime/tables/layout/header.h"
#include "runtime/tables/tree/outline.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::io::tree {
namespace {

// Going through this many fields is quicker than sorting them.
constexpr size_t kFewFields = 64;

const std::string& loose_name_of(const Node* field) { return field->name->second; }

const Node* item_at(const Node& array, std::string_view step) {
  const size_t position = parse_count(step).value_or(0);
  return position >= 1 && position <= array.items.size() ? &array.items[position - 1] : nullptr;
}

std::string_view after(std::string_view path, std::string_view step) {
  return path.substr(std::min(step.size() + 1, path.size()));
}

}  // namespace

const Spot* Spot::parent() const {
  // Whether there are several of an element must not change what lies around it.
  if (node->role == Node::Element) return above->node->role == Node::Repeats ? above->above : above;
  for (const Spot* spot = above; spot != nullptr; spot = spot->above) {
    if (spot->is_item) return spot;
  }
  const Spot* around = is_item ? above->above : above;
  while (around != nullptr && !around->node->is_object()) around = around->above;
  return around;
}

std::string Spot::path(const Spot* from) const {
  if (above == nullptr || this == from) return {};
  if (above->node->kind == Node::Array) {
    return step_into(above->path(from), std::to_string(node - above->node->items.data() + 1));
  }
  const std::string& name = node->name->first;
  return step_into(above->path(from), utf8::is_text(name) ? name : excerpt(name));
}

Reached PathFinder::follow(const Spot& from, std::string_view path) {
  Reached reached;
  walk(from, path, nullptr, reached);
  return reached;
}

void PathFinder::walk(const Spot& from, std::string_view path, const Spot* item, Reached& reached) {
  if (path.empty()) return reached.spots.push_back(&from);
  const Node& node = *from.node;
  const auto go = [&](const Node& next, std::string_view rest, bool is_item) {
    const Spot& spot = spots_.emplace_back(Spot{&next, &from, is_item});
    walk(spot, rest, is_item ? &spot : item, reached);
  };
  const std::string_view step = path.substr(0, path.find('.'));
  if (node.role == Node::Element) {
    if (step == "*") return walk_items_of_element(from, after(path, step), reached);
    if (step == "1") return walk(from, after(path, step), item, reached);
  }
  if (node.role == Node::Repeats && step != "*" && !parse_count(step)) {
    reached.gathered = true;
    for (const Node& next : node.items) go(next, path, true);
    return;
  }
  if (step == "*" && node.nested()) {
    for (const Node& next : node.items) go(next, after(path, step), true);
    return;
  }
  if (node.kind == Node::Array) {
    if (const Node* next = item_at(node, step)) return go(*next, after(path, step), false);
  } else if (node.is_record()) {
    // A field's own name may have dots in it.
    for (std::string_view name = path;; name = name.substr(0, name.rfind('.'))) {
      if (const Node* field = member(node, name, reached))
        return go(*field, after(path, name), false);
      if (name.size() == step.size()) break;
    }
    reached.misses.push_back({&node, path, &from});
  }
  if (reached.other_shape == nullptr && !can_take(node, step)) reached.other_shape = &from;
  if (item != nullptr) reached.empty_items.push_back({item, reached.spots.size()});
}

void PathFinder::walk_items_of_element(const Spot& from, std::string_view rest, Reached& reached) {
  const auto go = [&](const Node& next, const Spot* above) {
    const Spot& spot = spots_.emplace_back(Spot{&next, above, true});
    walk(spot, rest, &spot, reached);
  };
  if (is_only_item(*from.node, rest)) return go(*from.node, from.above);
  for (const Node& field : from.node->items) {
    if (field.role == Node::Repeats) {
      const Spot& list = spots_.emplace_back(Spot{&field, &from});
      for (const Node& next : field.items) go(next, &list);
    } else if (field.role != Node::Attribute && field.role != Node::OwnText) {
      go(field, &from);
    }
  }
}

// `weapon.*.hit` means the one `<weapon>`, but `weapons.*.hit` those inside `<weapons>`.
bool PathFinder::is_only_item(const Node& element, std::string_view rest) {
  if (!element.own_value().text.empty()) return true;
  const std::string next = loose_name(rest.substr(0, rest.find('.')));
  const auto has_next = [&](const Node& node) { return !fields_like(node, next).empty(); };
  if (!rest.empty() && has_next(element)) return true;
  return element.is_object() && document_.repeated.contains(element.name) &&
         std::ranges::none_of(element.items, [&](const Node& field) {
           return field.role == Node::Repeats ? std::ranges::any_of(field.items, has_next)
                                              : field.is_object() && has_next(field);
         });
}

bool PathFinder::holds_nothing(const Node& node) const {
  if (node.nested()) return node.items.empty();
  const std::string_view text = trim(node.text);
  if (text.empty() || std::ranges::count(blank_texts_, text) > 0) return true;
  // A program may write the placeholder `-1` as `-1.0`.
  if (node.kind != Node::Number || blank_texts_.empty()) return false;
  const std::optional<SpelledNumber> number = parse_number(text, '.');
  return number && any_spells(blank_texts_, number->value);
}

// Whether the step, which found nothing, could have found something in a value of this shape.
bool PathFinder::can_take(const Node& node, std::string_view step) const {
  if (holds_nothing(node)) return true;
  const bool is_position = parse_count(step).has_value();
  // An element may go without an attribute, and there may be fewer of it.
  if (node.role == Node::Element &&
      (is_position || document_.attributes.contains(loose_name(step))))
    return true;
  if (!node.is_object()) return node.kind == Node::Array && is_position;
  // Numbers may also be the names of fields.
  return !is_position || wanted_.find(step)->second.found ||
         std::ranges::any_of(node.items, [](const Node& field) {
           return parse_count(field.name->first).has_value();
         });
}

std::span<const Node* const> PathFinder::fields_like(const Node& object, const std::string& loose) {
  if (object.items.size() <= kFewFields) {
    few_fields_.clear();
    for (const Node& field : object.items) {
      if (loose_name_of(&field) == loose) few_fields_.push_back(&field);
    }
    return few_fields_;
  }
  std::vector<const Node*>& sorted = sorted_fields_[&object];
  if (sorted.empty()) {
    sorted = items_of(object);
    std::ranges::stable_sort(sorted, {}, loose_name_of);
  }
  return std::ranges::equal_range(sorted, loose, {}, loose_name_of);
}

const Node* PathFinder::member(const Node& object, std::string_view name, Reached& reached) {
  auto known = wanted_.find(name);
  if (known == wanted_.end()) known = wanted_.emplace(name, Wanted{loose_name(name)}).first;
  Wanted& wanted = known->second;
  const std::span<const Node* const> fields = fields_like(object, wanted.loose);
  const auto is_exact = [&](const Node* field) { return field->name->first == name; };
  const bool has_exact = std::ranges::any_of(fields, is_exact);
  const Node* found = nullptr;
  for (const Node* field : fields) {
    if (has_exact && !is_exact(field)) {
      wanted.others.insert(field->name);
      has_met_two_spellings_ = true;
    }
    if (wanted.others.contains(field->name)) continue;
    if (found != nullptr) reached.rivals = {found, field};
    found = field;
  }
  if (found != nullptr) {
    wanted.found = true;
    followed_.insert(found->name);
  }
  return found;
}

std::vector<const Spot*> PathFinder::records_in(const std::vector<const Spot*>& tables) {
  std::vector<const Spot*> records;
  for (const Spot* table : tables) {
    const Node& node = *table->node;
    if (node.kind == Node::Array || (node.is_object() && node.role != Node::Element &&
                                     !table->is_item && node.holds_only_objects())) {
      for (const Node& item : node.items) {
        if (item.kind != Node::Null)
          records.push_back(&spots_.emplace_back(Spot{&item, table, true}));
      }
    } else if (node.kind != Node::Null) {
      records.push_back(table);
    }
  }
  return records;
}

bool may_be_one_or_many(const Spot* table) {
  const Node& node = *table->node;
  return node.is_object() && node.role != Node::Element && !table->is_item && !node.items.empty() &&
         node.holds_only_objects();
}

std::string shape_in_words(std::string_view name, const Node& node) {
  const std::string subject = name.empty() ? "it" : fmt::format("`{}`", excerpt(name));
  switch (node.kind) {
    case Node::Array:
      return subject + " is a list in `[ ]`";
    case Node::Object:
      return subject + " is a record in `{ }`";
    case Node::Number:
      return fmt::format("{} is the number {}", subject, excerpt(node.text));
    case Node::Text:
      return fmt::format("{} is the text `{}`", subject, excerpt(node.text));
    default:
      return fmt::format("{} is `{}`", subject, excerpt(node.written));
  }
}

std::vector<std::string_view> steps_of(std::string_view path) {
  std::vector<std::string_view> steps;
  for (size_t start = 0; start <= path.size(); start += steps.back().size() + 1)
    steps.push_back(path.substr(start, path.find('.', start) - start));
  return steps;
}

std::string step_into(const std::string& path, std::string_view name) {
  return path + (path.empty() ? "" : ".") + std::string(name);
}

}  // namespace tare::io::tree
