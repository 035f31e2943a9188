// Keeps the columns' paths as a tree of steps.
#include "runtime/tables/tree/known_fields.h"

#include <utility>

#include "runtime/tables/layout/spelling.h"
#include "runtime/tables/tree/paths.h"
#include "support/text/strings.h"

namespace tare::io::tree {

KnownFields::KnownFields(std::span<const std::string> sources) {
  const auto is_plain = [](std::string_view step) {
    return !step.empty() && step != "*" && !step.starts_with('$') && !parse_count(step);
  };
  for (const std::string& source : sources) {
    std::vector<PathPart>& path = paths_.emplace_back();
    const std::vector<std::string_view> names = steps_of(source);
    if (!std::ranges::all_of(names, is_plain) || source.ends_with(kKeyField)) continue;
    for (size_t from = 0; const std::string_view name : names) {
      from = steps_[from].by_loose_name.emplace(loose_name(name), steps_.size()).first->second;
      if (from == steps_.size()) steps_.emplace_back();
      path.push_back({from});
    }
  }
}

bool KnownFields::search(const Node& record) {
  for (Step& step : steps_) step.value = nullptr;
  return search_in(record, steps_.front());
}

bool KnownFields::search_in(const Node& object, Step& from) {
  if (from.by_position.size() < object.items.size()) from.by_position.resize(object.items.size());
  bool is_known = true;
  for (size_t position = 0; const Node& field : object.items) {
    if (from.by_position[position].first != field.name)
      is_known &= learn(field.name, position, from);
    const size_t next = from.by_position[position++].second;
    if (next == kNoStep) continue;
    Step& step = steps_[next];
    is_known &= std::exchange(step.value, &field) == nullptr;
    if (field.is_object() && !step.by_loose_name.empty()) is_known &= search_in(field, step);
  }
  return is_known;
}

bool KnownFields::learn(const Name* name, size_t position, Step& from) {
  if (const auto known = from.by_name.find(name); known != from.by_name.end()) {
    from.by_position[position] = *known;
    return true;
  }
  // It may stand for several steps at once.
  if (name->second.find('.') != std::string::npos) return false;
  const auto wanted = from.by_loose_name.find(name->second);
  const size_t next = wanted == from.by_loose_name.end() ? kNoStep : wanted->second;
  from.by_position[position] = *from.by_name.emplace(name, next).first;
  return next == kNoStep;
}

bool KnownFields::lacks_field(size_t column) {
  for (PathPart& part : paths_[column]) {
    const Node* value = steps_[part.step].value;
    if (value == nullptr) return std::exchange(part.was_lacking, true);
    if (!value->is_object()) break;
  }
  return false;
}

}  // namespace tare::io::tree
