// Follows a value back through the steps of its sim.
#include "compiler/lower/margins/sampled_terms.h"

#include <algorithm>
#include <limits>
#include <map>
#include <unordered_set>

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;

bool is_sim_result(Term term) {
  return term->is(Form::Result) && term->operands[0]->is(Form::Loop) &&
         term->operands[0]->value == kSimLoop;
}

// Looks past the tests that make a fault of a number, or take rounding noise off it.
Term plain(Graph& graph, Term term) {
  if (!term->is(Form::Select)) return term;
  const Term then = term->operands[1];
  const bool removes_noise =
      then->is(Form::Result) && then->operands[0]->is(Form::Call) &&
      then->operands[0]->value == static_cast<Word>(kernel::Routine::WithoutNoise);
  return removes_noise || then == graph.undefined() ? plain(graph, term->operands[2]) : term;
}

Term initial_of(Term loop, Word member) { return loop->operands[2 + member]; }
Term next_of(Term loop, Word member) {
  return loop->operands[2 + std::ssize(loop->results) + member];
}

bool member_depends_on_draws(Term loop, Word member, uint64_t trials) {
  // A run that stops for a fault gives no value, so the last member, which says so, has no bearing.
  const Word failed = std::ssize(loop->results) - 1;
  std::vector<Term> waiting{loop->operands[1], initial_of(loop, member), next_of(loop, member)};
  std::unordered_set<Term> seen;
  while (!waiting.empty()) {
    const Term term = waiting.back();
    waiting.pop_back();
    if ((term->free & trials) != 0) return true;
    if (term->is_closed() || !seen.insert(term).second) continue;
    if (term->is(Form::Carried) && term->level == loop->level && term->value != failed)
      waiting.insert(waiting.end(), {initial_of(loop, term->value), next_of(loop, term->value)});
    waiting.insert(waiting.end(), term->operands.begin(), term->operands.end());
  }
  return false;
}

class Reach {
 public:
  Reach(Graph& graph, uint64_t varying) : graph_(graph), varying_(varying) {}

  Ends of(Term term) {
    if (const auto known = known_.find(term); known != known_.end()) return known->second;
    const Ends bounds = work_out(plain(graph_, term));
    return known_[term] = bounds;
  }

 private:
  static constexpr double kEndless = std::numeric_limits<double>::infinity();

  Ends work_out(Term term) {
    if ((term->free & varying_) == 0) return {term, term};
    const std::vector<Term>& x = term->operands;
    if (term->is(Form::Known) && term->value != static_cast<Word>(Known::OneToTwo)) return of(x[0]);
    if (term->is(Form::Select)) {
      const Ends then = of(x[1]);
      return joined(then, of(x[2]));
    }
    for (const KernelOp op : {KernelOp::Add, KernelOp::Min, KernelOp::Max}) {
      if (!term->is(op)) continue;
      const Ends a = of(x[0]);
      const Ends b = of(x[1]);
      return {graph_.apply(op, a.low, b.low), graph_.apply(op, a.high, b.high)};
    }
    if (is_sim_result(term)) {
      const Term loop = x[0];
      Reach inside(graph_, varying_ | ~(level_bit(loop->level) - 1));
      const Term own = graph_.carried(loop->level, term->value, Kind::Float);
      const Ends start = of(initial_of(loop, term->value));
      const Ends once = inside.stepped(next_of(loop, term->value), own, start);
      return joined(start, once);
    }
    return {graph_.number(term->bounds.low >= 0 ? 0 : -kEndless),
            graph_.number(term->bounds.high <= 0 ? 0 : kEndless)};
  }

  // For a member that is kept, set anew, or added to any number of times.
  Ends stepped(Term next, Term own, Ends start) {
    next = plain(graph_, next);
    if (const auto known = stepped_.find(next); known != stepped_.end()) return known->second;
    const std::vector<Term>& x = next->operands;
    const auto is_own = [&](Term term) {
      return term == own || (term->is(Form::Known) && term->operands[0] == own);
    };
    Ends bounds;
    if (is_own(next)) {
      bounds = start;
    } else if (next->is(Form::Select)) {
      const Ends then = stepped(x[1], own, start);
      bounds = joined(then, stepped(x[2], own, start));
    } else if (next->is(KernelOp::Add) && std::ranges::any_of(x, is_own)) {
      const Ends gain = of(x[is_own(x[0]) ? 1 : 0]);
      const Term zero = graph_.number(0);
      bounds = {graph_.select(graph_.apply(KernelOp::LessEqual, zero, gain.low), start.low,
                              graph_.number(-kEndless)),
                graph_.select(graph_.apply(KernelOp::LessEqual, gain.high, zero), start.high,
                              graph_.number(kEndless))};
    } else {
      bounds = of(next);
    }
    return stepped_[next] = bounds;
  }

  Ends joined(Ends a, Ends b) {
    return {graph_.apply(KernelOp::Min, a.low, b.low), graph_.apply(KernelOp::Max, a.high, b.high)};
  }

  Graph& graph_;
  uint64_t varying_;
  std::map<Term, Ends> known_;
  std::map<Term, Ends> stepped_;
};

}  // namespace

bool depends_on_draws(Term value, uint64_t trials) {
  std::vector<Term> waiting{value};
  std::unordered_set<Term> seen;
  while (!waiting.empty()) {
    const Term term = waiting.back();
    waiting.pop_back();
    if ((term->free & trials) == 0 || !seen.insert(term).second) continue;
    if (term->is(Form::Variable)) return true;
    if (!is_sim_result(term)) {
      waiting.insert(waiting.end(), term->operands.begin(), term->operands.end());
    } else if (member_depends_on_draws(term->operands[0], term->value, trials)) {
      return true;
    }
  }
  return false;
}

Ends reach_of(Graph& graph, Term value, uint64_t varying) {
  return Reach(graph, varying).of(value);
}

}  // namespace tare::plan
