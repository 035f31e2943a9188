// Lays types out in words.
#include "compiler/terms/layout.h"

#include <algorithm>

namespace tare::plan {

using kernel::Kind;

std::vector<Kind> part_kinds(const Type& type) {
  switch (type.kind) {
    case TypeKind::Number:
      return {Kind::Float};
    case TypeKind::Bool:
      return {Kind::Bool};
    case TypeKind::Dice:
      return {Kind::Float, Kind::Float, Kind::Float};
    case TypeKind::List:
      return {Kind::Int, Kind::Int};
    case TypeKind::Record: {
      std::vector<Kind> kinds;
      for (const Type& field : *type.parts) {
        const std::vector<Kind> words = word_kinds(field);
        kinds.insert(kinds.end(), words.begin(), words.end());
      }
      return kinds;
    }
    default:
      return {Kind::Int};
  }
}

std::vector<Kind> word_kinds(const Type& type) {
  std::vector<Kind> kinds = part_kinds(type);
  if (type.optional) kinds.push_back(Kind::Bool);
  return kinds;
}

std::vector<Kind> cycle_kinds(const Type& type) {
  std::vector<Kind> kinds = word_kinds(type);
  if (!type.is(TypeKind::Number)) kinds.push_back(Kind::Bool);
  return kinds;
}

bool holds_lists(const Type& type) {
  return type.is(TypeKind::List) ||
         (type.is(TypeKind::Record) && std::ranges::any_of(*type.parts, holds_lists));
}

}  // namespace tare::plan
