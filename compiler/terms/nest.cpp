// Builds a comprehension's terms from the inside out.
#include "compiler/terms/nest.h"

#include <algorithm>

#include "compiler/kernel/meaning.h"
#include "compiler/terms/loop_builder.h"

namespace tare::plan {
namespace {

using kernel::Fold;
using kernel::Op;
using kernel::Routine;

// What one loop of a nest visits: `count` turns, in which its variable stands for `item`.
struct Visit {
  Term count = nullptr;
  Term item = nullptr;
};

class NestBuilder {
 public:
  NestBuilder(Graph& graph, const Nest& nest) : graph_(graph), nest_(nest) {}

  Term fold(Fold kind, Term item) {
    const Term identity = graph_.number(kernel::identity_of(kind));
    for (size_t at = nest_.steps.size(); at-- > 0;) {
      const Step& step = nest_.steps[at];
      item = step.is_loop() ? fold_loop(at, kind, item)
                            : graph_.select(step.fault, graph_.undefined(),
                                            graph_.select(step.holds, item, identity));
    }
    return item;
  }

  Collected collect(const CollectedItem& item, Word limit) {
    item_ = &item;
    limit_ = graph_.integer(limit);
    const Collected empty{graph_.integer(0), graph_.integer(0), graph_.boolean(false)};
    return append_from(0, empty, graph_.boolean(true));
  }

  // As `append_from`. The last of the values is the fault.
  Scan::Values scan_from(size_t at, const Scan& scan, Scan::Values values, Term reached) {
    for (; at < nest_.steps.size() && !nest_.steps[at].is_loop(); ++at) {
      values.back() = graph_.either(values.back(), graph_.both(reached, nest_.steps[at].fault));
      reached = graph_.both(reached, nest_.steps[at].holds);
    }
    const Scan::Values next =
        at == nest_.steps.size() ? scan.next(values) : scan_loop(at, scan, values, reached);
    for (size_t index = 0; index < next.size(); ++index)
      values[index] = graph_.select(reached, next[index], values[index]);
    return values;
  }

 private:
  Scan::Values scan_loop(size_t at, const Scan& scan, Scan::Values values, Term reached) {
    const Step& step = nest_.steps[at];
    auto [count, member] = visit(step);
    if (step.pinned != nullptr) count = graph_.integer(1);
    LoopBuilder loop(graph_, step.level);
    for (Term& value : values) value = loop.carry(value).now;
    const Scan::Values next = scan_from(at + 1, scan, values, graph_.boolean(true));
    for (Word index = 0; index < std::ssize(next); ++index)
      loop.set_next({index}, at_item(step, next[index], member));
    const Term goes_on = graph_.unless(
        graph_.apply(Op::IntLess, graph_.variable(step.level), count), scan.is_done(values));
    const Term ended = loop.finish(
        is_outermost(at) ? guard_at(at, loop.free_variables(goes_on)) : reached, goes_on);
    for (Word index = 0; index < std::ssize(values); ++index)
      values[index] = graph_.result(ended, index);
    return values;
  }

  bool is_outermost(size_t at) const {
    return std::none_of(nest_.steps.begin(), nest_.steps.begin() + static_cast<ptrdiff_t>(at),
                        [](const Step& step) { return step.is_loop(); });
  }

  bool can_be_stage(size_t at, uint64_t body_free) const {
    const Step& step = nest_.steps[at];
    return nest_.in_blocks && is_outermost(at) && !step.unrolled && step.count->is_closed() &&
           step.pinned == nullptr && !step.index && (body_free & ~level_bit(step.level)) == 0;
  }

  Term guard_at(size_t at, uint64_t free) const {
    // Without a guard, the loop is the same for every row of a group.
    if (nest_.steps[at].index) return graph_.boolean(true);
    std::vector<Term> guards = nest_.guards;
    for (size_t before = 0; before < at; ++before) {
      if (!nest_.steps[before].is_loop()) guards.push_back(nest_.steps[before].holds);
    }
    return guard_for(graph_, guards, free & ~level_bit(nest_.steps[at].level));
  }

  Term stage_count(size_t at) const {
    const Step& step = nest_.steps[at];
    return step.unbounded ? graph_.select(guard_at(at, 0), step.count, graph_.integer(0))
                          : step.count;
  }

  Visit visit(const Step& step) const {
    const Term turn = graph_.variable(step.level);
    if (!step.index) return {step.count, step.pinned != nullptr ? step.pinned : turn};
    const Index& index = *step.index;
    const Term members = graph_.call_several(Routine::ListMembers, {Kind::Int, Kind::Int},
                                             {step.count, index.groups, index.group_count});
    const auto start_of = [&](Term group) {
      return graph_.load(Kind::Int, graph_.result(members, 0), group);
    };
    const Term start = start_of(index.group);
    const Term end = start_of(graph_.apply(Op::IntAdd, index.group, graph_.integer(1)));
    return {
        graph_.apply(Op::IntSubtract, end, start),
        graph_.load(Kind::Int, graph_.result(members, 1), graph_.apply(Op::IntAdd, start, turn))};
  }

