// Writes comprehensions, ranges and combinations as loops.
#include "compiler/model/build.h"
#include "runtime/analysis/generate/body.h"
#include "support/diagnostics/limits.h"

namespace tare::generate {

using VisitItem = std::function<void(const Code& item)>;

void Body::loop(Statement head, const std::string& words,
                const std::function<void(const std::string& name)>& visit) {
  const std::string wanted = styled(language_, words, "local");
  head.kind = Statement::Kind::Loop;
  head.name = loop_names_.erase(wanted) > 0 ? wanted : names_.take(wanted);
  head.body = in_block([&] { visit(head.name); });
  loop_names_.insert(head.name);
  block_->push_back(std::move(head));
}

void Body::loop_over(const std::string& list, const Type& item, const std::string& words,
                     const VisitItem& visit) {
  const bool is_boxed = item.optional && language_.has("boxed");
  loop({.code = list,
        .type = module_.type(item, place_),
        .form = language_.key_for("for", kind_name(item))},
       words, [&](const std::string& name) {
         if (is_boxed) module_.helpers.use("boxed", {""});
         visit(from_stored(
             is_boxed ? declare("let", words + "_or_nil", item, language_.fill("unboxed", {name}))
                      : name,
             item));
       });
}

void Body::count_up(const std::string& first, const std::string& last, const std::string& words,
                    const std::function<void(const std::string& name)>& visit) {
  if (language_.has("count"))
    return loop({.code = first, .type = last, .form = "count"}, words, visit);
  loop({.code = helper("whole_numbers", {first, last}), .form = "for"}, words, visit);
}

Pieces Body::over_combinations(const Expr& list, const std::string& words, const VisitItem& visit) {
  const Operands x = operands(list.operands, true, true);
  when(x.guards, [&] {
    const std::string size = language_.fill("size", {x[0]});
    const std::string ways =
        declare("let", "ways", Type::number(), helper("ways_to_choose", {size, x[1]}));
    fail_if({language_.negated(
                language_.all_of(Pieces{language_.compared(x[1], ">=", number(0)),
                                        language_.compared(ways, "<=", number(limits::kRows))}))},
            module_.text(
                "`combinations` needs a whole number from 0, and gives at most 1,000,000,000,000"));
    const std::string places =
        declare("var", "places", Type::list(Type::number()),
                helper("whole_numbers",
                       {number(1), helper("lesser", {helper("round_even", {x[1]}), size})}));
    count_up(number(1), ways, "way", [&](const std::string& /*way*/) {
      const std::string chosen = new_list(words, list.type.item().item());
      loop_over(places, Type::number(), "place", [&](const Code& place) {
        line(language_.fill("append", {chosen, language_.fill("at", {x[0], place.text})}));
      });
      visit({.text = chosen, .is_cheap = true});
      assign(places, helper("next_choice", {places, size}));
    });
  });
  return x.guards;
}

Pieces Body::for_each(const Expr& list, const std::string& words, const VisitItem& visit) {
  if (!is_made_by_loop(list) || known_.contains(&list) || caches_.contains(&list)) {
    Code items = value(list);
    if (list.op == Op::MakeList || list.op == Op::Constant || !items.guards.empty())
      items = pinned(items, list.type, name_for(list));
    when(items.guards, [&] { loop_over(items.text, list.type.item(), words, visit); });
    return items.guards;
  }
  if (list.binds_variable()) return loops(list, [&](const Expr& item) { visit(settled(item)); });
  if (list.op == Op::Combinations) return over_combinations(list, words, visit);
  const Operands ends = operands(list.operands, true, true);
  when(ends.guards, [&] {
    std::string first = ends[0];
    std::string last = ends[1];
    if (!program_.facts(list[0]).whole)
      first = declare("let", "first", Type::number(), helper("round_up", {first}));
    if (!program_.facts(list[0]).whole || !program_.facts(list[1]).whole)
      last = declare("let", "last", Type::number(), helper("range_end", {first, last}));
    count_up(first, last, words,
             [&](const std::string& name) { visit({.text = name, .is_cheap = true}); });
  });
  return ends.guards;
}

Pieces Body::loops(const Expr& each, const std::function<void(const Expr& item)>& visit) {
  hoist(each);
  std::set<const Expr*> seen;
  hoist_from_loop(each[2], seen);
  hoist_from_loop(each[3], seen);
  // `units.hp` has no variable of the designer's.
  const std::string& words = each[0].name;
  const bool is_named = !words.empty() && words.find_first_of(" #") == std::string::npos;
  return for_each(each[1], is_named ? words : "item", [&](const Code& item) {
    const Block body = in_block([&] {
      remember(each[0], pinned(item, each[0].type, is_named ? words : "item"));
      if (each.operands.size() > 4) remember(each[4], {});
      std::vector<const Expr*> conditions;
      const auto split = [&](const auto& self, const Expr& condition) -> void {
        if (condition.op == Op::And && !is_shared(condition)) {
          self(self, condition[0]);
          self(self, condition[1]);
        } else if (!build::is_true(condition)) {
          conditions.push_back(&condition);
        }
      };
      split(split, each[2]);
      filtered(conditions, {}, [&] {
        if (each.op == Op::Each) return visit(each[3]);
        loops(each[3], visit);
      });
    });
    block_->insert(block_->end(), body.begin(), body.end());
  });
}

void Body::filtered(std::span<const Expr* const> conditions, Pieces passed, const Work& work) {
  if (conditions.empty()) return when(passed, work);
  if (passed.empty()) return filtered(conditions.subspan(1), {holds(*conditions.front())}, work);
  std::string next;
  Block before = in_block([&] { next = holds(*conditions.front()); });
  if (before.empty())
    return filtered(conditions.subspan(1), and_also(std::move(passed), next), work);
  when(passed, [&] {
    *block_ = std::move(before);
    filtered(conditions.subspan(1), {next}, work);
  });
}

}  // namespace tare::generate
