// Says what each loop of a nest visits, and under which guard.
#include "compiler/terms/nest_loops.h"

#include <algorithm>

#include "compiler/terms/grouping.h"

namespace tare::plan {

using kernel::Op;

bool NestLoops::is_outermost(size_t at) const {
  return std::none_of(nest_.steps.begin(), nest_.steps.begin() + static_cast<ptrdiff_t>(at),
                      [](const Step& step) { return step.is_loop(); });
}

bool NestLoops::can_be_stage(size_t at, uint64_t body_free) const {
  const Step& step = nest_.steps[at];
  return nest_.in_blocks && is_outermost(at) && !step.unrolled && step.count->is_closed() &&
         step.pinned == nullptr && !step.index && step.forwards == nullptr &&
         (body_free & ~level_bit(step.level)) == 0;
}

Term NestLoops::guard_at(size_t at, uint64_t free) const {
  // Without a guard, the loop is the same for every row of a group.
  if (nest_.steps[at].index) return graph_.boolean(true);
  std::vector<Term> guards = nest_.guards;
  for (size_t before = 0; before < at; ++before) {
    if (!nest_.steps[before].is_loop()) guards.push_back(nest_.steps[before].holds);
  }
  return guard_for(graph_, guards, free & ~level_bit(nest_.steps[at].level));
}

Term NestLoops::stage_count(size_t at) const {
  const Step& step = nest_.steps[at];
  return step.unbounded ? graph_.select(guard_at(at, 0), step.count, graph_.integer(0))
                        : step.count;
}

Visit NestLoops::visit(const Step& step) const {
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

Term NestLoops::at_item(const Step& step, Term term, Term item) const {
  Substitution replacements{{graph_.variable(step.level), item}};
  for (const Term test : step.assumed) replacements[test] = graph_.boolean(true);
  return graph_.substitute(term, std::move(replacements));
}

Term guard_for(Graph& graph, const std::vector<Term>& guards, uint64_t free) {
  Term all = graph.boolean(true);
  for (const Term guard : guards) {
    if (std::bit_width(guard->free) <= std::bit_width(free)) all = graph.both(all, guard);
  }
  return all;
}

}  // namespace tare::plan
