// Emits each term once, in the scope of its innermost variable, and merges folds over one list.
#include "compiler/plan/emit.h"

#include <algorithm>
#include <span>
#include <unordered_set>

#include "compiler/kernel/meaning.h"
#include "compiler/terms/nest.h"

namespace tare::plan {
namespace {

using kernel::Block;
using kernel::Instruction;
using kernel::Op;
using kernel::Register;
using kernel::Routine;

// For estimates alone.
constexpr double kCallOperations = 20;
constexpr double kOutcomesOperations = 100'000;
constexpr Word kUnknownTurns = 16;

bool goes_through_list(Term call) {
  return kernel::reach_of(static_cast<Routine>(call->value)) == kernel::Reach::WholeList;
}

struct Scope {
  Scope* parent = nullptr;
  int level = -1;
  Block* block = nullptr;
  Work* work = nullptr;
  bool varying = false;
  std::unordered_map<Term, std::vector<Register>> done;
  // The folds that belong here and are sure to be needed.
  std::vector<Term> folds;
};

class Emitter {
 public:
  Emitter(Graph& graph, const KernelRequest& request, const std::function<Source(Term)>& source_of)
      : graph_(graph), request_(request), source_of_(source_of) {}

  StageKernel run() {
    std::vector<Term> values;
    values.reserve(request_.outputs.size());
    for (const KernelOutput& output : request_.outputs) values.push_back(output.value);
    Work once;
    Scope closed{.block = &made_.kernel.setup, .work = request_.lane_level ? &once : &made_.work};
    Scope segment{&closed, 0, &made_.kernel.setup, closed.work};
    Scope lanes{&closed, request_.lane_level.value_or(-1), &made_.kernel.body, &made_.work, true};
    Scope* innermost = &segment;
    if (request_.lane_level != 0) {
      segment.done[graph_.variable(0)] = {add(segment, {.op = Op::Segment}, Kind::Int, true)};
      note_folds(segment, values);
      lanes.parent = &segment;
    }
    if (request_.lane_level) {
      innermost = &lanes;
      position_ = add(lanes, {.op = Op::Position}, Kind::Int, false);
      lanes.done[graph_.variable(lanes.level)] = {*position_};
      note_folds(lanes, values);
    }
    for (const KernelOutput& output : request_.outputs) {
      const Register value = one(output.value, *innermost);
      made_.kernel.body.push_back({.op = output.fold ? Op::Accumulate : Op::Store,
                                   .immediate = std::ssize(made_.outputs),
                                   .fold = output.fold.value_or(kernel::Fold::Sum),
                                   .operands = {value}});
      made_.outputs.push_back(output.value->kind);
    }
    return std::move(made_);
  }

 private:
  Register fresh(Kind kind, bool uniform) {
    made_.kernel.registers.push_back({kind, uniform});
    return static_cast<Register>(made_.kernel.registers.size() - 1);
  }

  bool is_uniform(Register reg) const { return made_.kernel.registers[reg].uniform; }
  bool are_uniform(const std::vector<Register>& registers) const {
    return std::ranges::all_of(registers, [&](Register reg) { return is_uniform(reg); });
  }

  Register add(Scope& scope, Instruction instruction, Kind kind, bool uniform) {
    instruction.results = {fresh(kind, uniform)};
    scope.work->operations += kernel::is_elementary(instruction.op) ? kCallOperations : 1;
    return scope.block->emplace_back(std::move(instruction)).results.front();
  }

  Register one(Term term, Scope& from) { return emit(term, from).front(); }

  std::vector<Register> all(std::span<const Term> terms, Scope& from) {
    std::vector<Register> registers;
    registers.reserve(terms.size());
    for (const Term term : terms) registers.push_back(one(term, from));
    return registers;
  }

  const std::vector<Register>& emit(Term term, Scope& from) {
    const int level = term->is(Form::Input) ? -1 : term->innermost_level();
    Scope* home = &from;
    while (home->level != level) home = home->parent;
    if (const auto known = home->done.find(term); known != home->done.end()) return known->second;
    std::vector<Register> registers = emit_new(term, *home);
    return home->done[term] = std::move(registers);
  }