  Term at_item(const Step& step, Term term, Term item) const {
    Substitution replacements{{graph_.variable(step.level), item}};
    for (const Term test : step.assumed) replacements[test] = graph_.boolean(true);
    return graph_.substitute(term, std::move(replacements));
  }

  Term fold_loop(size_t at, Fold kind, Term item) {
    const Step& step = nest_.steps[at];
    if (step.unrolled) return unrolled_fold(step, kind, item);
    if (step.pinned != nullptr) return at_item(step, item, step.pinned);
    if (can_be_stage(at, item->free)) {
      const Term totals =
          graph_.make({Form::Reduce,
                       Kind::Int,
                       static_cast<Word>(kind),
                       0,
                       {graph_.integer(1), stage_count(at), graph_.rename(item, step.level, 0)}});
      return graph_.load(Kind::Float, totals, graph_.integer(0));
    }
    if (can_be_segmented(at, item->free)) return segmented_fold(at, kind, item);
    if (step.index) {
      const Term own = at_item(step, item, graph_.variable(step.level));
      if ((own->free & ~level_bit(step.level)) == 0) return fold_groups(step, kind, own);
    }
    const auto [count, member] = visit(step);
    item = at_item(step, item, member);
    return graph_.make({Form::Fold,
                        Kind::Float,
                        static_cast<Word>(kind),
                        step.level,
                        {guard_at(at, count->free | item->free), count, item}});
  }

  bool can_be_segmented(size_t at, uint64_t body_free) const {
    // With fewer trials than this, rows fill the lanes better.
    constexpr Word kFewTrials = 64;
    const Step& step = nest_.steps[at];
    return step.sampled && nest_.segments != nullptr && is_outermost(at) &&
           step.pinned == nullptr && !step.index &&
           !(step.count->is(Form::Constant) && step.count->value < kFewTrials) &&
           ((body_free | step.count->free) & ~level_bit(step.level)) == level_bit(0);
  }

  Term segmented_fold(size_t at, Fold kind, Term item) {
    const Step& step = nest_.steps[at];
    const Term count = graph_.select(guard_at(at, level_bit(0)), step.count, graph_.integer(0));
    const Term totals =
        graph_.make({Form::Reduce,
                     Kind::Int,
                     static_cast<Word>(kind),
                     1,
                     {nest_.segments, graph_.tabulate(nest_.segments, {count}).front(),
                      graph_.rename(item, step.level, 1)}});
    return graph_.load(Kind::Float, totals, graph_.variable(0));
  }

  Term unrolled_fold(const Step& step, Fold kind, Term item) {
    Term total = graph_.number(kernel::identity_of(kind));
    for (Word turn = 0; turn < step.count->value; ++turn) {
      const Term next = at_item(step, item, graph_.integer(turn));
      total = turn == 0 ? next : combined(graph_, kind, total, next);
    }
    return total;
  }

  // One pass over all items gives every group's total, in the order that the loop would take.
  Term fold_groups(const Step& step, Fold kind, Term item) {
    const Index& index = *step.index;
    const Term items = graph_.tabulate(step.count, {graph_.rename(item, step.level, 0)}).front();
    const Term totals = graph_.call(Routine::FoldGroups, Kind::Int,
                                    {step.count, index.groups, index.group_count, items,
                                     graph_.integer(static_cast<Word>(kind))});
    return graph_.load(Kind::Float, totals, index.group);
  }

  // `list` with the items of the steps from `at` on added to it, where `reached` holds.
  Collected append_from(size_t at, Collected list, Term reached) {
    for (; at < nest_.steps.size() && !nest_.steps[at].is_loop(); ++at) {
      list.fault = graph_.either(list.fault, graph_.both(reached, nest_.steps[at].fault));
      reached = graph_.both(reached, nest_.steps[at].holds);
    }
    if (at == nest_.steps.size()) return append_item(list, reached);
    if (is_outermost(at)) {
      if (const std::optional<Collected> whole = collect_as_stage(at))
        return where(reached, *whole, list);
    }
    return where(reached, append_loop(at, list, reached), list);
  }

  Collected where(Term reached, const Collected& then, const Collected& otherwise) {
    return {graph_.select(reached, then.address, otherwise.address),
            graph_.select(reached, then.length, otherwise.length),
            graph_.either(otherwise.fault, graph_.both(reached, then.fault))};
  }

