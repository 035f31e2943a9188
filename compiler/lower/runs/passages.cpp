// Takes the draws of a formula in turn. After each, it works out all that it can, so that what led
// to that is forgotten. Loops and large branches become jumps between passages.
#include "compiler/lower/runs/passages.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "compiler/kernel/routine.h"
#include "compiler/lower/runs/draw_order.h"
#include "compiler/model/build.h"
#include "compiler/model/rewrite.h"

namespace tare::plan {
namespace {

// Each is a kernel to compile. Past this many, the rest of a step is followed path by path.
constexpr size_t kMostPassages = 256;
// A branch with no more draws than this stays inside its passage.
constexpr size_t kFewDraws = 2;

bool is_bare_draw(const ExprPtr& part) {
  return part->op == Op::Named ? is_bare_draw(part->operands[0])
                               : family_of(part->op) == Family::Draw;
}

bool has_many_draws(const Expr& branch) {
  Draws draws;
  add_draws(branch, draws);
  return draws.size() > kFewDraws || std::ranges::any_of(draws, [&](const Expr* draw) {
           return !std::ranges::includes(branch.free_variables, draw->free_variables);
         });
}

bool becomes_jumps(const Expr& unit) {
  return unit.op == Op::Sequence || unit.op == Op::Repeat || can_go_by_turns(unit) ||
         (unit.op == Op::If && has_many_draws(unit));
}

class Cutter {
 public:
  Passages cut(const Expr& sim) && {
    open();
    leave(sim.operands[kStart], kernel::Route::kNextStep);
    made_.first_of_step = open();
    const ExprPtr is_over = evaluated(sim.operands[kUntil]);
    const int test = branch_on(is_over);
    made_.all[test].must_be_sound = is_over;
    lead(test, 1, open());
    leave(sim.operands[kNext], kernel::Route::kNextStep);
    lead(test, 0, open());
    leave(sim.operands[kResult], kernel::Route::kEnded);
    return std::move(made_);
  }

 private:
  int current() const { return static_cast<int>(made_.all.size()) - 1; }

  // The passage before leads to it, unless that is changed.
  int open() {
    const int next = current() + 2;
    made_.all.push_back({.next = {next, next}});
    has_drawn_ = false;
    return current();
  }

  void lead(int from, size_t side, int to) { made_.all[from].next[side] = to; }

  int branch_on(const ExprPtr& condition) {
    made_.all.back().condition = condition;
    return current();
  }

  void leave(const ExprPtr& value, int to) {
    const ExprPtr held = evaluated(value);
    made_.all.back().must_be_sound = held;
    made_.all.back().next = {to, to};
  }

  // No other formula may have any of their draws.
  void add(std::span<const Assignment> together) {
    const bool draws =
        std::ranges::any_of(together, [](const Assignment& one) { return one.value->draws; });
    if (draws && has_drawn_) open();
    has_drawn_ = has_drawn_ || draws;
    std::ranges::copy(together, std::back_inserter(made_.all.back().assignments));
  }

  ExprPtr evaluated(const ExprPtr& value) {
    ExprPtr variable = build::variable("", value->type);
    assign({{variable, value}});
    return variable;
  }

  void assign(std::vector<Assignment> together) {
    while (made_.all.size() < kMostPassages) {
      Rewriter rest([](const Expr& part) { return part.draws; });
      if (!take_first_draws(together, rest)) break;
      for (Assignment& one : together) one.value = rest(one.value);
      const auto waiting = std::ranges::stable_partition(
          together, [](const Assignment& one) { return !one.value->draws; });
      add({together.begin(), waiting.begin()});
      together.erase(together.begin(), waiting.begin());
    }
    add(together);
  }

