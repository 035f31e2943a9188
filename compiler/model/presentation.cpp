// Builds the formulas for keys and for shown text.
#include "compiler/model/presentation.h"

#include <algorithm>
#include <iterator>

#include "compiler/model/build.h"

namespace tare::build {
namespace {

bool holds_rows(const Type& type) {
  return type.is(TypeKind::Row) || type.is_member() ||
         (type.parts && std::ranges::any_of(*type.parts, holds_rows));
}

template <class Change>
ExprPtr for_each_item(const ExprPtr& list, const Change& change) {
  const Clause clause = over(list);
  return each({&clause, 1}, change(clause.variable));
}

// The text of a value that is not a row, a list or a record, without its measure.
ExprPtr simple_text(const ExprPtr& value, Op number_op) {
  switch (value->type.kind) {
    case TypeKind::Number:
      return spreading(number_op, Type::text(), {}, {value});
    case TypeKind::Dice:
      return spreading(Op::Show, Type::text(), {}, {value});
    case TypeKind::Bool:
      return choose(value, text("true"), text("false"));
    case TypeKind::Text:
      return value;
    default:
      return convert(value, Type::text().or_missing(value->type.optional));
  }
}

ExprPtr quoted_text(const Model& model, const ExprPtr& value);

ExprPtr bare_text(const Model& model, const ExprPtr& value) {
  const Type& type = value->type;
  if (type.is(TypeKind::Row) || type.is_member()) return key_text(model, value);
  if (type.is(TypeKind::List)) {
    const ExprPtr items = for_each_item(
        value, [&](const ExprPtr& one) { return fallback(quoted_text(model, one), text("none")); });
    return concatenate(
        {text("["), spreading(Op::Join, Type::text(), {}, {items, text(", ")}), text("]")});
  }
  if (!type.is(TypeKind::Record)) return simple_text(value, Op::Show);
  std::vector<ExprPtr> pieces;
  for (int index = 0; index < std::ssize(*type.names); ++index) {
    pieces.push_back(text((index == 0 ? "{" : ", ") + (*type.names)[index] + ": "));
    pieces.push_back(shown_text(model, field(value, index)));
  }
  pieces.push_back(text("}"));
  return concatenate(std::move(pieces));
}

ExprPtr quoted_text(const Model& model, const ExprPtr& value) {
  const ExprPtr bare = bare_text(model, value);
  return value->type.is_textual() ? concatenate({text("\""), bare, text("\"")}) : bare;
}

ExprPtr record_without_rows(const Model& model, const ExprPtr& value) {
  std::vector<ExprPtr> fields;
  fields.reserve(value->type.parts->size());
  for (int index = 0; index < std::ssize(*value->type.parts); ++index) {
    fields.push_back(without_rows(model, field(value, index)));
  }
  const ExprPtr rebuilt = record(*value->type.names, std::move(fields));
  return value->type.optional ? choose(present(value), rebuilt, none(rebuilt->type)) : rebuilt;
}

}  // namespace

std::vector<ExprPtr> key_parts(const Model& model, const ExprPtr& value) {
  if (value->type.is_member()) {
    std::vector<ExprPtr> parts;
    for (int index = 0; index < value->type.fixed_fields(); ++index)
      std::ranges::move(key_parts(model, field(value, index)), std::back_inserter(parts));
    return parts;
  }
  if (!value->type.is(TypeKind::Row)) return {value};
  const Table& table = model.tables[value->type.table];
  if (table.keys.empty()) return {arithmetic(Op::Position, {value})};
  std::vector<ExprPtr> parts;
  for (const int key : table.keys) {
    const std::vector<ExprPtr> inner = key_parts(model, column(model, value, key));
    parts.insert(parts.end(), inner.begin(), inner.end());
  }
  return parts;
}

ExprPtr key_text(const Model& model, const ExprPtr& value) {
  std::vector<ExprPtr> pieces;
  for (const ExprPtr& part : key_parts(model, value)) {
    if (!pieces.empty()) pieces.push_back(text(","));
    pieces.push_back(part->type.parts ? bare_text(model, part) : simple_text(part, Op::ExactText));
  }
  return pieces.size() == 1 ? pieces.front() : concatenate(std::move(pieces));
}

ExprPtr name_column(const Model& model, const ExprPtr& row) {
  const Table& table = model.tables[row->type.table];
  const int name = table.column_named("name");
  if (name < 0 || table.origin == Origin::Unfiltered || table.columns[name].key ||
      !table.columns[name].type.is(TypeKind::Text)) {
    return nullptr;
  }
  return column(model, row, name);
}

ExprPtr joined_key(const Model& model, std::span<const Clause> clauses) {
  std::vector<ExprPtr> pieces{text("")};
  for (const Clause& clause : clauses) {
    if (pieces.size() > 1) pieces.push_back(text(","));
    pieces.push_back(fallback(key_text(model, clause.variable), text("none")));
  }
  return concatenate(std::move(pieces));
}

ExprPtr without_rows(const Model& model, const ExprPtr& value) {
  if (!holds_rows(value->type)) return value;
  if (value->type.is(TypeKind::Record) && !value->type.is_member())
    return record_without_rows(model, value);
  if (value->type.is(TypeKind::List)) {
    return for_each_item(value, [&](const ExprPtr& one) { return without_rows(model, one); });
  }
  const std::vector<ExprPtr> parts = key_parts(model, value);
  return parts.size() == 1 ? without_rows(model, parts.front()) : key_text(model, value);
}

ExprPtr shown_text(const Model& model, const ExprPtr& value) {
  const std::string measure = value->type.format().measure;
  const ExprPtr bare = bare_text(model, value);
  return fallback(measure.empty() ? bare : concatenate({bare, text(" " + measure)}), text("none"));
}

}  // namespace tare::build
