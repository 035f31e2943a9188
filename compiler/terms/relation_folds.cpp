// Nothing is subtracted from a shared total, so no digits are lost and a fault stays with its item.
#include "compiler/terms/relation_folds.h"

#include <algorithm>

#include "compiler/kernel/meaning.h"
#include "compiler/terms/grouping.h"

namespace tare::plan {
namespace {

using kernel::Fold;
using kernel::Op;
using kernel::Routine;

class RelationFold {
 public:
  RelationFold(Graph& graph, const Nest& nest, size_t loop, Fold fold)
      : graph_(graph),
        nest_(nest),
        steps_(nest.steps),
        loop_(steps_[loop]),
        first_filter_(loop + 1),
        fold_(fold),
        identity_(graph.number(kernel::identity_of(fold))) {}

  Term of(Term item) {
    at_ = first_filter_;
    while (at_ < steps_.size() &&
           is_shared(assuming(steps_[at_].holds)->free | assuming(steps_[at_].fault)->free))
      ++at_;
    if (at_ == steps_.size()) return nullptr;
    const Step& test = steps_[at_];
    if (!test.comparison && !test.membership && test.alternatives.empty()) return nullptr;
    item = graph_.substitute(filtered(graph_, steps_.subspan(at_ + 1), fold_, item),
                             {{test.holds, graph_.boolean(true)}});
    if (!test.alternatives.empty()) return of_alternatives(test.alternatives, item);

    for (size_t at = at_; at-- > first_filter_;)
      item = graph_.select(steps_[at].holds, item, identity_);
    item = assuming(item);
    if (!is_shared(item->free)) return nullptr;
    return test.comparison ? of_comparison(*test.comparison, item)
                           : of_listed(*test.membership, item);
  }

 private:
  // Folds of the first so many items of a group, and of the rest, in the order of a key.
  struct Running {
    Term keys = nullptr;
    Term count = nullptr;
    Term first = nullptr;  // the group's place in the two arrays
    Term leading = nullptr;
    Term trailing = nullptr;
  };

  bool is_shared(uint64_t free) const { return (free & ~level_bit(loop_.level)) == 0; }
  bool relates(uint64_t key, uint64_t probe) const {
    return key == level_bit(loop_.level) && probe != 0 && probe < level_bit(loop_.level);
  }

  Term assuming(Term term) {
    Substitution known;
    for (const Term test : loop_.assumed) known[test] = graph_.boolean(true);
    return graph_.substitute(term, std::move(known));
  }

  Nest before_test() const {
    Nest before = nest_;
    before.steps.resize(at_);
    return before;
  }

  bool can_be_looked_up(const Step& test) const {
    if (!test.equality && !test.membership) return false;
    const uint64_t left =
        test.equality ? test.equality->left.free() : test.membership->value.free();
    const uint64_t right =
        test.equality ? test.equality->right.free() : test.membership->list_free();
    return test.fault->is_false() && (relates(left, right) || relates(right, left));
  }

  // Each item counts under the first alternative that it meets.
  Term of_alternatives(const std::vector<Step>& alternatives, Term item) {
    if (loop_.index ||
        !std::ranges::all_of(alternatives, [&](const Step& one) { return can_be_looked_up(one); }))
      return nullptr;
    Term total = identity_;
    std::vector<Step> unmet;
    for (const Step& alternative : alternatives) {
      Nest part = before_test();
      part.steps.push_back(alternative);
      part.steps.insert(part.steps.end(), unmet.begin(), unmet.end());
      use_indexes(graph_, part);
      total = combined(graph_, fold_, total, fold_over(graph_, part, fold_, item));
      unmet.push_back({.holds = graph_.negation(alternative.holds), .fault = alternative.fault});
      if (alternative.equality)
        unmet.back().comparison = {Relation::Unmatched, *alternative.equality};
    }
    return total;
  }

  Term of_listed(const Membership& test, Term item) {
    if (loop_.index || !relates(test.value.free(), test.list_free())) return nullptr;
    const Term keys = dictionary_of(graph_, loop_, test.value.usable, {test.value.word});
    const Term totals =
        group_folds(graph_, loop_, {graph_.result(keys, 2), graph_.result(keys, 1)}, fold_, item);
    const std::array<Term, 2> groups = groups_listed(graph_, keys, test.list.word, test.length);
    const Term group = graph_.load(Kind::Int, groups[0], graph_.variable(loop_.level));
    const Term total = fold_over(graph_, {.steps = {{.level = loop_.level, .count = groups[1]}}},
                                 fold_, graph_.load(Kind::Float, totals, group));
    return finished(graph_.select(test.list.usable, total, identity_), test.value, test.list);
  }

  Term of_comparison(const Comparison& test, Term item) {
    const bool key_is_left = relates(test.sides.left.free(), test.sides.right.free());
    const EqualitySide& key = key_is_left ? test.sides.left : test.sides.right;
    const EqualitySide& probe = key_is_left ? test.sides.right : test.sides.left;
    if (!relates(key.free(), probe.free())) return nullptr;
    if (test.relation == Relation::Unmatched)
      return finished(of_others(key, probe, test.sides.domain, item), key, probe);
    item = graph_.select(key.usable, item, identity_);
    const Term total =
        test.relation == Relation::Unequal
            ? of_others(key, probe, test.sides.domain, item)
            : of_one_side(key, probe, key_is_left, test.relation == Relation::Less, item);
    return finished(graph_.select(probe.usable, total, identity_), key, probe);
  }

