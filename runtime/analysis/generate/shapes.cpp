// Tells types apart as far as a game's code must.
#include "runtime/analysis/generate/shapes.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "compiler/model/build.h"

namespace tare::generate {

std::string_view kind_name(const Type& type) {
  switch (type.kind) {
    case TypeKind::Bool:
      return "bool";
    case TypeKind::Text:
      return "text";
    case TypeKind::Choice:
      return "choice";
    case TypeKind::Dice:
      return "dice";
    case TypeKind::Row:
      return "row";
    case TypeKind::List:
      return "list";
    default:
      return "number";
  }
}

std::string shape_of(const Type& type) {
  std::string shape(kind_name(type));
  if (type.is(TypeKind::Row)) shape += std::to_string(type.table);
  if (type.is(TypeKind::List)) shape += '<' + shape_of(type.item()) + '>';
  if (type.is(TypeKind::Dice))
    shape += fmt::format("{}/{}", type.size.numerator, type.size.denominator);
  if (type.is(TypeKind::Choice)) {
    for (const std::string& name : *type.names) shape += fmt::format(" {}:{}", name.size(), name);
  }
  return type.optional ? shape + '?' : shape;
}

const Type& leaf_of(const Type& type) {
  return type.is(TypeKind::List) ? leaf_of(type.item()) : type;
}

bool is_scaled(const Type& type) {
  return leaf_of(type).is(TypeKind::Number) && !leaf_of(type).size.is_one();
}

bool belongs_to_sim(const Type& type) {
  return type.runs != Runs::None || leaf_of(type).is(TypeKind::Record) ||
         leaf_of(type).is(TypeKind::Address);
}

bool needs_tare(const Expr& formula) {
  bool found = formula.simulates;
  std::unordered_set<const Expr*> seen;
  walk(formula, seen, [&](const Expr& part) {
    found = found || family_of(part.op) == Family::Sim || belongs_to_sim(part.type);
  });
  return found;
}

bool goes_by_position(const Table& table) {
  return table.keys.empty() || std::ranges::any_of(table.keys, [&](int key) {
           const Type& type = table.columns[key].type;
           return type.is(TypeKind::List) || type.is(TypeKind::Dice) || type.optional;
         });
}

std::vector<ExprPtr> index_keys(const Model& model, const ExprPtr& row) {
  if (!row->type.is(TypeKind::Row)) return {row};
  const Table& table = model.tables[row->type.table];
  if (goes_by_position(table)) return {build::arithmetic(Op::Position, {row})};
  std::vector<ExprPtr> keys;
  for (const int key : table.keys) {
    for (ExprPtr& part : index_keys(model, build::column(model, row, key)))
      keys.push_back(std::move(part));
  }
  return keys;
}

}  // namespace tare::generate
