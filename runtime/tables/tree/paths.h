// Follows the dotted paths of `path:` and `from:` through a tree.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "runtime/tables/tree/document.h"

namespace tare::io::tree {

inline constexpr std::string_view kKeyField = "$key";
inline constexpr std::string_view kParentStep = "$parent.";

// A value, and the way to it from the top of the file.
struct Spot {
  const Node* node;
  const Spot* above = nullptr;
  // It is one of many that a `*` or a table stands for.
  bool is_item = false;

  // Whether it is one of many, each under a name that `$key` gives.
  bool has_own_name() const {
    return is_item && node->name != nullptr && above->node->role != Node::Repeats;
  }
  // What `$parent` means, if there is anything around it.
  const Spot* parent() const;
  // "Unit.3.weapons.1", starting at the top unless it lies inside `from`.
  std::string path(const Spot* from = nullptr) const;
};

// A record that lacks the field which `rest` starts with.
struct Miss {
  const Node* record;
  std::string_view rest;
  const Spot* spot;
};

// An item of a `*` in which the rest of the path leads nowhere.
struct EmptyItem {
  const Spot* item;
  size_t spots_before;
};

struct Reached {
  std::vector<const Spot*> spots;
  // Two fields that one step could mean; then `spots` is incomplete.
  std::optional<std::pair<const Node*, const Node*>> rivals;
  // The first value that the next step cannot go into, such as a number in place of a record.
  const Spot* other_shape = nullptr;
  std::vector<EmptyItem> empty_items;
  std::vector<Miss> misses;
  // It went through repeated elements, as if by a `*`.
  bool gathered = false;
};

// Spots stay valid until `forget_spots`.
class PathFinder {
 public:
  // `blank_texts` are the values that mean blank.
  PathFinder(const Document& document, std::span<const std::string> blank_texts)
      : document_(document), blank_texts_(blank_texts) {}

  Reached follow(const Spot& from, std::string_view path);
  // The rows that the values at these spots hold.
  std::vector<const Spot*> records_in(const std::vector<const Spot*>& tables);
  void forget_spots() { spots_.clear(); }
  // Before other values take the places of those that it has seen.
  void forget_values() {
    if (!sorted_fields_.empty()) sorted_fields_ = {};
  }
  // Whether a path has gone through a field of this name.
  bool has_followed(const Name* name) const { return followed_.contains(name); }
  const std::unordered_set<const Name*>& followed() const { return followed_; }
  // Whether a record has had two spellings of a name, which changes how all others are read.
  bool has_met_two_spellings() const { return has_met_two_spellings_; }
  // Whether it is `null`, empty or a placeholder, and so holds nothing that could be lost.
  bool holds_nothing(const Node& node) const;

 private:
  struct Wanted {
    std::string loose;
    // Spellings that were seen beside the exact one, and so name something else.
    std::set<const Name*> others;
    bool found = false;
  };

  // `item` is what the last `*` stood for.
  void walk(const Spot& from, std::string_view path, const Spot* item, Reached& reached);
  // Takes a `*` at an element, which may be the only one of a list.
  void walk_items_of_element(const Spot& from, std::string_view rest, Reached& reached);
  bool is_only_item(const Node& element, std::string_view rest);
  bool can_take(const Node& node, std::string_view step) const;
  // Those of its fields whose loose name is this, in their order.
  std::span<const Node* const> fields_like(const Node& object, const std::string& loose);
  const Node* member(const Node& object, std::string_view name, Reached& reached);

  const Document& document_;
  std::span<const std::string> blank_texts_;
  std::unordered_set<const Name*> followed_;
  bool has_met_two_spellings_ = false;
  std::deque<Spot> spots_;
  std::map<std::string, Wanted, std::less<>> wanted_;
  // The fields of each wide object by loose name, so that no column goes through them all.
  std::unordered_map<const Node*, std::vector<const Node*>> sorted_fields_;
  std::vector<const Node*> few_fields_;
};

// Whether it is a record of records, which could be one row or several.
bool may_be_one_or_many(const Spot* table);

// "`cost` is the number 700", where `name` is "cost".
std::string shape_in_words(std::string_view name, const Node& node);

// "cost" and "gold" for "cost.gold". There is always one.
std::vector<std::string_view> steps_of(std::string_view path);
// "cost.gold", or just `name` at the top.
std::string step_into(const std::string& path, std::string_view name);

}  // namespace tare::io::tree
