// Follows the dotted paths of `path:` and `from:` through a JSON tree.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <span>
#include <unordered_map>

#include "runtime/io/json/document.h"

namespace tare::io::json {

inline constexpr std::string_view kKeyField = "$key";
inline constexpr std::string_view kValueField = "$value";
inline constexpr std::string_view kParentStep = "$parent.";

// A value, and the way to it from the top of the file.
struct Spot {
  const Node* node;
  const Spot* above = nullptr;
  // It is one of many that a `*` or a table stands for.
  bool is_item = false;

  // What `$parent` means, if there is anything around it.
  const Spot* parent() const;
  // "Unit.3.weapons.1"
  std::string path() const;
};

struct Reached {
  std::vector<const Spot*> spots;
  // Two fields that one step could mean; then `spots` is incomplete.
  std::optional<std::pair<const Node*, const Node*>> rivals;
};

// Spots stay valid until `forget_spots`.
class PathFinder {
 public:
  Reached follow(const Spot& from, std::string_view path);
  // The rows that the values at these spots hold.
  std::vector<const Spot*> records_in(const std::vector<const Spot*>& tables);
  void forget_spots() { spots_.clear(); }

 private:
  struct Wanted {
    std::string loose;
    // Spellings that were seen beside the exact one, and so name something else.
    std::set<const Name*> others;
  };

  void walk(const Spot& from, std::string_view path, Reached& reached);
  // Those of its fields whose loose name is this, in their order.
  std::span<const Node* const> fields_like(const Node& object, const std::string& loose);
  const Node* member(const Node& object, std::string_view name, Reached& reached);

  std::deque<Spot> spots_;
  std::map<std::string, Wanted, std::less<>> wanted_;
  // The fields of each wide object by loose name, so that no column goes through them all.
  std::unordered_map<const Node*, std::vector<const Node*>> sorted_fields_;
  std::vector<const Node*> few_fields_;
};

// "cost.gold", or just `name` at the top.
std::string step_into(const std::string& path, std::string_view name);

}  // namespace tare::io::json
