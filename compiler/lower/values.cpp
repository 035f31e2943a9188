// Lowers constants, names, records and conversions.
#include "compiler/lower/values.h"

#include <algorithm>
#include <utility>

#include "compiler/lower/items.h"
#include "compiler/lower/lists.h"
#include "compiler/lower/lowering.h"
#include "compiler/terms/layout.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;

Scalars lower_constant(Lowering& context, const Value& value, const Type& type) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  if (value.is<Missing>()) return scalars.none(type);
  switch (type.kind) {
    case TypeKind::Number:
      return scalars.of(type, {graph.number(value.as<double>())});
    case TypeKind::Bool:
      return scalars.of(type, {graph.boolean(value.as<bool>())});
    case TypeKind::Choice: {
      const auto found = std::ranges::find(*type.names, value.as<std::string>());
      return scalars.of(type, {graph.integer(found - type.names->begin())});
    }
    case TypeKind::Dice: {
      const Dice& dice = value.as<Dice>();
      return scalars.of(
          type, {graph.number(dice.count), graph.number(dice.sides), graph.number(dice.bonus)});
    }
    case TypeKind::List: {
      Expr list{.op = Op::MakeList, .type = type};
      for (const Value& one : value.as<List>()) {
        list.operands.push_back(make({.op = Op::Constant, .type = type.item(), .value = one}));
      }
      return make_list(context, *context.keep(make(std::move(list))));
    }
    default:
      return scalars.of(type, {graph.text(value.as<std::string>())});
  }
}

Scalars lower_param(Lowering& context, const Expr& expr) {
  std::vector<Term> words;
  for (const Kind kind : word_kinds(expr.type)) {
    const Input input{.what = Input::What::Param,
                      .index = static_cast<int>(expr.index),
                      .part = static_cast<int>(words.size())};
    words.push_back(context.graph.input(
        input, kind, kind == Kind::Float ? context.translation.options.bounds(input) : Bounds{}));
  }
  return context.scalars.from_words(expr.type, std::move(words));
}

Scalars make_record(Lowering& context, const Expr& expr) {
  ScalarOps& scalars = context.scalars;
  Scalars record = scalars.of(expr.type, {});
  Margin& margin = record.margin;
  bool has_bounds = false;
  for (size_t index = 0; index < expr.operands.size(); ++index) {
    const Scalars value = context.lower(expr[index]);
    const std::vector<Term> words = scalars.words(value, (*expr.type.parts)[index]);
    record.parts.insert(record.parts.end(), words.begin(), words.end());
    record.fault = context.graph.either(record.fault, scalars.fault(value));
    margin.low.insert(margin.low.end(), value.lows().begin(), value.lows().end());
    margin.high.insert(margin.high.end(), value.highs().begin(), value.highs().end());
    margin.low.resize(record.parts.size(), value.missing);
    margin.high.resize(record.parts.size(), value.missing);
    margin.unsure = scalars.any_of(margin.unsure, value.margin.unsure);
    has_bounds = has_bounds || !value.margin.low.empty();
  }
  if (!has_bounds) margin = {.unsure = margin.unsure};
  return record;
}

Scalars lower_field(Lowering& context, const Expr& expr) {
  Scalars record = context.lower(expr[0]);
  const std::vector<Type>& fields = *expr[0].type.parts;
  Word first = 0;
  for (int64_t before = 0; before < expr.index; ++before)
    first += std::ssize(word_kinds(fields[before]));
  const Type& type = fields[expr.index];
  const auto field_in = [&](const std::vector<Term>& words) {
    const auto start = words.begin() + first;
    return context.scalars.from_words(type, {start, start + std::ssize(word_kinds(type))});
  };
  Scalars value = field_in(record.parts);
  value.margin.unsure = record.margin.unsure;
  if (!record.margin.low.empty() &&
      (value.is_number || type.is(TypeKind::List) || type.is(TypeKind::Record))) {
    value.margin.low = field_in(record.margin.low).parts;
    value.margin.high = field_in(record.margin.high).parts;
  }
  record.margin = {};
  return context.scalars.spread(std::move(value), {&record, 1}, false);
}

}  // namespace