  bool comes_from_outside(Term term) const {
    if (term->is(Form::Input)) return true;
    const Term maker = term->is(Form::Result) ? term->operands[0] : term;
    if (!maker->is_closed() || maker == request_.subject) return false;
    if (maker->is(Form::Call)) return !request_.runs_once || goes_through_list(maker);
    return maker->is_stage() || maker->is_loop();
  }

  std::vector<Register> emit_new(Term term, Scope& scope) {
    if (comes_from_outside(term)) {
      const Word number = std::ssize(made_.arguments);
      made_.arguments.push_back(source_of_(term));
      return {add(scope, {.op = Op::Argument, .immediate = number}, term->kind, true)};
    }
    switch (term->form) {
      case Form::Constant:
        return {add(scope, {.op = Op::Constant, .immediate = term->value}, term->kind, true)};
      case Form::Result:
        return {emit(term->operands[0], scope)[term->value]};
      case Form::Known:
        return {one(term->operands[0], scope)};
      case Form::After:
        return {all(term->operands, scope).front()};
      case Form::Write: {
        Instruction scatter{.op = Op::Scatter,
                            .operands = all(std::span(term->operands).subspan(1), scope)};
        const Register address = scatter.operands.front();
        ++scope.work->operations;
        guarded(term->operands[0], std::move(scatter), scope);
        return {address};
      }
      case Form::Call:
        return emit_call(term, scope);
      case Form::Fold:
        return emit_folds(term, scope);
      case Form::Loop:
        return emit_loop(term, scope);
      default:
        break;
    }
    Instruction instruction{.op = static_cast<Op>(term->value),
                            .operands = all(term->operands, scope)};
    const bool uniform = are_uniform(instruction.operands);
    if (term->is(Form::Select)) instruction.op = Op::Select;
    if (term->is(Form::Read)) instruction.op = Op::Load;
    if (term->is(Form::Load)) {
      const bool along_lanes =
          instruction.operands[1] == position_ && is_uniform(instruction.operands[0]);
      instruction.op = along_lanes ? Op::LoadRow : Op::Load;
      if (along_lanes) instruction.operands.pop_back();
    }
    return {add(scope, std::move(instruction), term->kind, uniform)};
  }

  // Adds an instruction that has its results already, inside an `If` unless the guard always holds.
  std::vector<Register> guarded(Term guard, Instruction instruction, Scope& scope) {
    if (guard->is_true()) return scope.block->emplace_back(std::move(instruction)).results;
    Instruction branch{
        .op = Op::If, .operands = {one(guard, scope)}, .yields = instruction.results};
    for (const Register inner : instruction.results) {
      branch.results.push_back(fresh(made_.kernel.registers[inner].kind,
                                     is_uniform(inner) && are_uniform(branch.operands)));
    }
    branch.body.push_back(std::move(instruction));
    return scope.block->emplace_back(std::move(branch)).results;
  }

  std::vector<Register> emit_call(Term term, Scope& scope) {
    Instruction call{.op = Op::Call,
                     .immediate = term->value,
                     .operands = all(std::span(term->operands).subspan(1), scope)};
    for (const Kind kind : term->results)
      call.results.push_back(fresh(kind, are_uniform(call.operands)));
    scope.work->operations += static_cast<Routine>(term->value) == Routine::Outcomes
                                  ? kOutcomesOperations
                                  : kCallOperations;
    return guarded(term->operands[0], std::move(call), scope);
  }

  static bool depends_on_lanes(uint64_t free, const Scope& from) {
    for (const Scope* scope = &from; scope->level >= 0; scope = scope->parent) {
      if (scope->varying && (free & level_bit(scope->level)) != 0) return true;
    }
    return false;
  }

  static void note_folds(Scope& scope, std::span<const Term> roots) {
    std::unordered_set<Term> seen;
    std::vector<Term> pending(roots.begin(), roots.end());
    while (!pending.empty()) {
      const Term term = pending.back();
      pending.pop_back();
      if (term->loop_height == 0 || (term->free & level_bit(scope.level)) == 0 ||
          !seen.insert(term).second)
        continue;
      if (term->is(Form::Fold) && term->innermost_level() == scope.level)
        scope.folds.push_back(term);
      pending.insert(pending.end(), term->operands.begin(), term->operands.end());
    }
  }

