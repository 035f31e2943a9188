// Inlines a sim for one call, as formulas for its start, its step, its stop and its result.
#include "compiler/check/sims.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compiler/check/agreement.h"
#include "compiler/check/declared.h"
#include "compiler/check/formula.h"
#include "compiler/check/runs.h"
#include "compiler/check/statements.h"

namespace tare::check {
namespace {

bool is_failure(const ExprPtr& value) { return value->type.is_error(); }

class SimChecker {
 public:
  SimChecker(Context& context, const Function& function, std::span<const ExprPtr> inputs)
      : context_(context),
        function_(function),
        sim_(*function.sim),
        scope_(scope_of_inputs(function, inputs)) {}

  // In the order of `SimOperand`, without the trial. Empty after a mistake.
  std::vector<ExprPtr> check() {
    const ExprPtr start = check_start();
    const ExprPtr state = build::variable("state", start->type, sim_.name.span);
    const ExprPtr steps = build::variable("steps", Type::number(), sim_.name.span);
    enter_state(state, steps);
    const ExprPtr next = check_step();
    const ExprPtr until = check_until();
    const ExprPtr result = check_end();
    if (failed_) return {};
    return {state, steps, start, until, next, result};
  }

 private:
  ExprPtr noted(ExprPtr value) {
    failed_ = failed_ || is_failure(value);
    return value;
  }

  ExprPtr record_of(std::vector<std::string> names, const Scope& scope) {
    std::vector<ExprPtr> fields;
    fields.reserve(names.size());
    for (const std::string& name : names) fields.push_back(noted(scope.local(name)));
    return build::record(std::move(names), std::move(fields));
  }

  // A member of `start` or `end`, which a run must be able to hold.
  void check_member(Scope& scope, const syntax::Binding& member) {
    const std::string& name = member.name.text;
    const Type type = check_local(context_, scope, function_, member)->type;
    if (!member.value) {
      scope.locals[name] = context_.fail(error(fmt::format("`{}` needs a value", name))
                                             .at(member.name.span)
                                             .suggest(fmt::format("write `{} = ...`", name)));
    } else if (type.is(TypeKind::None)) {
      scope.locals[name] = context_.fail(
          error(fmt::format("this value does not show what `{}` holds", name))
              .at(member.value->span)
              .suggest(fmt::format("declare its type, as in `{}: number? = none`", name)));
    } else if (type.is(TypeKind::List) || type.is(TypeKind::Record)) {
      scope.locals[name] = context_.fail(
          error(fmt::format("a `sim` cannot keep {} in `{}`", type.description(), name))
              .at(member.value->span)
              .suggest("it keeps numbers, true or false, text, rows and dice; give each value "
                       "a name of its own"));
    }
  }

  ExprPtr check_start() {
    const WithinPlace place(context_, "start");
    scope_.locals["steps"] = context_.draw_sites->step;
    for (const syntax::Binding& member : sim_.start) {
      check_member(scope_, member);
      state_names_.push_back(member.name.text);
    }
    return record_of(state_names_, scope_);
  }

  static bool starts_as_bare_zero(const syntax::Binding& member) {
    if (member.type || !member.value) return false;
    const syntax::Expr& value = *member.value;
    return value.kind == syntax::ExprKind::Number && value.number == 0 && !value.percent &&
           value.measure.factors.empty();
  }

  void enter_state(const ExprPtr& state, const ExprPtr& steps) {
    scope_.locals["steps"] = context_.draw_sites->step = steps;
    for (int at = 0; at < std::ssize(sim_.start); ++at) {
      const syntax::Binding& member = sim_.start[at];
      ExprPtr field = build::field(state, at, member.name.span);
      if (starts_as_bare_zero(member)) field = located(field, member.name.span, member.name.text);
      scope_.locals[member.name.text] = std::move(field);
    }
  }

  Diagnostic not_state(const Scope& scope, const syntax::Name& name) const {
    Diagnostic problem = error(fmt::format("`step` cannot change `{}`", name.text)).at(name.span);
    if (name.text == "steps") return problem.suggest("it goes up by itself after each step");
    if (scope_.local(name.text)) {
      return problem.suggest(fmt::format(
          "it is an input; copy it in `start`, as in `current = {}`, and change that", name.text));
    }
    if (scope.local(name.text)) {
      return problem.suggest("a `let` keeps its value; give the new value a new name");
    }
    return context_.with_nearest(
        error(fmt::format("`start` has nothing called `{}`", name.text)).at(name.span), name,
        [&] { return state_names_; },
        fmt::format("add it to `start`, or write `let {} = ...` if one step is all that needs it",
                    name.text));
  }

  ExprPtr fit_to_state(const Operand& value, const std::string& name) {
    const ExprPtr& held = scope_.locals.at(name);
    Diagnostic problem = error(fmt::format("`{}` starts as a plain number, but this is {}", name,
                                           value.type().description()))
                             .at(value.span, label_of(value.type()));
    if (value.is(TypeKind::Number) && suggest_measure(problem, {held, held->span}, value.type())) {
      return context_.fail(problem);
    }
    return fit_to(context_, value, {held->type, fmt::format("`{}`", name)});
  }

  ExprPtr assign(Scope& scope, const syntax::Statement& change) {
    if (change.kind != syntax::StatementKind::Change ||
        change.target.kind != syntax::ExprKind::Name || change.operation) {
      return context_.fail(error("a `step` holds only `name = value` and `let`").at(change.span));
    }
    const syntax::Name name{change.target.text, change.target.span};
    if (std::ranges::find(state_names_, name.text) == state_names_.end()) {
      if (!scope.local(name.text)) {
        return scope.locals[name.text] = context_.fail(not_state(scope, name));
      }
      return context_.fail(not_state(scope, name));
    }
    if (!only_changes(context_, change, "`step`", "`start`")) return failure();
    const WithinPlace place(context_, name.text + "=");
    const ExprPtr value = fit_to_state(check_expr(context_, scope, change.value), name.text);
    return scope.locals[name.text] = named(name.text, value, name.span);
  }

  ExprPtr check_step() {
    const WithinPlace place(context_, "step");
    Scope scope{.outer = &scope_};
    for (const syntax::Statement& line : sim_.step) {
      noted(line.kind == syntax::StatementKind::Let
                ? check_local(context_, scope, function_, line.binding)
                : assign(scope, line));
    }
    return record_of(state_names_, scope);
  }

  ExprPtr check_until() {
    const WithinPlace place(context_, "until");
    return noted(check_decision(context_, scope_, sim_.until, "`until`"));
  }

  ExprPtr check_end() {
    const WithinPlace place(context_, "end");
    std::vector<std::string> names = state_names_;
    for (const syntax::Binding& member : sim_.end) {
      check_member(scope_, member);
      names.push_back(member.name.text);
    }
    names.emplace_back("steps");
    return record_of(std::move(names), scope_);
  }

  Context& context_;
  const Function& function_;
  const syntax::Sim& sim_;
  Scope scope_;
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
  node.operands = SimChecker(context, function, inputs).check();
  context.inlined_calls = std::move(outside);
  context.draw_sites = nullptr;
  if (node.operands.empty()) return failure();
  node.operands.push_back(trial);
  node.type = type_of(node.op, node[kState].type, node[kResult].type);
  node.name = function.name.text;
  node.index = function.step_limit;
  return make(std::move(node));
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
