// Builds a comprehension's terms from the inside out.
#include "compiler/terms/nest.h"

#include <algorithm>

#include "compiler/kernel/meaning.h"
#include "compiler/terms/grouping.h"
#include "compiler/terms/loop_builder.h"
#include "compiler/terms/relation_folds.h"
#include "support/diagnostics/limits.h"
#include "support/values/tolerance.h"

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

bool ignores_order(Fold fold, const Bounds& item) {
  if (fold == Fold::Sum) return item.whole && item.magnitude() * limits::kRows <= kLargestWhole;
  return fold != Fold::Product;
}

class NestBuilder {
 public:
  NestBuilder(Graph& graph, const Nest& nest) : graph_(graph), nest_(nest) {}

  Term fold(Fold kind, Term item) {
    in_any_order_ = ignores_order(kind, item->bounds);
    for (size_t at = nest_.steps.size(); at-- > 0;) {
      const Step& step = nest_.steps[at];
      item = step.is_loop() ? fold_loop(at, kind, item) : filtered(graph_, {&step, 1}, kind, item);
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
           step.pinned == nullptr && !step.index && step.forwards == nullptr &&
           (body_free & ~level_bit(step.level)) == 0;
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
    if (step.forwards != nullptr) return {step.count, step.forwards};
    if (!step.index) return {step.count, step.pinned != nullptr ? step.pinned : turn};
    const Index& index = *step.index;
    const std::array<Term, 2> members = members_of(graph_, index, step.count);
    const auto start_of = [&](Term group) { return graph_.load(Kind::Int, members[0], group); };
    const Term start = start_of(index.group);
    const Term end = start_of(graph_.apply(Op::IntAdd, index.group, graph_.integer(1)));
    return {graph_.apply(Op::IntSubtract, end, start),
            graph_.load(Kind::Int, members[1], graph_.apply(Op::IntAdd, start, turn))};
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
      if ((own->free & ~level_bit(step.level)) == 0)
        return graph_.load(Kind::Float, group_folds(graph_, step, *step.index, kind, own),
                           step.index->group);
      if (const Term total = fold_once_in_cycle(at, kind, own)) return total;
    }
    auto [count, member] = visit(step);
    // From the end, all lanes are at the same item, which is then read once.
    if (step.backwards != nullptr && in_any_order_) member = step.backwards;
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

  // A total of cells that are still being worked out is kept for the rest of its group. Null unless
  // it reads nothing else of the outer row.
  Term fold_once_in_cycle(size_t at, Fold kind, Term item) {
    const Step& step = nest_.steps[at];
    if ((item->free & ~level_bit(step.level)) != level_bit(0) || !is_outermost(at)) return nullptr;
    std::vector<Term> guards = nest_.guards;
    for (size_t before = 0; before < at; ++before) guards.push_back(nest_.steps[before].holds);
    Substitution known;
    for (const Term guard : guards) {
      if (!guard->is_closed()) known[guard] = graph_.boolean(true);
    }
    item = graph_.substitute(item, std::move(known));
    const bool reads_row =
        graph_.substitute(item, {{graph_.variable(0), graph_.integer(0)}}) != item;
    if (reads_row || (item->free & level_bit(0)) == 0) return nullptr;

    const Term total = graph_.integer(graph_.size());
    const Term group = step.index->group;
    const Term kept =
        graph_.call_several(Routine::RecallTotal, {Kind::Bool, Kind::Float}, {total, group});
    const Term is_new =
        graph_.unless(guard_for(graph_, guards, ~uint64_t{0}), graph_.result(kept, 0));
    const auto [count, member] = visit(step);
    const Term fresh = graph_.make({Form::Fold,
                                    Kind::Float,
                                    static_cast<Word>(kind),
                                    step.level,
                                    {is_new, count, at_item(step, item, member)}});
    return graph_.select(
        is_new, graph_.call(Routine::KeepTotal, Kind::Float, {total, group, fresh}, is_new),
        graph_.result(kept, 1));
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

  size_t last_loop() const {
    size_t at = nest_.steps.size() - 1;
    while (!nest_.steps[at].is_loop()) --at;
    return at;
  }

  bool is_trivial(size_t from, size_t to) const {
    return std::ranges::all_of(
        std::span(nest_.steps).subspan(from, to - from), [](const Step& step) {
          return !step.is_loop() && step.holds->is_true() && step.fault->is_false();
        });
  }

  // The array that the last loop would only copy, or null.
  Term whole_array(size_t at) const {
    const Step& step = nest_.steps[at];
    if (item_->words.size() != 1 || !item_->fault->is_false() || limit_->value != kNoLimit ||
        !is_trivial(at + 1, nest_.steps.size()) || step.index || step.pinned != nullptr ||
        step.forwards != nullptr)
      return nullptr;
    const Term word = item_->words[0];
    const bool is_copy = word->is(Form::Load) && word->operands[1] == graph_.variable(step.level) &&
                         word->operands[0]->innermost_level() < step.level;
    return is_copy ? word->operands[0] : nullptr;
  }

  std::optional<Collected> collect_as_stage(size_t at) {
    if (!can_be_stage(at, 0)) return std::nullopt;
    const bool is_innermost =
        std::none_of(nest_.steps.begin() + static_cast<ptrdiff_t>(at) + 1, nest_.steps.end(),
                     [](const Step& step) { return step.is_loop(); });
    const Collected empty{graph_.integer(0), graph_.integer(0), graph_.boolean(false)};
    if (is_innermost) {
      const Term array = whole_array(at);
      if (array != nullptr && array->is_closed())
        return Collected{array, stage_count(at), empty.fault};
    }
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
      const Term array = is_trivial(at + 1, last_loop()) ? whole_array(last_loop()) : nullptr;
      const Collected inner = array != nullptr
                                  ? Collected{array, nest_.steps[last_loop()].count, empty.fault}
                                  : append_from(at + 1, empty, graph_.boolean(true));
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
  bool in_any_order_ = false;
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

Term filtered(Graph& graph, std::span<const Step> filters, Fold fold, Term item) {
  const Term identity = graph.number(kernel::identity_of(fold));
  for (auto filter = filters.rbegin(); filter != filters.rend(); ++filter)
    item =
        graph.select(filter->fault, graph.undefined(), graph.select(filter->holds, item, identity));
  return item;
}

Term fold_over(Graph& graph, const Nest& nest, Fold fold, Term item) {
  if (const Term total = fold_by_relation(graph, nest, fold, item)) return total;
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