  // Opens a loop's scope. Its results are its carried registers' last values.
  Scope open(Instruction& loop, Work& work, int level, Scope& outer, bool varying) {
    Scope inner{&outer, level, &loop.test, &work};
    loop.counter = fresh(Kind::Int, true);
    inner.done[graph_.variable(level)] = {loop.counter};
    for (const Register initial : loop.operands) {
      const Kind kind = made_.kernel.registers[initial].kind;
      const Term carried = graph_.carried(level, std::ssize(loop.carried), kind);
      inner.done[carried] = {loop.carried.emplace_back(fresh(kind, !varying))};
      loop.results.push_back(fresh(kind, !varying));
    }
    return inner;
  }

  std::vector<Register> emit_folds(Term term, Scope& scope) {
    std::vector<Term> folds{term};
    for (const Term other : scope.folds) {
      if (other != term && other->level == term->level && other->loop_height == term->loop_height &&
          other->sim == term->sim && other->operands[0] == term->operands[0] &&
          other->operands[1] == term->operands[1] && !scope.done.contains(other)) {
        folds.push_back(other);
      }
    }
    Instruction loop{.op = Op::Loop};
    std::vector<Term> totals;
    uint64_t free = 0;
    for (const Term fold : folds) {
      const auto kind = static_cast<kernel::Fold>(fold->value);
      loop.operands.push_back(one(graph_.number(kernel::identity_of(kind)), scope));
      const Term total = graph_.carried(term->level, std::ssize(totals), Kind::Float);
      totals.push_back(combined(
          graph_, kind, fold->bounds.may_be_nan ? total : graph_.known(total, Known::Defined),
          fold->operands[2]));
      free |= fold->free;
    }
    const Term count = term->operands[1];
    Work::Loop work{count->is_closed() ? source_of_(count) : Source{.value = kUnknownTurns}};
    Scope inner = open(loop, work.body, term->level, scope, depends_on_lanes(free, scope));
    Term goes_on = graph_.apply(Op::IntLess, graph_.variable(term->level), count);
    if (term->sim != nullptr) {
      // A fight that never ends would otherwise run to its limit in every trial.
      Term all_nan = graph_.boolean(true);
      for (Word at = 0; at < std::ssize(folds); ++at) {
        all_nan = graph_.both(
            all_nan, graph_.apply(Op::IsNan, graph_.carried(term->level, at, Kind::Float)));
      }
      goes_on = graph_.unless(goes_on, all_nan);
    }
    close(loop, goes_on, totals, inner);
    scope.work->loops.push_back(std::move(work));
    const std::vector<Register> results = guarded(term->operands[0], std::move(loop), scope);
    for (size_t at = 1; at < folds.size(); ++at) scope.done[folds[at]] = {results[at]};
    return {results.front()};
  }

  std::vector<Register> emit_loop(Term term, Scope& scope) {
    const std::span<const Term> operands = term->operands;
    const size_t carried = term->results.size();
    const Term condition = operands[1];
    Instruction loop{.op = Op::Loop, .operands = all(operands.subspan(2, carried), scope)};
    const bool is_counted = condition->is(Op::IntLess) && condition->operands[1]->is_closed();
    Work::Loop work{is_counted ? source_of_(condition->operands[1])
                               : Source{.value = kUnknownTurns}};
    const bool varying = depends_on_lanes(term->free, scope);
    Scope inner = open(loop, work.body, term->level, scope, varying);
    inner.varying = varying;
    close(loop, condition, operands.subspan(2 + carried), inner);
    scope.work->loops.push_back(std::move(work));
    return guarded(operands[0], std::move(loop), scope);
  }

  void close(Instruction& loop, Term condition, std::span<const Term> next, Scope& inner) {
    note_folds(inner, {&condition, 1});
    loop.condition = one(condition, inner);
    inner.block = &loop.body;
    note_folds(inner, next);
    loop.yields = all(next, inner);
  }

  Graph& graph_;
  const KernelRequest& request_;
  const std::function<Source(Term)>& source_of_;
  StageKernel made_;
  std::optional<Register> position_;
};

}  // namespace

StageKernel emit_kernel(Graph& graph, const KernelRequest& request,
                        const std::function<Source(Term)>& source_of) {
  return Emitter(graph, request, source_of).run();
}

}  // namespace tare::plan
