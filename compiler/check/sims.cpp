// Inlines a sim for one call, as formulas for its start, its step, its stop and its result.
#include "compiler/check/sims.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compiler/check/agreement.h"
#include "compiler/check/formula.h"
#include "compiler/check/groups.h"
#include "compiler/check/runs.h"
#include "compiler/check/statements.h"
#include "compiler/model/build.h"

namespace tare::check {
namespace {

bool is_failure(const ExprPtr& value) { return value->type.is_error(); }

class SimChecker {
 public:
  SimChecker(Context& context, const Function& function, std::span<const ExprPtr> inputs)
      : context_(context),
        sites_(*context.draw_sites),
        function_(function),
        sim_(*function.sim),
        start_(context),
        groups_(context, function, inputs) {
    start_.scope = scope_of_inputs(function, inputs);
  }

  // Gives the node its operands up to the trial. False after a mistake.
  bool check(Expr& node) {
    const bool has_groups = std::ranges::any_of(sim_.start, &syntax::State::is_group);
    const ExprPtr memory = build::variable("", Type::of(TypeKind::Address));
    if (has_groups) sites_.memory = memory;
    const ExprPtr start = check_start();
    const ExprPtr state = build::variable("state", state_type(), sim_.name.span);
    const ExprPtr steps = build::variable("steps", Type::number(), sim_.name.span);
    enter_state(state, steps);

    const ExprPtr between_steps = sites_.memory;
    Block step(context_, &start_.scope);
    if (has_groups) step.set_memory(between_steps);
    const ExprPtr next = check_step(context_, function_, start_.scope, state_names_, step);
    sites_.memory = between_steps;
    context_.inlined_calls.clear();

    const ExprPtr until = check_until();
    const ExprPtr result = check_end();
    if (failed_ || any_failed(Operands{{start}, {next}, {until}, {result}})) return false;
    node.operands = {
        state,  steps,        start, until, next, result, has_groups ? shown_state() : state,
        memory, groups_.words};
    if (has_groups) node.value = static_cast<double>(groups_.zeros);
    return true;
  }

 private:
  ExprPtr check_start() {
    const WithinPlace place(context_, "start");
    Scope& scope = start_.scope;
    scope.locals["steps"] = sites_.step;
    for (const syntax::State& state : sim_.start) {
      const std::string& name = state.binding.name.text;
      const ExprPtr value = state.is_group()
                                ? groups_.declare(start_, state)
                                : check_kept(context_, scope, function_, state.binding);
      scope.locals[name] = value;
      failed_ = failed_ || is_failure(value);
      if (!state.is_group()) state_names_.push_back(name);
    }
    return start_.finish(start_.record_of(state_names_, sites_.memory != nullptr));
  }

  // A mistake in one field does not hide those that are made with the others.
  Type state_type() const {
    std::vector<std::string> names = state_names_;
    std::vector<Type> fields;
    for (const std::string& name : names) fields.push_back(start_.scope.local(name)->type);
    if (sites_.memory) {
      names.emplace_back();
      fields.push_back(sites_.memory->type);
    }
    return Type::record(std::move(names), std::move(fields));
  }

  static bool starts_as_bare_zero(const syntax::Binding& member) {
    if (member.type || !member.value) return false;
    const syntax::Expr& value = *member.value;
    return value.kind == syntax::ExprKind::Number && value.number == 0 && !value.percent &&
           value.measure.factors.empty();
  }

  void enter_state(const ExprPtr& state, const ExprPtr& steps) {
    start_.scope.locals["steps"] = sites_.step = steps;
    int at = 0;
    for (const syntax::State& member : sim_.start) {
      if (member.is_group()) continue;
      const syntax::Name& name = member.binding.name;
      ExprPtr field = build::field(state, at++, name.span);
      if (starts_as_bare_zero(member.binding)) field = located(field, name.span, name.text);
      start_.scope.locals[name.text] = std::move(field);
    }
    if (sites_.memory) sites_.memory = build::field(state, at);
  }

  ExprPtr check_until() {
    const WithinPlace place(context_, "until");
    return check_decision(context_, start_.scope, sim_.until, "`until`");
  }

  ExprPtr check_end() {
    const WithinPlace place(context_, "end");
    std::vector<std::string> names = state_names_;
    for (const syntax::Binding& member : sim_.end) {
      check_kept(context_, start_.scope, function_, member);
      names.push_back(member.name.text);
    }
    names.emplace_back("steps");
    return start_.record_of(std::move(names), false);
  }

  ExprPtr shown_state() {
    std::vector<std::string> names;
    std::vector<ExprPtr> fields;
    for (const syntax::State& state : sim_.start) {
      const ExprPtr value = start_.scope.local(names.emplace_back(state.binding.name.text));
      fields.push_back(state.is_group() ? group_shown(context_, value) : value);
    }
    return build::record(std::move(names), std::move(fields));
  }

