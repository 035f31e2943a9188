// Builds a total over a nest, from the inside out.
#include "compiler/kernel/meaning.h"
#include "compiler/terms/grouping.h"
#include "compiler/terms/nest_loops.h"
#include "compiler/terms/relation_folds.h"
#include "support/diagnostics/limits.h"
#include "support/values/tolerance.h"

namespace tare::plan {
namespace {

using kernel::Fold;
using kernel::Op;
using kernel::Routine;

bool ignores_order(Fold fold, const Bounds& item) {
  if (fold == Fold::Sum) return item.whole && item.magnitude() * limits::kRows <= kLargestWhole;
  return fold != Fold::Product;
}

class FoldBuilder : NestLoops {
 public:
  using NestLoops::NestLoops;

  Term fold(Fold kind, Term item) {
    in_any_order_ = ignores_order(kind, item->bounds);
    for (size_t at = nest_.steps.size(); at-- > 0;) {
      const Step& step = nest_.steps[at];
      item = step.is_loop() ? fold_loop(at, kind, item) : filtered(graph_, {&step, 1}, kind, item);
    }
    return item;
  }

 private:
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

  bool in_any_order_ = false;
};

}  // namespace

Term combined(Graph& graph, Fold fold, Term total, Term item) {
  if (fold == Fold::Sum) return graph.apply(Op::Add, total, item);
  if (fold == Fold::Product) return graph.apply(Op::Multiply, total, item);
  return graph.select(graph.apply(Op::IsNan, total), total,
                      graph.apply(fold == Fold::Min ? Op::Min : Op::Max, total, item));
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
  return FoldBuilder(graph, nest).fold(fold, item);
}

}  // namespace tare::plan
