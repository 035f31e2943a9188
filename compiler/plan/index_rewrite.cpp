// Turns `for w in weapons where w.owner == self` from a search into a look-up.
#include <algorithm>

#include "compiler/plan/nest.h"

namespace tare::plan {
namespace {

using kernel::Op;
using kernel::Routine;

class IndexRewrite {
 public:
  IndexRewrite(Graph& graph, Nest& nest, size_t loop)
      : graph_(graph), steps_(nest.steps), loop_(loop), level_(steps_[loop].level) {}

  // Returns how many steps it put before the loop.
  size_t apply() {
    for (size_t at = loop_ + 1; at < steps_.size(); ++at) {
      if (!steps_[at].equality) continue;
      const Equality equality = *steps_[at].equality;
      if (try_rewrite(at, equality.left, equality.right, equality.domain) ||
          try_rewrite(at, equality.right, equality.left, equality.domain)) {
        return moved_;
      }
    }
    return 0;
  }

 private:
  bool is_outer(uint64_t free) const { return free < level_bit(level_); }
  bool is_own(uint64_t free) const { return free == level_bit(level_); }

  bool try_rewrite(size_t at, const EqualitySide& key, const EqualitySide& probe, Term domain) {
    if (!is_own(key.free()) || !is_outer(probe.free())) return false;
    const bool is_the_item = key.word == graph_.variable(level_) && domain == steps_[loop_].count;
    // One search costs less than building an index.
    if (!is_the_item && probe.free() == 0) return false;

    std::vector<Step> outer;
    Term reached = graph_.boolean(true);
    Term item_fault = graph_.boolean(false);
    for (size_t before = loop_ + 1; before < at; ++before) {
      const Step& step = steps_[before];
      const uint64_t free = step.is_loop() ? ~uint64_t{0} : step.holds->free | step.fault->free;
      if (is_outer(free)) {
        outer.push_back({.holds = step.holds, .fault = step.fault, .too_close = step.too_close});
      } else if (is_own(free)) {
        item_fault = graph_.either(item_fault, graph_.both(reached, step.fault));
        reached = graph_.both(reached, step.holds);
      } else if (!step.is_loop() && !(key.fault->is_false() && probe.fault->is_false())) {
        return false;  // the filter may be there to keep the equality from being a fault
      }
    }
    const Term count = steps_[loop_].count;
    const Term any_reached = reached->is_true()
                                 ? graph_.apply(Op::IntLess, graph_.integer(0), count)
                                 : for_any_item(reached);
    item_fault = graph_.either(item_fault, graph_.both(reached, key.fault));
    const Term fault =
        graph_.either(for_any_item(item_fault), graph_.both(any_reached, probe.fault));
    for (Step& step : outer) step.fault = graph_.both(any_reached, step.fault);
    // A probe that is not usable picks the empty group, which keeps the loop the same for a group.
    outer.push_back({.holds = is_the_item ? probe.usable : graph_.boolean(true), .fault = fault});

    Step& loop = steps_[loop_];
    loop.assumed = steps_[at].holds;
    if (is_the_item) {
      loop.pinned = probe.word;
    } else {
      loop.index = make_index(key.word, graph_.both(reached, key.usable), probe, domain);
    }
    steps_.erase(steps_.begin() + static_cast<ptrdiff_t>(at));
    std::erase_if(steps_, [&, position = size_t{0}](const Step& step) mutable {
      const size_t here = position++;
      return here > loop_ && here < at && !step.is_loop() &&
             is_outer(step.holds->free | step.fault->free);
    });
    steps_.insert(steps_.begin() + static_cast<ptrdiff_t>(loop_), outer.begin(), outer.end());
    moved_ = outer.size();
    return true;
  }

  Term for_any_item(Term holds) {
    if (holds->is_false()) return holds;
    const Nest alone{.steps = {{.level = level_, .count = steps_[loop_].count}}, .in_blocks = true};
    const Term total = fold_over(graph_, alone, kernel::Fold::Sum,
                                 graph_.select(holds, graph_.number(1), graph_.number(0)));
    return graph_.apply(Op::Less, graph_.number(0), total);
  }

  Index make_index(Term key, Term has_key, const EqualitySide& probe, Term domain) {
    const Term count = steps_[loop_].count;
    const auto array_of = [&](Term value) {
      return graph_.tabulate(count, {graph_.rename(value, level_, 0)}).front();
    };
    if (domain != nullptr) {
      return {array_of(graph_.select(has_key, key, graph_.integer(-1))), domain,
              graph_.select(probe.usable, probe.word, domain), !probe.usable->is_true()};
    }
    const Term dictionary = graph_.call_several(Routine::MakeDictionary, std::vector(3, Kind::Int),
                                                {count, array_of(has_key), array_of(key)});
    const Term group_count = graph_.result(dictionary, 1);
    const Term group =
        graph_.call(Routine::FindGroup, Kind::Int, {graph_.result(dictionary, 0), probe.word});
    const Term found =
        graph_.unless(probe.usable, graph_.apply(Op::IntLess, group, graph_.integer(0)));
    return {graph_.result(dictionary, 2), group_count, graph_.select(found, group, group_count)};
  }

  Graph& graph_;
  std::vector<Step>& steps_;
  size_t loop_;
  int level_;
  size_t moved_ = 0;
};

}  // namespace

void use_indexes(Graph& graph, Nest& nest) {
  for (size_t at = 0; at < nest.steps.size(); ++at) {
    const Step& step = nest.steps[at];
    if (step.is_loop() && step.count->is_closed() && !step.unrolled) {
      at += IndexRewrite(graph, nest, at).apply();
    }
  }
}

bool share_by_group(Graph& graph, const Nest& nest, std::vector<Term>& terms) {
  const auto loop = std::ranges::find_if(nest.steps, &Step::is_loop);
  if (loop == nest.steps.end() || !loop->index || loop->index->group->is_closed()) return false;
  const Index& index = *loop->index;
  const bool only_by_group = std::ranges::all_of(terms, [&](Term term) {
    return graph.substitute(term, {{index.group, index.group_count}})->is_closed();
  });
  if (!only_by_group) return false;
  std::vector<Term> values;
  values.reserve(terms.size());
  for (const Term term : terms)
    values.push_back(graph.substitute(term, {{index.group, graph.variable(0)}}));
  const Term count =
      graph.apply(Op::IntAdd, index.group_count, graph.integer(index.may_be_none ? 1 : 0));
  const std::vector<Term> arrays = graph.tabulate(count, values, /*holds_lists=*/true);
  for (size_t at = 0; at < terms.size(); ++at) {
    terms[at] = graph.load(terms[at]->kind, arrays[at], index.group);
  }
  return true;
}

}  // namespace tare::plan
