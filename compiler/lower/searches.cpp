// Goes through a comprehension until it comes to the item that is wanted.
#include "compiler/lower/searches.h"

#include "compiler/lower/items.h"
#include "compiler/lower/lists.h"
#include "compiler/lower/lowering.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;

std::optional<Items> changing_items(Lowering& context, const Expr& list) {
  if (context.site.sim_level < 0 || list.is_closed()) return std::nullopt;
  Items items = items_of(context, list, false);
  uint64_t free = 0;
  uint64_t own = 0;
  for (const Term part : items.item.parts) free |= part->free;
  for (const Step& step : items.nest.steps) {
    free |= step.is_loop() ? step.count->free : step.holds->free | step.fault->free;
    if (step.pinned != nullptr) free |= step.pinned->free;
    if (step.index) free |= step.index->group->free;
    if (step.is_loop()) own |= level_bit(step.level);
  }
  if ((free & ~own) < level_bit(context.site.sim_level)) return std::nullopt;
  return items;
}

bool gives_own_variable(const Expr& list) {
  return list.binds_variable() &&
         (list.op == Op::Each ? list[3].op == Op::Variable : gives_own_variable(list[3]));
}

// Where each loop stood at the item that was wanted.
struct Found {
  std::vector<Term> turns;
  Term is_found = nullptr;
  Term fault = nullptr;
};

std::vector<Term> turns_of(Graph& graph, const Nest& nest) {
  std::vector<Term> turns;
  for (const Step& step : nest.steps) {
    if (step.is_loop()) turns.push_back(graph.variable(step.level));
  }
  return turns;
}

// `wanted` counts from 1.
Found nth_item(Graph& graph, const Nest& nest, Term wanted) {
  const Term zero = graph.integer(0);
  // The first value counts down.
  const std::vector<Term> turns = turns_of(graph, nest);
  Scan scan{.initial = Scan::Values(turns.size() + 1, zero)};
  scan.initial[0] = wanted;
  scan.next = [&](const Scan::Values& now) {
    Scan::Values next{graph.apply(KernelOp::IntSubtract, now[0], graph.integer(1))};
    next.insert(next.end(), turns.begin(), turns.end());
    return next;
  };
  scan.is_done = [&](const Scan::Values& now) {
    return graph.apply(KernelOp::IntEqual, now[0], zero);
  };
  const std::vector<Term> last = scan_over(graph, nest, scan);
  return {{last.begin() + 1, last.end() - 1},
          graph.both(scan.is_done(last), graph.apply(KernelOp::IntLess, zero, wanted)),
          last.back()};
}

// `argmin` and `argmax` are checked as the first item that equals a `min` or `max`. This is that
// total, or null.
const Expr* best_score_of(const Expr& item, const Expr& list) {
  if (item.name != "argmin" && item.name != "argmax") return nullptr;
  if (list.op == Op::EachOf) return best_score_of(item, list[3]);
  const Expr& is_best = list[2].op == Op::And ? list[2][1] : list[2];
  if (is_best.op != Op::Equal) return nullptr;
  return is_best[1].op == Op::Least || is_best[1].op == Op::Greatest ? &is_best[1] : nullptr;
}

// One pass finds the first item that is exactly the best. An earlier one can be equal to it only if
// the best before it is, and only then is there a second pass.
Found best_item(Lowering& context, const Expr& best) {
  Graph& graph = context.graph;
  Items items = present_items(context, best[0], false);
  Nest& nest = items.nest;
  nest.steps.push_back({.holds = graph.boolean(true), .fault = context.scalars.fault(items.item)});
  const Term score =
      best.op == Op::Least ? items.item.only() : graph.apply(KernelOp::Negate, items.item.only());
  const std::vector<Term> turns = turns_of(graph, nest);
  // The best and the best before it are NaN until there is one.
  Scan scan{.initial = {graph.undefined(), graph.undefined()}};
  scan.initial.resize(turns.size() + 2, graph.integer(0));
  scan.next = [&](const Scan::Values& now) {
    const Term stands = graph.apply(KernelOp::LessEqual, now[0], score);
    Scan::Values next{score, now[0]};
    next.insert(next.end(), turns.begin(), turns.end());
    for (size_t at = 0; at < next.size(); ++at) next[at] = graph.select(stands, now[at], next[at]);
    return next;
  };
  scan.is_done = [&](const Scan::Values& /*now*/) { return graph.boolean(false); };
  const std::vector<Term> last = scan_over(graph, nest, scan);
  Found found{{last.begin() + 2, last.end() - 1},
              graph.negation(context.math.is_nan(last[0])),
              last.back()};

  const Term is_near =
      graph.unless(context.math.equal(last[1], last[0]), context.math.is_nan(last[1]));
  nest.guards.push_back(is_near);
  nest.steps.push_back(
      {.holds = context.math.equal(score, last[0]), .fault = graph.boolean(false)});
  const Found first = nth_item(graph, nest, graph.integer(1));
  for (size_t at = 0; at < turns.size(); ++at)
    found.turns[at] = graph.select(is_near, first.turns[at], found.turns[at]);
  return found;
}

}  // namespace

