// Turns `for w in weapons where w.owner == self` from a search into a look-up.
#include <algorithm>

#include "compiler/terms/grouping.h"
#include "compiler/terms/nest.h"

namespace tare::plan {
namespace {

using kernel::Op;
using kernel::Routine;

// An item is visited if its `keys` are the outer row's `probes`.
struct GroupKey {
  std::vector<Term> keys;
  std::vector<Term> probes;
  Term has_key = nullptr;
  Term has_probe = nullptr;
};

// The steps between a loop and its equality, sorted by what they read.
struct Lead {
  std::vector<Step> outer;    // to go before the loop: filters on outer rows, and the items' faults
  std::vector<size_t> moved;  // where those filters stood
  Term reached = nullptr;     // whether an item passes the filters that read it alone
  Term has_turns = nullptr;   // whether the inner loops that are the same for all items do
  // No step reads both the item and something else, so the above tell what reaches the equality.
  bool is_exact = true;
};

class IndexRewrite {
 public:
  IndexRewrite(Graph& graph, Nest& nest, size_t loop)
      : graph_(graph), steps_(nest.steps), loop_(loop), level_(steps_[loop].level) {}

  // Returns how many steps it put before the loop.
  size_t apply() {
    // These go first, since they usually leave fewer items.
    for (size_t at = loop_ + 1; at < steps_.size(); ++at) {
      if (steps_[at].membership && try_membership(at, *steps_[at].membership)) return moved_;
    }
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

    const std::optional<Lead> lead = take_over(at, key, probe, is_the_item);
    if (!lead) return false;
    if (is_the_item) {
      steps_[loop_].pinned = probe.word;
    } else {
      GroupKey group{
          {key.word}, {probe.word}, graph_.both(lead->reached, key.usable), probe.usable};
      join_equalities(at, group);
      steps_[loop_].index = make_index(group, domain);
    }
    remove(at, *lead);
    return true;
  }

  bool try_membership(size_t at, Membership test) {
    Step& loop = steps_[loop_];
    const auto is_probe = [&](uint64_t free) { return free != 0 && is_outer(free); };
    const bool lists_items = test.row == graph_.variable(level_) && test.rows == loop.count &&
                             is_probe(test.list_free());
    if (!lists_items && !(is_own(test.list_free()) && is_probe(test.value.free()))) return false;
    // Unlike `==`, it may hide no fault of an earlier filter.
    const auto may_fault = [](const Step& step) {
      return !step.is_loop() && !step.fault->is_false();
    };
    if (!lead_to(at).is_exact &&
        std::ranges::any_of(std::span(steps_).subspan(loop_, at - loop_), may_fault))
      return false;
    const std::optional<Lead> lead = lists_items ? take_over(at, test.value, test.list, false)
                                                 : take_over(at, test.list, test.value, false);
    if (!lead) return false;
    test.length = graph_.select(test.list.usable, test.length, graph_.integer(0));
    if (lists_items) {
      // No two items have one key, so each group's number is its item's.
      const Term keys = dictionary_of(graph_, loop, graph_.boolean(true), {test.value.word});
      const std::array<Term, 2> found = groups_listed(graph_, keys, test.list.word, test.length);
      loop.forwards = graph_.load(Kind::Int, found[0], graph_.variable(level_));
      loop.count = found[1];
    } else {
      loop.index = index_of_lists(test, lead->reached);
    }
    remove(at, *lead);
    return true;
  }

  // Lets the loop assume the filter at `at`, whose faults it must then find in another way.
  std::optional<Lead> take_over(size_t at, const EqualitySide& key, const EqualitySide& probe,
                                bool is_the_item) {
    Lead lead = lead_to(at);
    // A filter may be there to keep the equality from being a fault.
    if (!lead.is_exact && !(key.fault->is_false() && probe.fault->is_false())) return std::nullopt;
    add_item_fault(lead, key.fault);
    // A probe that is not usable picks the empty group, which keeps the loop the same for a group.
    lead.outer.push_back({.holds = is_the_item ? probe.usable : graph_.boolean(true),
                          .fault = if_any_reached(lead, probe.fault)});
    steps_[loop_].assumed = {steps_[at].holds};
    return lead;
  }

  void remove(size_t at, const Lead& lead) {
    steps_.erase(steps_.begin() + static_cast<ptrdiff_t>(at));
    for (auto moved = lead.moved.rbegin(); moved != lead.moved.rend(); ++moved)
      steps_.erase(steps_.begin() + static_cast<ptrdiff_t>(*moved));
    steps_.insert(steps_.begin() + static_cast<ptrdiff_t>(loop_), lead.outer.begin(),
                  lead.outer.end());
    moved_ = lead.outer.size();
  }

  Lead lead_to(size_t equality) {
    Lead lead{.reached = graph_.boolean(true), .has_turns = graph_.boolean(true)};
    for (size_t at = loop_ + 1; at < equality; ++at) {
      const Step& step = steps_[at];
      if (step.is_loop()) {
        pass_loop(lead, step.count);
        continue;
      }
      const uint64_t free = step.holds->free | step.fault->free;
      if (!is_outer(free) && !is_own(free)) lead.is_exact = false;
      // Only the loop can tell whether this fault is reached, so no later filter may overtake it.
      if (!lead.is_exact && !step.fault->is_false()) break;
      if (is_outer(free)) {
        lead.outer.push_back({.holds = step.holds,
                              .fault = if_any_reached(lead, step.fault),
                              .too_close = step.too_close});
        lead.moved.push_back(at);
      } else if (is_own(free)) {
        add_item_fault(lead, step.fault);
        lead.reached = graph_.both(lead.reached, step.holds);
      }
    }
    return lead;
  }

