// Builds the loops that go through a nest's items in order: to collect them, or to scan them.
#include <algorithm>

#include "compiler/terms/loop_builder.h"
#include "compiler/terms/nest_loops.h"

namespace tare::plan {
namespace {

using kernel::Op;
using kernel::Routine;

class ListBuilder : NestLoops {
 public:
  using NestLoops::NestLoops;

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
               item_->holds_lists        ? 1
               : item_->may_drop_repeats ? kMayDropRepeats
                                         : 0,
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

  const CollectedItem* item_ = nullptr;
  Term limit_ = nullptr;
};

}  // namespace

std::vector<Term> scan_over(Graph& graph, const Nest& nest, const Scan& scan) {
  Scan::Values values = scan.initial;
  values.push_back(graph.boolean(false));
  return ListBuilder(graph, nest).scan_from(0, scan, std::move(values), graph.boolean(true));
}

Collected collect_over(Graph& graph, const Nest& nest, const CollectedItem& item, Word limit) {
  return ListBuilder(graph, nest).collect(item, limit);
}

}  // namespace tare::plan