  // Tells `rest` what stands for the parts that it took. False if they are best drawn all at once.
  bool take_first_draws(std::span<const Assignment> together, Rewriter& rest) {
    std::vector<ExprPtr> values;
    for (const Assignment& one : together) values.push_back(one.value);
    DrawOrder order(values);
    Draws drawn;
    std::vector<ExprPtr> settled;
    for (const ExprPtr& unit : order.units()) {
      if (becomes_jumps(*unit) && !settled.empty()) return hold(settled, rest);
      if (becomes_jumps(*unit) && drawn.empty() && order.is_apart(*unit)) {
        rest.replace(unit, as_jumps(*unit));
        return true;
      }
      add_draws(*unit, drawn);
      settled = order.settled_by(drawn);
      // Until something is made of a draw, no two of its ways can agree.
      if (!std::ranges::all_of(settled, is_bare_draw)) return hold(settled, rest);
    }
    return false;
  }

  bool hold(std::span<const ExprPtr> settled, Rewriter& rest) {
    std::vector<Assignment> held;
    for (const ExprPtr& part : settled)
      rest.replace(part,
                   held.emplace_back(Assignment{build::variable("", part->type), part}).variable);
    add(held);
    return true;
  }

  ExprPtr as_jumps(const Expr& unit) {
    if (unit.op == Op::Sequence) return sequence(unit);
    if (unit.op == Op::Repeat) return loop(unit);
    return unit.op == Op::If ? branches(unit) : evaluated(by_turns(unit));
  }

  // The values between two changes to a group may share draws, so they go together.
  ExprPtr sequence(const Expr& unit) {
    std::vector<Assignment> together;
    Rewriter written_out;
    for (size_t at = 0; at + 1 < unit.operands.size(); at += 2) {
      const ExprPtr& variable = unit.operands[at];
      if (unit[at + 1].writes) {
        assign(std::exchange(together, {}));
        written_out = Rewriter();
        assign({{variable, unit.operands[at + 1]}});
      } else if (const ExprPtr value = written_out(unit.operands[at + 1]); value->draws) {
        together.push_back({variable, value});
        written_out.replace(variable, value);
      } else {
        assign({{variable, value}});
      }
    }
    ExprPtr result = build::variable("", unit.type);
    together.push_back({result, written_out(unit.operands.back())});
    assign(std::move(together));
    return result;
  }

  ExprPtr branches(const Expr& unit) {
    const ExprPtr condition = evaluated(unit.operands[0]);
    const ExprPtr taken = build::variable("", unit.type);
    const int test = branch_on(condition);
    open();
    assign({{taken, unit.operands[1]}});
    const int end_of_then = current();
    lead(test, 1, open());
    assign({{taken, unit.operands[2]}});
    lead(end_of_then, 0, open());
    return evaluated(build::choose(condition, taken, taken));
  }

  ExprPtr loop(const Expr& unit) {
    const ExprPtr& carried = unit.operands[kCarried];
    const ExprPtr& turn = unit.operands[kTurnNumber];
    ExprPtr list = unit.operands[kItems];
    const Op kind = list->op;
    if (!list->is_closed() && kind != Op::Range && kind != Op::Members && kind != Op::MakeList)
      list = evaluated(list);
    const ExprPtr zero = build::number(0);
    const ExprPtr count = build::fallback(build::arithmetic(Op::Length, {list}), zero);
    const ExprPtr next_turn = build::arithmetic(Op::Add, {turn, build::number(1)});
    const ExprPtr goes_on =
        build::both(build::negation(build::faulted(carried)), build::test(Op::Less, {turn, count}));
    assign({{carried,
             build::require(unit.operands[kInitial], build::present(count), build::text(""), {})},
            {turn, zero}});
    const int entry = branch_on(goes_on);
    const int first = open();
    assign(
        {{unit.operands[kItem], build::convert(build::item(list, next_turn), unit[kItem].type)}});
    const ExprPtr next = evaluated(unit.operands[kTurn]);
    assign({{carried, next}, {turn, next_turn}});
    const int last = branch_on(goes_on);
    lead(last, 0, first);
    lead(entry, 1, open());
    return evaluated(carried);
  }

  Passages made_;
  bool has_drawn_ = false;
};

}  // namespace

Passages passages_of(const Expr& sim) { return Cutter().cut(sim); }

}  // namespace tare::plan