  Collected append_item(const Collected& list, Term reached) {
    const Term adds = graph_.both(reached, graph_.apply(Op::IntLess, list.length, limit_));
    std::vector<Term> operands{list.address, list.length};
    operands.insert(operands.end(), item_->words.begin(), item_->words.end());
    const Collected longer{graph_.call(Routine::Append, Kind::Int, std::move(operands), adds),
                           graph_.apply(Op::IntAdd, list.length, graph_.integer(1)), item_->fault};
    return where(adds, longer, list);
  }

  Collected append_loop(size_t at, const Collected& list, Term reached) {
    const Step& step = nest_.steps[at];
    auto [count, member] = visit(step);
    if (step.pinned != nullptr) count = graph_.integer(1);
    LoopBuilder loop(graph_, step.level);
    const Carried address = loop.carry(list.address);
    const Carried length = loop.carry(list.length);
    const Carried fault = loop.carry(list.fault);
    const Collected carried{address.now, length.now, fault.now};

    const Collected next = append_from(at + 1, carried, graph_.boolean(true));
    Term goes_on = graph_.apply(Op::IntLess, graph_.variable(step.level), count);
    if (limit_->value != kNoLimit)
      goes_on = graph_.both(goes_on, graph_.apply(Op::IntLess, carried.length, limit_));
    // A fight that never ends would otherwise run to its limit in every trial.
    if (step.sampled) goes_on = graph_.unless(goes_on, carried.fault);
    loop.set_next(address, at_item(step, next.address, member));
    loop.set_next(length, at_item(step, next.length, member));
    loop.set_next(fault, at_item(step, next.fault, member));
    const Term guard = is_outermost(at) ? guard_at(at, loop.free_variables(goes_on)) : reached;
    return results_of(loop.finish(guard, goes_on));
  }

  std::optional<Collected> collect_as_stage(size_t at) {
    if (!can_be_stage(at, 0)) return std::nullopt;
    const bool is_innermost =
        std::none_of(nest_.steps.begin() + static_cast<ptrdiff_t>(at) + 1, nest_.steps.end(),
                     [](const Step& step) { return step.is_loop(); });
    const Collected empty{graph_.integer(0), graph_.integer(0), graph_.boolean(false)};
    std::vector<Term> values;
    if (is_innermost) {
      Term keep = graph_.boolean(true);
      Term fault = empty.fault;
      for (size_t after = at + 1; after < nest_.steps.size(); ++after) {
        fault = graph_.either(fault, graph_.both(keep, nest_.steps[after].fault));
        keep = graph_.both(keep, nest_.steps[after].holds);
      }
      values = {graph_.either(fault, graph_.both(keep, item_->fault)), keep};
      values.insert(values.end(), item_->words.begin(), item_->words.end());
    } else {
      const Collected inner = append_from(at + 1, empty, graph_.boolean(true));
      values = {inner.fault, inner.address, inner.length, graph_.integer(std::ssize(item_->words))};
    }
    Node stage{is_innermost ? Form::Collect : Form::Concatenate,
               Kind::Int,
               item_->holds_lists ? 1 : 0,
               0,
               {stage_count(at), limit_},
               {Kind::Int, Kind::Int, Kind::Bool}};
    for (const Term value : values) {
      if (!can_be_stage(at, value->free)) return std::nullopt;
      stage.operands.push_back(graph_.rename(value, nest_.steps[at].level, 0));
    }
    return results_of(graph_.make(std::move(stage)));
  }

  Collected results_of(Term term) {
    return {graph_.result(term, 0), graph_.result(term, 1), graph_.result(term, 2)};
  }

  Graph& graph_;
  const Nest& nest_;
  const CollectedItem* item_ = nullptr;
  Term limit_ = nullptr;
};

}  // namespace

Term combined(Graph& graph, Fold fold, Term total, Term item) {
  if (fold == Fold::Sum) return graph.apply(Op::Add, total, item);
  if (fold == Fold::Product) return graph.apply(Op::Multiply, total, item);
  return graph.select(graph.apply(Op::IsNan, total), total,
                      graph.apply(fold == Fold::Min ? Op::Min : Op::Max, total, item));
}

Term guard_for(Graph& graph, const std::vector<Term>& guards, uint64_t free) {
  Term all = graph.boolean(true);
  for (const Term guard : guards) {
    if (std::bit_width(guard->free) <= std::bit_width(free)) all = graph.both(all, guard);
  }
  return all;
}

Term fold_over(Graph& graph, const Nest& nest, Fold fold, Term item) {
  return NestBuilder(graph, nest).fold(fold, item);
}

std::vector<Term> scan_over(Graph& graph, const Nest& nest, const Scan& scan) {
  Scan::Values values = scan.initial;
  values.push_back(graph.boolean(false));
  return NestBuilder(graph, nest).scan_from(0, scan, std::move(values), graph.boolean(true));
}

Collected collect_over(Graph& graph, const Nest& nest, const CollectedItem& item, Word limit) {
  return NestBuilder(graph, nest).collect(item, limit);
}

}  // namespace tare::plan