  // The filters of an inner loop are reached only if it has turns.
  void pass_loop(Lead& lead, Term count) {
    if (is_outer(count->free)) {
      lead.has_turns = graph_.both(lead.has_turns, is_positive(count));
    } else if (is_own(count->free)) {
      lead.reached = graph_.both(lead.reached, is_positive(count));
    } else {
      lead.is_exact = false;
    }
  }

  void add_item_fault(Lead& lead, Term fault) {
    if (fault->is_false()) return;
    const Term in_some_item = for_any_item(graph_.both(lead.reached, fault));
    lead.outer.push_back(
        {.holds = graph_.boolean(true), .fault = graph_.both(lead.has_turns, in_some_item)});
  }

  Term if_any_reached(const Lead& lead, Term fault) {
    if (fault->is_false()) return fault;
    const Term any_reached =
        lead.reached->is_true() ? is_positive(steps_[loop_].count) : for_any_item(lead.reached);
    return graph_.both(graph_.both(lead.has_turns, any_reached), fault);
  }

  Term is_positive(Term count) { return graph_.apply(Op::IntLess, graph_.integer(0), count); }

  Term for_any_item(Term holds) {
    if (holds->is_false()) return holds;
    const Nest alone{.steps = {{.level = level_, .count = steps_[loop_].count}}, .in_blocks = true};
    const Term total = fold_over(graph_, alone, kernel::Fold::Sum,
                                 graph_.select(holds, graph_.number(1), graph_.number(0)));
    return graph_.apply(Op::Less, graph_.number(0), total);
  }

  // Takes the later equalities into the key, as far as no fault can be missed by skipping items.
  void join_equalities(size_t after, GroupKey& group) {
    for (size_t at = after + 1;
         at < steps_.size() && !steps_[at].is_loop() && steps_[at].fault->is_false(); ++at) {
      if (!steps_[at].equality) continue;
      auto [key, probe, domain] = *steps_[at].equality;
      if (!is_own(key.free())) std::swap(key, probe);
      if (!is_own(key.free()) || !is_outer(probe.free()) || probe.free() == 0) continue;
      group.keys.push_back(key.word);
      group.probes.push_back(probe.word);
      group.has_key = graph_.both(group.has_key, key.usable);
      group.has_probe = graph_.both(group.has_probe, probe.usable);
      steps_[loop_].assumed.push_back(steps_[at].holds);
      steps_.erase(steps_.begin() + static_cast<ptrdiff_t>(at--));
    }
  }

  Index make_index(const GroupKey& key, Term domain) {
    const Step& loop = steps_[loop_];
    if (domain != nullptr && key.keys.size() == 1) {
      return {array_of(graph_, loop, graph_.select(key.has_key, key.keys[0], graph_.integer(-1))),
              domain, graph_.select(key.has_probe, key.probes[0], domain),
              !key.has_probe->is_true()};
    }
    return index_in(dictionary_of(graph_, loop, key.has_key, key.keys), key.probes, key.has_probe);
  }

  // An item is in the group of each word of its list.
  Index index_of_lists(const Membership& test, Term reached) {
    const Step& loop = steps_[loop_];
    const Term length = graph_.select(reached, test.length, graph_.integer(0));
    const std::vector<Term> lists = graph_.tabulate(
        loop.count, {graph_.rename(test.list.word, level_, 0), graph_.rename(length, level_, 0)},
        /*holds_lists=*/true);
    Index index =
        index_in(graph_.call_several(Routine::MakeListDictionary, std::vector(3, Kind::Int),
                                     {loop.count, lists[0], lists[1]}),
                 {test.value.word}, test.value.usable);
    index.lengths = lists[1];
    return index;
  }

  Index index_in(Term dictionary, const std::vector<Term>& probes, Term has_probe) {
    const Term group_count = graph_.result(dictionary, 1);
    const Term group = group_in(graph_, dictionary, probes);
    const Term found =
        graph_.unless(has_probe, graph_.apply(Op::IntLess, group, graph_.integer(0)));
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
    if (step.is_loop() && step.count->is_closed() && !step.unrolled && step.forwards == nullptr) {
      at += IndexRewrite(graph, nest, at).apply();
    }
  }
}

void hoist_filters(Nest& nest) {
  std::vector<Step>& steps = nest.steps;
  for (auto filter = steps.begin(); filter != steps.end(); ++filter) {
    if (filter->is_loop() || !filter->fault->is_false() || filter->too_close != nullptr ||
        filter->holds->is_closed())
      continue;
    auto place = filter;
    for (auto earlier = filter; earlier != steps.begin();) {
      --earlier;
      if (earlier->is_loop() ? earlier->level <= filter->holds->innermost_level()
                             : !earlier->fault->is_false())
        break;
      if (earlier->is_loop()) place = earlier;
    }
    std::rotate(place, filter, filter + 1);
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
