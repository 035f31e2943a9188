// Builds formulas without checking them.
#include "compiler/model/build.h"

#include <algorithm>
#include <unordered_set>

namespace tare::build {

ExprPtr constant(Value value, Type type, Span span) {
  return make(
      {.op = Op::Constant, .type = std::move(type), .span = span, .value = std::move(value)});
}

ExprPtr number(double value) { return constant(value, Type::number()); }
ExprPtr boolean(bool value) { return constant(value, Type::boolean()); }
ExprPtr text(std::string value) { return constant(std::move(value), Type::text()); }
ExprPtr none(const Type& type, Span span) { return constant(Missing{}, type.or_missing(), span); }

ExprPtr variable(std::string name, Type type, Span span) {
  return make({.op = Op::Variable, .type = std::move(type), .span = span, .name = std::move(name)});
}

bool is_true(const Expr& expr) {
  return expr.op == Op::Constant && expr.value.is<bool>() && expr.value.as<bool>();
}

ExprPtr spreading(Op op, const Type& type, Span span, std::vector<ExprPtr> operands) {
  const bool optional =
      std::ranges::any_of(operands, [](const ExprPtr& operand) { return operand->type.optional; });
  return make(op, type.never_missing().or_missing(optional), span, std::move(operands));
}

ExprPtr arithmetic(Op op, std::vector<ExprPtr> operands) {
  return spreading(op, Type::number(), {}, std::move(operands));
}

ExprPtr test(Op op, std::vector<ExprPtr> operands, Span span) {
  return spreading(op, Type::boolean(), span, std::move(operands));
}

ExprPtr convert(ExprPtr value, Type type) {
  const Span span = value->span;
  return make(Op::Convert, std::move(type), span, {std::move(value)});
}

ExprPtr both(ExprPtr left, ExprPtr right) {
  if (is_true(*left)) return right;
  if (is_true(*right)) return left;
  return test(Op::And, {std::move(left), std::move(right)});
}

ExprPtr either(ExprPtr left, ExprPtr right) {
  return test(Op::Or, {std::move(left), std::move(right)});
}

ExprPtr negation(ExprPtr value) { return test(Op::Not, {std::move(value)}); }
ExprPtr present(ExprPtr value) {
  return make(Op::Present, Type::boolean(), {}, {std::move(value)});
}
ExprPtr faulted(ExprPtr value) {
  return make(Op::Faulted, Type::boolean(), {}, {std::move(value)});
}

ExprPtr fallback(ExprPtr value, ExprPtr otherwise) {
  if (!value->type.optional) return value;
  const Type type = otherwise->type;
  return make(Op::Fallback, type, {}, {std::move(value), std::move(otherwise)});
}

ExprPtr choose(ExprPtr condition, ExprPtr then, ExprPtr otherwise) {
  const Type type = then->type;
  return spreading(Op::If, type, {}, {std::move(condition), std::move(then), std::move(otherwise)});
}

ExprPtr require(ExprPtr value, ExprPtr condition, ExprPtr message, Span span) {
  const Type type = value->type;
  return make(Op::Require, type, span,
              {std::move(value), std::move(condition), std::move(message)});
}

ExprPtr concatenate(std::vector<ExprPtr> pieces, Span span) {
  return spreading(Op::Concatenate, Type::text(), span, std::move(pieces));
}

ExprPtr lenient(const ExprPtr& search) {
  Expr copy = *search;
  copy.lenient = true;
  copy.type.optional = true;
  return make(std::move(copy));
}

ExprPtr record(std::vector<std::string> names, std::vector<ExprPtr> fields) {
  std::vector<Type> types;
  types.reserve(fields.size());
  for (const ExprPtr& value : fields) types.push_back(value->type);
  return make(Op::MakeRecord, Type::record(std::move(names), std::move(types)), {},
              std::move(fields));
}

ExprPtr field(ExprPtr record, int index, Span span) {
  const Type type = (*record->type.parts)[index].or_missing(record->type.optional);
  return make({.op = Op::Field,
               .type = type,
               .span = span,
               .operands = {std::move(record)},
               .index = index});
}

ExprPtr each(std::span<const Clause> clauses, ExprPtr item, Span span) {
  Type type = Type::list(item->type);
  for (size_t index = clauses.size(); index-- > 0;) {
    const Clause& clause = clauses[index];
    type.runs = std::max(type.runs, clause.source->type.runs);
    std::vector<ExprPtr> operands{clause.variable, clause.source, clause.filter, std::move(item)};
    if (clause.position) operands.push_back(clause.position);
    item = make(index + 1 == clauses.size() ? Op::Each : Op::EachOf,
                type.or_missing(clause.source->type.optional), span, std::move(operands));
  }
  return item;
}

std::vector<Clause> narrowed(std::vector<Clause> clauses, ExprPtr filter) {
  ExprPtr& last = clauses.back().filter;
  last = both(fallback(last, boolean(false)), std::move(filter));
  return clauses;
}

Clause once() { return over(make(Op::MakeList, Type::list(Type::number()), {}, {number(0)})); }

ExprPtr keep_unknown_rows(std::vector<Clause>& clauses) {
  ExprPtr known = boolean(true);
  for (Clause& clause : clauses) {
    if (clause.filter->type.optional) known = both(known, present(clause.filter));
    clause.filter = fallback(clause.filter, boolean(true));
  }
  return known;
}

Clause over(ExprPtr list, std::string name) {
  return {variable(std::move(name), list->type.item()), std::move(list), boolean(true)};
}

Clause clause_of(const Expr& each) {
  const std::vector<ExprPtr>& operands = each.operands;
  return {operands[0], operands[1], operands[2], operands.size() > 4 ? operands[4] : nullptr};
}

ExprPtr sequence(std::span<const ExprPtr> named, ExprPtr result) {
  std::unordered_set<const Expr*> needed(result->free_variables.begin(),
                                         result->free_variables.end());
  std::vector<ExprPtr> operands{result};
  for (size_t at = named.size(); at > 0; at -= 2) {
    if (!needed.contains(named[at - 2].get())) continue;
    needed.insert(named[at - 1]->free_variables.begin(), named[at - 1]->free_variables.end());
    operands.insert(operands.end(), {named[at - 1], named[at - 2]});
  }
  if (operands.size() == 1) return result;
  std::ranges::reverse(operands);
  return make(Op::Sequence, result->type, {}, std::move(operands));
}

ExprPtr repeat(const Clause& clause, ExprPtr carried, ExprPtr initial, ExprPtr turn) {
  const Type type = carried->type;
  return make(Op::Repeat, type, {},
              {clause.variable, clause.source, std::move(carried), std::move(initial),
               std::move(turn), clause.position ? clause.position : variable("", Type::number())});
}

ExprPtr count(ExprPtr list) { return arithmetic(Op::Count, {std::move(list)}); }

ExprPtr first(ExprPtr list, int64_t how_many) {
  const Type type = list->type;
  return make({.op = Op::First, .type = type, .operands = {std::move(list)}, .index = how_many});
}

ExprPtr item(ExprPtr list, ExprPtr position, Span span) {
  const Type type = list->type.item().or_missing(list->type.optional || position->type.optional);
  return make(Op::Item, type, span, {std::move(list), std::move(position)});
}

ExprPtr param(const Model& model, int index, Span span) {
  return make({.op = Op::Param, .type = model.params[index].type, .span = span, .index = index});
}

ExprPtr let(const Model& model, int index, Span span) {
  return make({.op = Op::Let, .type = model.lets[index].type, .span = span, .index = index});
}

ExprPtr rows(const Model& model, int table, Span span) {
  const Type type = Type::list(Type::row(table, model.tables[table].name));
  return make({.op = Op::Rows, .type = type, .span = span, .table = table});
}

ExprPtr column(const Model& model, ExprPtr row, int index, Span span) {
  const int table = row->type.table;
  const Type type = model[{table, index}].type.or_missing(row->type.optional);
  return make({.op = Op::Column,
               .type = type,
               .span = span,
               .operands = {std::move(row)},
               .table = table,
               .index = index});
}

ExprPtr stored_cell(const Model& model, ExprPtr row, int index) {
  Expr cell = *column(model, std::move(row), index);
  cell.op = Op::SourceCell;
  cell.type = model[{cell.table, index}].cell_type();
  return make(std::move(cell));
}

Clause over_rows(const Model& model, int table) {
  return {model.tables[table].self, rows(model, table), boolean(true)};
}

}  // namespace tare::build