Scalars lower_let(Lowering& context, int64_t index) {
  Graph& graph = context.graph;
  if (const auto known = context.translation.lets.find(index);
      known != context.translation.lets.end()) {
    return known->second;
  }
  const Definition& definition = context.model.lets[index];
  const std::string outer_name = graph.name_stages(definition.name);
  Scalars value = Lowering(context.translation).lower(*definition.formula);
  std::vector<Term> cells = context.scalars.cells(value, definition.type);
  if (!are_few_operations(cells)) {
    Node stage{.form = Form::Scalar, .operands = cells, .results = cycle_kinds(definition.type)};
    const Term stored = graph.make(std::move(stage));
    for (size_t at = 0; at < cells.size(); ++at) {
      if (!cells[at]->is(Form::Constant)) cells[at] = graph.result(stored, static_cast<Word>(at));
    }
    Margin margin = std::move(value.margin);
    value = context.scalars.from_cells(definition.type, std::move(cells));
    value.margin = std::move(margin);
  }
  graph.name_stages(outer_name);
  return context.translation.lets[index] = value;
}

Scalars convert(Lowering& context, Scalars value, const Type& from, const Type& to) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  if (from.is(TypeKind::None)) {
    Scalars none = scalars.none(to);
    none.fault = value.fault;
    return none;
  }
  if (from.kind == to.kind && (!from.is(TypeKind::Choice) || same_values(from, to))) return value;
  Scalars result = scalars.of(to, {value.only()});
  Term unknown = graph.boolean(false);
  if (to.is(TypeKind::Dice)) {
    result.parts = {graph.number(0), graph.number(0),
                    context.math.to_base(value.only(), to.size.denominator, to.size.numerator)};
  } else if (to.is(TypeKind::Number)) {
    result.parts = {graph.apply(KernelOp::ToFloat, value.only())};
  } else if (from.is(TypeKind::Number)) {
    // Infinity, the greatest of nothing, becomes the first choice, which is safe to read.
    result.parts = {graph.apply(KernelOp::ToInt, value.only())};
  } else {
    const std::vector<std::string>& names = *(from.is(TypeKind::Choice) ? from : to).names;
    result.parts = {graph.integer(0)};
    unknown = graph.boolean(!to.is(TypeKind::Text));
    for (const std::string& name : names) {
      if (to.is(TypeKind::Choice) && std::ranges::find(*to.names, name) == to.names->end())
        continue;
      const Term matches =
          graph.apply(KernelOp::IntEqual, value.only(), lower_constant(context, name, from).only());
      result.parts = {
          graph.select(matches, lower_constant(context, name, to).only(), result.only())};
      unknown = graph.unless(unknown, matches);
    }
  }
  return scalars.found(scalars.spread(std::move(result), {&value, 1}, false), unknown, false);
}

Scalars lower_value(Lowering& context, const Expr& expr) {
  switch (static_cast<ValueOp>(expr.op)) {
    case ValueOp::Constant:
      return lower_constant(context, expr.value, expr.type);
    case ValueOp::Param:
      return lower_param(context, expr);
    case ValueOp::Let:
      return lower_let(context, expr.index);
    case ValueOp::Named:
      return context.lower(expr[0]);
    case ValueOp::Convert:
      if (expr.type.is(TypeKind::List) && expr[0].type.is(TypeKind::List) &&
          !same_values(expr.type, expr[0].type)) {
        return collected(context, items_of(context, expr, expr.is_closed()), expr.type.item(), -1);
      }
      return convert(context, context.lower(expr[0]), expr[0].type, expr.type);
    case ValueOp::MakeRecord:
      return make_record(context, expr);
    case ValueOp::Field:
      return lower_field(context, expr);
    // No model holds a mistake, and a variable is found in its scope.
    case ValueOp::Error:
    case ValueOp::Variable:
      break;
  }
  unexpected(expr.op);
}

}  // namespace tare::plan
