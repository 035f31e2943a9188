// The aggregates, and the other built-in functions of lists.
#include "compiler/check/agreement.h"
#include "compiler/check/builtins.h"
#include "compiler/check/formula.h"

namespace tare::check {
namespace {

const Type& item_of(const Call& call, size_t input = 0) { return call.inputs[input].type().item(); }

// An item of an input, to agree with another input.
Operand any_item(const Call& call, size_t input) {
  return {build::variable("item", item_of(call, input)), call.inputs[input].span};
}

ExprPtr of_dice(Call& call, Op op) {
  return call.node(op, Type::number(call.inputs[0].type().measure), {call.inputs[0].value});
}

ExprPtr summary(Call& call) {
  if (call.op == Op::Mean && call.inputs[0].is(TypeKind::Dice)) return of_dice(call, Op::DiceMean);
  if (!call.takes_list_of(0, TypeKind::Number)) return failure();
  return call.result(item_of(call).derived());
}

ExprPtr product(Call& call) {
  if (!call.takes_list_of(0, TypeKind::Number) ||
      expect_plain(call.context, any_item(call, 0), "each item of `product`").failed()) {
    return failure();
  }
  return call.result(Type::number());
}

ExprPtr count(Call& call) {
  if (!call.takes(0, TypeKind::List)) return failure();
  if (!item_of(call).is(TypeKind::Bool)) return call.result(Type::number());
  return call.context.fail(
      error("`count` would count the false ones too")
          .at(call.inputs[0].span, "each of these is true or false")
          .suggest("put the condition after `where`: `count(x for x in list where condition)`"));
}

ExprPtr percentile(Call& call) {
  const bool dice = call.inputs[0].is(TypeKind::Dice);
  if ((!dice && !call.takes_list_of(0, TypeKind::Number)) || !call.takes_plain(1)) return failure();
  if (!dice) return call.result(measure_only(item_of(call)));
  return call.node(Op::DicePercentile, Type::number(call.inputs[0].type().measure),
                   values_of(call.inputs));
}

ExprPtr median(Call& call) {
  if (call.inputs[0].is(TypeKind::Dice)) {
    call.inputs.push_back({build::number(0.5), call.span});
    return percentile(call);
  }
  if (!call.takes_list_of(0, TypeKind::Number)) return failure();
  return call.node(Op::Percentile, item_of(call).derived(),
                   {call.inputs[0].value, build::number(0.5)});
}

ExprPtr combinations(Call& call) {
  if (!call.takes(0, TypeKind::List) || !call.takes_plain(1)) return failure();
  return call.result(Type::list(Type::list(item_of(call))));
}

// `variance`, and `stddev` as its square root.
ExprPtr spread(Call& call) {
  const bool dice = call.inputs[0].is(TypeKind::Dice);
  if (!dice && !call.takes_list_of(0, TypeKind::Number)) return failure();
  const Operand measured = dice ? call.inputs[0] : any_item(call, 0);
  ExprPtr variance =
      call.node(dice ? Op::DiceVariance : Op::Variance,
                raised_type(call.context, measured, 2, call.span), {call.inputs[0].value});
  if (call.op == Op::Variance || variance->type.is_error()) return variance;
  return call.node(Op::Sqrt, Type::number(measured.type().measure), {variance});
}

ExprPtr verdict(Call& call) {
  return call.takes_list_of(0, TypeKind::Bool) ? call.result(Type::boolean()) : failure();
}

ExprPtr share(Call& call) {
  if (!call.takes_list_of(0, TypeKind::Bool)) return failure();
  const Clause clause = build::over(call.inputs[0].value);
  const ExprPtr score = build::choose(clause.variable, build::number(1), build::number(0));
  return call.node(Op::Mean, Type::number({}, Flavor::Percent),
                   {build::each({&clause, 1}, score, call.inputs[0].span)});
}

// `sort` and `distinct`
ExprPtr rearranged(Call& call) {
  if (!call.takes(0, TypeKind::List)) return failure();
  const Type& item = item_of(call);
  if (call.op != Op::Distinct && !keeps_order(call.context, item, call.inputs[0].span))
    return failure();
  const bool comparable = item.is(TypeKind::Bool) || item.is(TypeKind::Row);
  const bool fits = item.is_textual() || (call.op == Op::Distinct && comparable);
  if (!fits && !call.takes_list_of(0, TypeKind::Number)) return failure();
  return call.result(Type::list(item_of(call).never_missing()));
}

ExprPtr length(Call& call) {
  if (call.inputs[0].is(TypeKind::List)) return call.result(Type::number());
  if (!call.inputs[0].type().is_textual()) {
    return wrong_type(call.context, call.inputs[0], call.user(), "a list or text").value;
  }
  return call.node(Op::TextLength, Type::number(), {retyped(call.inputs[0].value, Type::text())});
}

// Whether one input is a number in the measure of another's items.
bool is_like_items(Call& call, size_t number, size_t list) {
  if (!call.takes(number, TypeKind::Number) || !call.takes_list_of(list, TypeKind::Number)) {
    return false;
  }
  std::array sides = {call.inputs[number], any_item(call, list)};
  return !call.unified(sides).is_error();
}

ExprPtr rank(Call& call) {
  return is_like_items(call, 0, 1) ? call.result(Type::number()) : failure();
}

ExprPtr interpolate(Call& call) {
  if (!is_like_items(call, 2, 0) || !call.takes_list_of(1, TypeKind::Number)) return failure();
  return call.result(measure_only(item_of(call, 1)));
}

}  // namespace

Builtins list_builtins() {
  return {
      own(Op::Sum, summary),
      own(Op::Mean, summary),
      own(Op::Product, product),
      own(Op::Count, count),
      {"median", "list", "The middle value of a list, or of the rolls of dice.", 1, 1, median},
      own(Op::Percentile, percentile),
      own(Op::Variance, spread),
      {"stddev", "list", "The standard deviation of a list, or of a roll of dice.", 1, 1, spread,
       Op::Sqrt},
      own(Op::Any, verdict),
      own(Op::All, verdict),
      {"share", "list", "The percent of the items that are true.", 1, 1, share},
      own(Op::Distinct, rearranged),
      own(Op::Sort, rearranged),
      own(Op::Length, length),
      own(Op::Rank, rank),
      own(Op::Combinations, combinations),
      own(Op::Interpolate, interpolate),
  };
}

ExprPtr extreme_of_one(Call& call) {
  const bool least = call.op == Op::Min;
  const Operand& input = call.inputs[0];
  if (input.is(TypeKind::Dice)) return of_dice(call, least ? Op::DiceMin : Op::DiceMax);
  call.op = least ? Op::Least : Op::Greatest;
  if (!input.is(TypeKind::List) || !item_of(call).is(TypeKind::Choice)) return summary(call);
  const Clause clause = build::over(input.value);
  const ExprPtr places =
      build::each({&clause, 1}, retyped(clause.variable, Type::number()), input.span);
  return retyped(call.node(call.op, Type::number(), {places}), item_of(call));
}

}  // namespace tare::check
