// Writes lists, and what is worked out from them.
#include <fmt/format.h>

#include <algorithm>

#include "runtime/analysis/generate/body.h"
#include "runtime/analysis/generate/prepare.h"

namespace tare::generate {
namespace {

const char* summary_helper(Op op) {
  switch (op) {
    case Op::Sum:
      return "total_of";
    case Op::Product:
      return "product_of";
    case Op::Mean:
      return "mean_of";
    case Op::Least:
      return "least_of";
    case Op::Greatest:
      return "greatest_of";
    case Op::Variance:
      return "variance_of";
    default:
      return "percentile_of";
  }
}

}  // namespace

std::string Body::new_list(const std::string& words, const Type& item) {
  return declare("let", words, Type::list(item),
                 language_.fill("empty", {module_.type(item, place_)}));
}

std::string Body::boxed(const Code& item, const Type& type) {
  const std::string held = stored(item, type);
  const bool may_be_none = item.text.empty() || !item.guards.empty();
  return may_be_none && language_.has("boxed") ? module_.helpers.use("boxed", {held}) : held;
}

void Body::append(const std::string& list, const Code& item, const Type& type) {
  if (type.optional) return line(language_.fill("append", {list, boxed(item, type)}));
  if (!item.text.empty())
    when(item.guards, [&] { line(language_.fill("append", {list, item.text})); });
}

Code Body::collected(const Expr& list, bool drops_missing) {
  const Type item = drops_missing ? list.type.item().never_missing() : list.type.item();
  const bool is_as_it_is = item.optional == list.type.item().optional;
  if (drops_missing && is_as_it_is) return cheap(list);
  const Expr* innermost = &list;
  while (innermost->binds_variable()) innermost = &(*innermost)[3];
  const bool is_column = innermost->op == Op::Column && !given_names_.contains(&list);
  const std::string name =
      new_list(is_column ? name_for(*innermost) + "_list" : name_for(list), item);
  const Pieces guards = for_each(list, "item", [&](const Code& one) { append(name, one, item); });
  return {.text = name, .guards = guards, .is_cheap = true};
}

// `place` is from 1, or 0 for nothing.
Code Body::picked(const Expr& formula, const std::string& list, const Type& item,
                  const std::string& place, const Pieces& guards) {
  const std::string at = declare(
      "let", "place", Type::number(),
      guards.empty() ? place : language_.ternary(language_.all_of(guards), place, number(0)));
  Code found{language_.fill("at", {list, at}), guards};
  if (!formula.lenient) {
    const char* problem = formula.op == Op::Item   ? "a list has no item at that place"
                          : formula.index == kBand ? "`lookup` finds no row that low"
                                                   : "there is nothing to pick the best from";
    fail_if(and_also(guards, language_.compared(at, "==", number(0))), module_.text(problem));
  } else {
    found.guards.push_back(language_.compared(at, ">", number(0)));
  }
  if (!item.optional) return found;
  if (language_.has("boxed")) module_.helpers.use("boxed", {""});
  const std::string name = declare("var", name_for(formula), item, module_.none(item));
  when(found.guards, [&] { assign(name, language_.fill_or_keep("unboxed", {found.text})); });
  return from_stored(name, item);
}

Code Body::lookup(const Expr& formula) {
  const Type& item = formula[0].type.item().parts->back();
  const std::string scores = new_list(formula.index == kBand ? "starts" : "scores", Type::number());
  const std::string candidates = new_list("candidates", item);
  Pieces guards = loops(formula[0], [&](const Expr& pair) {
    const Code score = settled(pair[0]);
    if (score.text.empty()) return;
    when(score.guards, [&] {
      append(scores, {score.text}, Type::number());
      append(candidates, raw(pair[1]), item);
    });
  });
  if (formula.index != kBand)
    return picked(
        formula, candidates, item,
        helper(formula.index == kLeast ? "place_of_least" : "place_of_greatest", {scores}), guards);
  const Code x =
      guards.empty() && !formula[1].type.optional ? settled(formula[1]) : cheap(formula[1]);
  guards.insert(guards.end(), x.guards.begin(), x.guards.end());
  return picked(formula, candidates, item, helper("place_of_band", {scores, x.text}), guards);
}

Code Body::list(const Expr& formula) {
  const auto size_of = [&](const std::string& items) { return language_.fill("size", {items}); };
  switch (static_cast<ListOp>(formula.op)) {
    case ListOp::MakeList: {
      Pieces items;
      for (const ExprPtr& item : formula.operands)
        items.push_back(boxed(settled(*item), formula.type.item()));
      const std::string item_type = module_.type(formula.type.item(), place_);
      return {items.empty() ? language_.fill("empty", {item_type})
                            : language_.fill("list", {joined(items, ", "), item_type})};
    }
    case ListOp::Range:
    case ListOp::Each:
    case ListOp::EachOf:
    case ListOp::Combinations:
      return collected(formula, false);
    case ListOp::Rows:
      return {.text = module_.rows(formula.table, place_), .is_cheap = true};
    case ListOp::Choose: {
      const Operands x = operands(formula.operands);
      return x.giving(helper("ways_to_choose", x.texts));
    }
    case ListOp::Item: {
      const Code items = cheap(formula[0]);
      Code place = items.guards.empty() ? settled(formula[1]) : cheap(formula[1]);
      if (place.text.empty() || !place.guards.empty())
        place = pinned(place, formula[1].type, "wanted");
      Pieces guards = items.guards;
      guards.insert(guards.end(), place.guards.begin(), place.guards.end());
      return picked(formula, items.text, formula[0].type.item(),
                    helper("place_in", {size_of(items.text), place.text}), guards);
    }
    case ListOp::Length: {
      const Operands x = operands(formula.operands);
      return x.giving(size_of(x[0]));
    }
    case ListOp::Rank:
    case ListOp::Interpolate: {
      const bool is_rank = formula.op == Op::Rank;
      Operands x;
      for (const ExprPtr& operand : formula.operands) {
        const bool is_list = operand->type.is(TypeKind::List);
        const Code code = is_list ? collected(*operand, true) : cheap(*operand);
        x.texts.push_back(code.text);
        x.guards.insert(x.guards.end(), code.guards.begin(), code.guards.end());
        if (!is_list || is_rank || !operand->type.item().optional) continue;
        const std::string is_whole =
            language_.compared(size_of(code.text), "==", size_of(cheap(*operand).text));
        if (formula.type.optional) {
          x.guards.push_back(is_whole);
        } else {
          fail_if({language_.negated(is_whole)},
                  module_.text("a point of `interpolate` is missing"));
        }
      }
      return x.giving(helper(is_rank ? "rank_among" : "height_at", x.texts));
    }
    case ListOp::Lookup:
      return lookup(formula);
    case ListOp::Members:
    case ListOp::Weighed:
    case ListOp::First:
      break;
  }
  refuse(formula, "the groups of a `sim`");
}

Code Body::rearranged(const Expr& formula) {
  const Type& item = formula.type.item();
  const bool sorts = formula.op == Op::Sort;
  if (item.is(TypeKind::Number) || (sorts && item.is(TypeKind::Text))) {
    const Code items = collected(formula[0], true);
    return {helper(!sorts                    ? "distinct_numbers"
                   : item.is(TypeKind::Text) ? "sorted_texts"
                                             : "sorted_numbers",
                   {items.text}),
            items.guards};
  }
  const std::string kept = new_list(sorts ? "places" : "distinct", sorts ? Type::number() : item);
  const Pieces guards = for_each(formula[0], "item", [&](const Code& given) {
    const Code one = pinned(given, formula[0].type.item(), "candidate");
    if (sorts) return append(kept, {ordinal(one.text, item), one.guards}, Type::number());
    append(kept,
           {one.text,
            and_also(one.guards, language_.negated(module_.helpers.use("has", {kept, one.text})))},
           item);
  });
  if (!sorts) return {.text = kept, .guards = guards, .is_cheap = true};
  const std::string sorted = new_list("sorted", item);
  loop_over(helper("sorted_numbers", {kept}), Type::number(), "place",
            [&](const Code& place) { append(sorted, {choice_at(place.text, item, false)}, item); });
  return {.text = sorted, .guards = guards, .is_cheap = true};
}

Code Body::aggregate(const Expr& formula) {
  const Op op = formula.op;
  if (op == Op::Sort || op == Op::Distinct) return rearranged(formula);
  if (op == Op::Count && !is_made_by_loop(formula[0]) && !formula[0].type.item().optional) {
    const Operands x = operands(formula.operands);
    return x.giving(language_.fill("size", x.texts));
  }
  if (op == Op::Count || op == Op::Any || op == Op::All) {
    const std::string words = given_names_.contains(&formula) || op == Op::Count ? name_for(formula)
                              : op == Op::Any                                    ? "found"
                                                                                 : "all_hold";
    const std::string name = declare("var", words, formula.type.never_missing(),
                                     op == Op::Count ? number(0)
                                     : op == Op::Any ? "false"
                                                     : "true");
    const Pieces guards = for_each(formula[0], "item", [&](const Code& given) {
      if (given.text.empty()) return;
      const Code item = op == Op::Count && given.may_fault
                            ? pinned(given, formula[0].type.item(), "counted")
                            : given;
      if (op == Op::Count)
        return when(item.guards, [&] { assign(name, name + " + " + number(1)); });
      when(and_also(item.guards, op == Op::Any ? item.text : language_.negated(item.text)),
           [&] { assign(name, op == Op::Any ? "true" : "false"); });
    });
    return {.text = name, .guards = guards, .is_cheap = true};
  }
  const Code items = collected(formula[0], true);
  Operands x{{items.text}, items.guards};
  if (op == Op::Percentile) {
    const Code share = cheap(formula[1]);
    x.texts.push_back(share.text);
    x.guards.insert(x.guards.end(), share.guards.begin(), share.guards.end());
  }
  const bool is_written_out = formula[0].op == Op::MakeList && !formula[0].operands.empty() &&
                              !formula[0].type.item().optional;
  if (trait_of(op) == Trait::MayFindNothing && !is_written_out) {
    const std::string is_filled = language_.fill("is_filled", {items.text});
    if (formula.lenient) {
      x.guards.push_back(is_filled);
    } else {
      fail_if(and_also(x.guards, language_.fill("is_empty", {items.text})),
              module_.text(fmt::format("a list is empty, so it has no {}",
                                       name_for(*make(op, Type::number(), {})))));
    }
  }
  return x.giving(helper(summary_helper(op), x.texts));
}

}  // namespace tare::generate
