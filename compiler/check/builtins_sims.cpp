// The built-in functions that draw, and those that run a sim or judge its runs.
#include <fmt/format.h>

#include "compiler/check/agreement.h"
#include "compiler/check/builtins.h"

namespace tare::check {
namespace {

// A function that is checked by itself may draw: its calls show whether a sim leads to it.
ExprPtr draw(Call& call, const Type& type, std::vector<ExprPtr> operands) {
  DrawSites* const draw_sites = call.context.draw_sites;
  if (draw_sites == nullptr && call.context.checks_alone)
    return call.node(call.op, type, std::move(operands));
  if (draw_sites == nullptr) {
    return call.context.fail(
        error(fmt::format("{} is random, so it works only inside a `sim`", call.user()))
            .at(call.span)
            .suggest(call.op == Op::Roll
                         ? fmt::format("`mean({})` is the average roll", call.inputs[0].quoted())
                         : "put it in a `sim`, and run that with `trials` or `outcomes`"));
  }
  if (draw_sites->exact && call.op == Op::Uniform) {
    return call.context.fail(error("`outcomes` cannot list every value that `uniform` may give")
                                 .at(call.span)
                                 .suggest("use `trials`, or draw with `roll`, `chance` or `pick`"));
  }
  ++draw_sites->draws;
  operands.insert(operands.end(), {draw_sites->trial, draw_sites->step});
  operands.insert(operands.end(), draw_sites->positions.begin(), draw_sites->positions.end());
  Expr node = *call.node(call.op, type, std::move(operands));
  node.index = static_cast<int64_t>(draw_sites->place.next(call.name).hash());
  return make(std::move(node));
}

ExprPtr chance(Call& call) {
  return call.takes_plain(0) ? draw(call, Type::boolean(), values_of(call.inputs)) : failure();
}

ExprPtr roll(Call& call) {
  Operand& dice = call.inputs[0];
  if (dice.is(TypeKind::Number)) {
    // A number is dice that always roll it, as it is in a column of dice.
    Type type = Type::of(TypeKind::Dice);
    type.measure = dice.type().measure;
    dice.value = retyped(dice.value, type);
  }
  if (!call.takes(0, TypeKind::Dice)) return failure();
  return draw(call, Type::number(dice.type().measure), {dice.value});
}

ExprPtr uniform(Call& call) {
  if (!call.takes_all(TypeKind::Number)) return failure();
  const Type type = call.unified(call.inputs);
  return type.is_error() ? failure() : draw(call, type.derived(), values_of(call.inputs));
}

ExprPtr pick(Call& call) {
  if (!call.takes_list_of(0, TypeKind::Number)) return failure();
  const auto from = comprehension_of(call, "d.weight for d in drops");
  if (!from) return failure();
  const Span span = call.inputs[0].span;
  const ExprPtr weight =
      build::fallback(from->item, build::constant(0.0, from->item->type.never_missing()));
  ExprPtr position = draw(call, Type::number(), {build::each(from->clauses, weight, span)});
  if (position->type.is_error()) return position;
  const ExprPtr items = build::each(from->clauses, from->clauses.front().variable, span);
  return located(build::item(items, position), call.span, call.name);
}

ExprPtr margin(Call& call) {
  const Operand& list = call.inputs[0];
  if (list.is(TypeKind::List) && list.type().item().is(TypeKind::Bool))
    return call.result(Type::number({}, Flavor::Percent));
  if (!call.takes_list_of(0, TypeKind::Number)) return failure();
  return call.result(list.type().item().derived());
}

}  // namespace

Builtins sim_builtins() {
  return {
      own(Op::Chance, chance),
      own(Op::Roll, roll),
      own(Op::Uniform, uniform),
      own(Op::Pick, pick),
      {"trials", "duel(a, b), 10_000", "Runs a `sim` that many times, and gives the list of runs.",
       2, 2, nullptr, Op::Simulate},
      own(Op::Outcomes, nullptr, 1, 1),
      own(Op::Trace, nullptr, 1, 1),
      own(Op::Margin, margin),
      {"after", "runs, 30", "The runs of a `sim` as they stood after that many steps.", 2, 2,
       runs_after},
  };
}

}  // namespace tare::check