  Context& context_;
  DrawSites& sites_;
  const Function& function_;
  const syntax::Sim& sim_;
  Block start_;
  Groups groups_;
  std::vector<std::string> state_names_;
  bool failed_ = false;
};

Type type_of(Op op, const Type& state, const Type& result) {
  if (op == Op::Simulate) return result;
  if (op == Op::Outcomes) {
    Type list = Type::list(result);
    list.runs = Runs::Exact;
    return list;
  }
  std::vector<std::string> names = *state.names;
  std::vector<Type> fields = *state.parts;
  names.emplace_back("steps");
  fields.push_back(Type::number());
  return Type::list(Type::record(std::move(names), std::move(fields)));
}

// The sim that the first input calls; -1 after a mistake.
int sim_called(Context& context, const Scope& scope, const syntax::Expr& run) {
  const syntax::Expr& input = run.operands.front();
  const auto found = context.names.function_names.find(input.text);
  const bool is_call = input.kind == syntax::ExprKind::Call && input.module.text.empty();
  const bool is_name = input.kind == syntax::ExprKind::Name;
  Diagnostic problem =
      error(fmt::format("`{}` needs a `sim` with its inputs", run.text)).at(input.span);
  if ((is_call || is_name) && found != context.names.function_names.end()) {
    const Function& function = context.names.functions[found->second.index];
    if (function.syntax == nullptr && is_call) return found->second.index;
    problem.suggest(
        function.syntax != nullptr
            ? fmt::format("`{}` is a `fn`; call it from the `step` of a `sim`", input.text)
            : fmt::format("write `{}(...)`", input.text));
  } else if (check_maybe_runs(context, scope, input).failed()) {
    return -1;
  } else {
    problem.suggest(fmt::format("write it like `{}(duel(a, b){})`", run.text,
                                run.operands.size() > 1 ? ", 10_000" : ""));
  }
  context.fail(problem);
  return -1;
}

ExprPtr run_sim(Context& context, const Scope& scope, const syntax::Expr& run, Op op,
                const ExprPtr& trial) {
  const int index = sim_called(context, scope, run);
  if (index < 0) return failure();
  const syntax::Expr& call = run.operands.front();
  Operands inputs = check_operands(context, scope, call);
  if (!prepare_call(context, index, call, inputs)) return failure();
  context.calls.push_back(run.span);
  ExprPtr sim = check_sim(context, context.names.functions[index], values_of(inputs),
                          {.op = op, .span = call.span}, trial);
  context.calls.pop_back();
  return sim;
}

}  // namespace

ExprPtr check_sim(Context& context, const Function& function, std::span<const ExprPtr> inputs,
                  Expr node, const ExprPtr& trial) {
  DrawSites draw_sites{.trial = trial, .step = build::number(0), .exact = node.op == Op::Outcomes};
  context.draw_sites = &draw_sites;
  // What a function may do differs inside a sim, so bodies are not shared with the outside.
  auto outside = std::exchange(context.inlined_calls, {});
  const bool is_sound = SimChecker(context, function, inputs).check(node);
  context.inlined_calls = std::move(outside);
  context.draw_sites = nullptr;
  if (!is_sound) return failure();
  node.operands.push_back(trial);
  node.type = type_of(node.op, node[kShown].type, node[kResult].type);
  node.name = function.name.text;
  node.index = function.step_limit;
  return make(std::move(node));
}

ExprPtr check_sure_run(Context& context, int index, const syntax::Expr& call, Operands inputs) {
  if (context.draw_sites != nullptr) return context.fail(runs_inside_sim(call.span));
  if (!prepare_call(context, index, call, inputs)) return failure();
  context.calls.push_back(call.span);
  ExprPtr run = check_sim(context, context.names.functions[index], values_of(inputs),
                          {.op = Op::Simulate, .span = call.span}, build::number(1));
  context.calls.pop_back();
  if (std::ranges::none_of(run->operands, &Expr::draws)) return run;
  return context.fail(
      error(fmt::format("`{}` is a `sim` with draws, so it has no single value", call.text))
          .at(call.span)
          .suggest(fmt::format("run it with `trials({0}, 10_000)`, `outcomes({0})` or `trace({0})`",
                               Operand{nullptr, call.span}.quoted())));
}

ExprPtr check_run(Context& context, const Scope& scope, const syntax::Expr& call, Op op) {
  if (context.draw_sites != nullptr) return context.fail(runs_inside_sim(call.span));
  const ExprPtr trial =
      op == Op::Trace ? build::number(1) : build::variable("trial", Type::number(), call.span);
  ExprPtr sim = run_sim(context, scope, call, op, trial);
  if (op != Op::Simulate) return sim;
  const Operand count =
      expect_plain(context, check_expr(context, scope, call.operands[1]), "the count of `trials`");
  if (is_failure(sim) || count.failed()) return failure();
  Type numbers = Type::list(Type::number());
  numbers.runs = Runs::Sampled;
  const ExprPtr trials = build::spreading(Op::Trials, numbers, call.span, {count.value});
  const Clause clause = {trial, located(trials, call.span, call.text), build::boolean(true)};
  return build::each({&clause, 1}, std::move(sim), call.span);
}

}  // namespace tare::check