  // A search tells only how many keys are at most the probe, so two of the four cases turn round.
  Term of_one_side(const EqualitySide& key, const EqualitySide& probe, bool key_is_less,
                   bool is_strict, Term item) {
    const auto oriented = [&](Term number) {
      return key_is_less == is_strict ? graph_.apply(Op::Negate, number) : number;
    };
    const Running running =
        running_folds(graph_.select(key.usable, oriented(key.word), graph_.number(0)), item);
    return split_at(running, is_strict ? running.trailing : running.leading, oriented(probe.word));
  }

  Term of_others(const EqualitySide& key, const EqualitySide& probe, Term domain, Term item) {
    Term number = key.word;
    Term left_out = probe.word;
    // Text codes must not decide an order, so keys are numbered as they are met.
    if (domain == nullptr) {
      const Term keys = dictionary_of(graph_, loop_, key.usable, {key.word});
      number = graph_.load(Kind::Int, graph_.result(keys, 2), graph_.variable(loop_.level));
      left_out = group_in(graph_, keys, {probe.word});
    }
    const Running running = running_folds(
        graph_.select(key.usable, graph_.apply(Op::ToFloat, number), graph_.number(-2)), item);
    const Term place =
        graph_.select(probe.usable, graph_.apply(Op::ToFloat, left_out), graph_.number(-1));
    return combined(
        graph_, fold_,
        split_at(running, running.leading, graph_.apply(Op::Subtract, place, graph_.number(1))),
        split_at(running, running.trailing, place));
  }

  Running running_folds(Term key, Term item) {
    const Term zero = graph_.integer(0);
    const Term one = graph_.integer(1);
    const Index index =
        loop_.index ? *loop_.index : Index{array_of(graph_, loop_, zero), one, zero};
    const std::array<Term, 2> members = members_of(graph_, index, loop_.count);
    const Term folds = graph_.call_several(
        Routine::RunningFolds, std::vector(3, Kind::Int),
        {members[0], members[1], index.group_count, array_of(graph_, loop_, key),
         array_of(graph_, loop_, item), graph_.integer(static_cast<Word>(fold_))});
    const Term start = graph_.load(Kind::Int, members[0], index.group);
    const Term end = graph_.load(Kind::Int, members[0], graph_.apply(Op::IntAdd, index.group, one));
    const Term bytes = graph_.apply(Op::IntMultiply, start, graph_.integer(sizeof(Word)));
    return {graph_.apply(Op::IntAdd, graph_.result(folds, 0), bytes),
            graph_.apply(Op::IntSubtract, end, start), graph_.apply(Op::IntAdd, start, index.group),
            graph_.result(folds, 1), graph_.result(folds, 2)};
  }

  Term split_at(const Running& running, Term folds, Term key) {
    const Term up_to =
        graph_.call(Routine::CountUpTo, Kind::Int, {running.keys, running.count, key});
    return graph_.load(Kind::Float, folds, graph_.apply(Op::IntAdd, running.first, up_to));
  }

  // Adds the faults that a search would have met up to the test, and the filters outside the loop.
  Term finished(Term total, const EqualitySide& key, const EqualitySide& probe) {
    const Nest before = before_test();
    const bool may_fault = !key.fault->is_false() || !probe.fault->is_false() ||
                           std::any_of(before.steps.begin() + static_cast<ptrdiff_t>(first_filter_),
                                       before.steps.end(), [](const Step& filter) {
                                         return !filter.fault->is_false();
                                       });
    if (may_fault) {
      const Term reached =
          fold_over(graph_, before, Fold::Sum,
                    graph_.select(key.fault, graph_.undefined(), graph_.number(1)));
      const Term is_fault = graph_.either(
          graph_.apply(Op::IsNan, reached),
          graph_.both(probe.fault, graph_.apply(Op::Less, graph_.number(0), reached)));
      total = graph_.select(is_fault, graph_.undefined(), total);
    }
    return filtered(graph_, steps_.first(first_filter_ - 1), fold_, total);
  }

  Graph& graph_;
  const Nest& nest_;
  std::span<const Step> steps_;
  const Step& loop_;
  size_t first_filter_;
  size_t at_ = 0;  // the first filter that reads the outer row
  Fold fold_;
  Term identity_;
};

}  // namespace

Term fold_by_relation(Graph& graph, const Nest& nest, Fold fold, Term item) {
  if (std::ranges::count_if(nest.steps, &Step::is_loop) != 1) return nullptr;
  const auto loop = std::ranges::find_if(nest.steps, &Step::is_loop);
  const bool is_plain = loop->count->is_closed() && !loop->unrolled && !loop->unbounded &&
                        loop->pinned == nullptr && loop->forwards == nullptr;
  if (!is_plain) return nullptr;
  return RelationFold(graph, nest, static_cast<size_t>(loop - nest.steps.begin()), fold).of(item);
}

}  // namespace tare::plan