std::optional<Scalars> item_by_search(Lowering& context, const Expr& item) {
  const bool is_first = item[0].op == Op::First && item[0].index == 1 &&
                        item[1].op == Op::Constant && item[1].value == Value(1.0);
  const Expr& list = is_first ? item[0][0] : item[0];
  if ((!is_first && item[1].op != Op::Pick) || !gives_own_variable(list)) return std::nullopt;
  const std::optional<Items> items = changing_items(context, list);
  if (!items) return std::nullopt;

  Graph& graph = context.graph;
  const Scalars position = context.lower(item[1]);
  const Expr* const best = is_first ? best_score_of(item, list) : nullptr;
  const auto [last, is_found, fault] =
      best != nullptr ? best_item(context, *best)
                      : nth_item(graph, items->nest, graph.apply(KernelOp::ToInt, position.only()));
  const std::vector<Term> turns = turns_of(graph, items->nest);
  Substitution at_item;
  for (size_t at = 0; at < turns.size(); ++at) at_item[turns[at]] = last[at];
  Scalars found = context.scalars.of(item.type, items->item.parts);
  for (Term& part : found.parts) part = graph.substitute(part, at_item);
  found.missing = graph.either(
      items->missing, graph.both(is_found, graph.substitute(items->item.missing, at_item)));
  found.fault = fault;
  return context.scalars.found(context.scalars.spread(std::move(found), {&position, 1}, false),
                               graph.negation(is_found), item.lenient);
}

std::optional<Scalars> pick_by_search(Lowering& context, const Expr& weights, Term share) {
  const std::optional<Items> items = changing_items(context, weights);
  if (!items) return std::nullopt;
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  const Term zero = graph.number(0);
  const Term weight = items->item.only();
  const Term no = graph.boolean(false);
  const Term is_bad =
      graph.either(context.scalars.fault(items->item), graph.apply(KernelOp::Less, weight, zero));
  const std::vector<Term> all =
      scan_over(graph, items->nest,
                {.initial = {zero, no},
                 .next =
                     [&](const Scan::Values& now) {
                       return Scan::Values{math.add(now[0], weight), graph.either(now[1], is_bad)};
                     },
                 .is_done = [&](const Scan::Values& /*now*/) { return no; }});
  const Term goal = math.multiply(share, all[0]);
  // The running total, the items so far, and the last of them that had a weight.
  const std::vector<Term> part = scan_over(
      graph, items->nest,
      {.initial = {zero, zero, zero},
       .next =
           [&](const Scan::Values& now) {
             const Term count = math.add(now[1], graph.number(1));
             return Scan::Values{
                 math.add(now[0], weight), count,
                 graph.select(graph.apply(KernelOp::Less, zero, weight), count, now[2])};
           },
       .is_done =
           [&](const Scan::Values& now) { return graph.apply(KernelOp::Less, goal, now[0]); }});
  const Term can_pick =
      graph.both(graph.apply(KernelOp::Less, zero, all[0]), math.is_finite(all[0]));
  Scalars position = context.scalars.of(Type::number(), {graph.known(part[2], Known::Whole)});
  position.missing = items->missing;
  position.fault = graph.either(graph.either(all[1], all.back()),
                                graph.unless(graph.negation(can_pick), items->missing));
  return position;
}

}  // namespace tare::plan
