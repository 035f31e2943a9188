// Checks the statements of a sim's `step`.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/agreement.h"
#include "compiler/check/blocks.h"
#include "compiler/check/declared.h"
#include "compiler/check/formula.h"
#include "compiler/check/groups.h"
#include "compiler/check/statements.h"
#include "compiler/model/build.h"
#include "compiler/model/rewrite.h"

namespace tare::check {
namespace {

using Statements = std::vector<syntax::Statement>;

class StepChecker {
 public:
  StepChecker(Context& context, const Function& function, const Scope& start,
              const std::vector<std::string>& state)
      : context_(context),
        sites_(*context.draw_sites),
        function_(function),
        start_(start),
        state_(state) {}

  void check(Block& block, const Statements& statements) {
    for (const syntax::Statement& statement : statements) {
      switch (statement.kind) {
        case syntax::StatementKind::Let:
          note(check_local(context_, block.scope, function_, statement.binding));
          break;
        case syntax::StatementKind::Change:
          note(statement.target.kind == syntax::ExprKind::Name ? assign(block.scope, statement)
                                                               : write(block, statement));
          break;
        case syntax::StatementKind::If:
        case syntax::StatementKind::For:
          compound(block, statement);
      }
    }
  }

  bool failed = false;

 private:
  // What a statement may change.
  struct Effects {
    std::vector<std::string> names;
    bool writes = false;
  };

  void note(const ExprPtr& value) { failed = failed || value->type.is_error(); }

  void add_effects(const syntax::Statement& statement, Effects& effects) const {
    for (const Statements* block : {&statement.body, &statement.otherwise}) {
      for (const syntax::Statement& inner : *block) add_effects(inner, effects);
    }
    if (statement.kind != syntax::StatementKind::Change) return;
    const std::string& name = statement.target.text;
    if (statement.target.kind != syntax::ExprKind::Name) {
      effects.writes = sites_.memory != nullptr;
    } else if (std::ranges::count(state_, name) > std::ranges::count(effects.names, name)) {
      effects.names.push_back(name);
    }
  }

  void compound(Block& block, const syntax::Statement& statement) {
    Effects effects;
    add_effects(statement, effects);
    block.hold_names(effects.writes);
    if (statement.kind == syntax::StatementKind::For) return loop(block, statement, 0, effects);
    const WithinPlace place(context_, "if");
    const ExprPtr condition = check_decision(context_, block.scope, statement.value, "`if`");
    branch(
        block, condition, effects, [&](Block& then) { check(then, statement.body); },
        statement.otherwise);
  }

  void branch(Block& block, ExprPtr condition, const Effects& effects,
              const std::function<void(Block&)>& check_then, const Statements& otherwise) {
    if (effects.writes) condition = block.hold(condition);
    const ExprPtr memory = sites_.memory;
    Operands sides{{condition}};
    for (const bool taken : {true, false}) {
      Block side(context_, &block.scope);
      taken ? check_then(side) : check(side, otherwise);
      sides.push_back({side.finish(side.record_of(effects.names, effects.writes))});
      if (effects.writes) block.set_memory(memory);
    }
    block.take(
        any_failed(sides) ? failure() : build::choose(condition, sides[1].value, sides[2].value),
        effects.writes);
  }

  // Its list is the one that the loop found when it began.
  ExprPtr held_source(Block& block, const ExprPtr& list, const Effects& effects) const {
    const bool may_change = list->draws || (effects.writes && list->reads(*sites_.memory));
    if (!may_change) return list;
    if (list->op != Op::Range) return block.hold(list);
    const ExprPtr first = block.hold(list->operands[0]);
    return with_operand(*with_operand(*list, 0, first), 1, block.hold(list->operands[1]));
  }

  // From its `for` number `level` inwards.
  void loop(Block& block, const syntax::Statement& statement, size_t level,
            const Effects& effects) {
    if (level == statement.clauses.size()) return check(block, statement.body);
    const syntax::Clause& written = statement.clauses[level];
    const WithinPlace place(context_, "for " + written.variable.text);
    Block turn(context_, &block.scope);
    Clause clause = check_clauses(context_, turn.scope, {{written.variable, written.source}})[0];
    clause.source = held_source(block, clause.source, effects);
    const ExprPtr initial = block.record_of(effects.names, effects.writes);
    const ExprPtr carried = build::variable("", initial->type);
    turn.take(carried, effects.writes);
    const auto inside = [&](Block& inner) { loop(inner, statement, level + 1, effects); };
    if (written.filter) {
      const ExprPtr passes = check_condition(context_, turn.scope, *written.filter, "`where`");
      branch(turn, build::fallback(passes, build::boolean(false)), effects, inside, {});
    } else {
      inside(turn);
    }
    --context_.loops;
    sites_.positions.pop_back();
    const ExprPtr next = turn.finish(turn.record_of(effects.names, effects.writes));
    const bool is_sound = !any_failed(Operands{{clause.variable}, {initial}, {next}});
    block.take(is_sound ? build::repeat(clause, carried, initial, next) : failure(),
               effects.writes);
  }

  Diagnostic not_state(const Scope& scope, const syntax::Name& name) const {
    Diagnostic problem = error(fmt::format("`step` cannot change `{}`", name.text)).at(name.span);
    if (name.text == "steps") return problem.suggest("it goes up by itself after each step");
    const auto is_it = [&](const syntax::State& state) {
      return state.binding.name.text == name.text;
    };
    if (std::ranges::any_of(function_.sim->start, is_it)) {
      return problem.suggest(fmt::format(
          "a group keeps its members; change their fields, as in `for m in {} {{ m.hp = ... }}`",
          name.text));
    }
    if (start_.local(name.text)) {
      return problem.suggest(fmt::format(
          "it is an input; copy it in `start`, as in `current = {}`, and change that", name.text));
    }
    if (const ExprPtr local = scope.local(name.text)) {
      return problem.suggest(context_.sources.contains(local)
                                 ? "its `for` gives it each item in turn"
                                 : "a `let` keeps its value; give the new value a new name");
    }
    return context_.with_nearest(
        error(fmt::format("`start` has nothing called `{}`", name.text)).at(name.span), name,
        [&] { return state_; },
        fmt::format("add it to `start`, or write `let {} = ...` if one step is all that needs it",
                    name.text));
  }

  // `now` is what the target holds, and `declared` is that as `start` has it.
  ExprPtr new_value(const Scope& scope, const syntax::Statement& change, const ExprPtr& now,
                    const ExprPtr& declared) {
    Operand value = check_expr(context_, scope, change.value);
    if (change.operation) {
      const syntax::Expr sum{.kind = *change.operation, .span = change.span, .mark = change.sign};
      value = {check_arithmetic(context_, sum, {{now, change.target.span}, value}), change.span};
    }
    const std::string name = change.target.span.one_line();
    Diagnostic problem = error(fmt::format("`{}` starts as a plain number, but this is {}", name,
                                           value.type().description()))
                             .at(value.span, label_of(value.type()));
    if (value.is(TypeKind::Number) &&
        suggest_measure(problem, {declared, declared->span}, value.type()))
      return context_.fail(problem);
    return fit_to(context_, value, {declared->type, fmt::format("`{}`", name)});
  }

  ExprPtr assign(Scope& scope, const syntax::Statement& change) {
    const syntax::Name name{change.target.text, change.target.span};
    if (std::ranges::count(state_, name.text) == 0) {
      const ExprPtr mistake = context_.fail(not_state(scope, name));
      return scope.local(name.text) ? mistake : scope.locals[name.text] = mistake;
    }
    if (!only_changes(context_, change, "`step`", "`start`")) return failure();
    const WithinPlace place(context_, name.text + "=");
    const ExprPtr value = new_value(scope, change, scope.local(name.text), start_.local(name.text));
    return scope.locals[name.text] = named(name.text, value, name.span);
  }

  ExprPtr write(Block& block, const syntax::Statement& change) {
    block.hold_names(true);
    const WithinPlace place(context_, change.target.text + "=");
    const auto [member, field] = changed_field(context_, block.scope, change.target);
    if (member->type.is_error()) return member;
    // A change to a missing member does nothing.
    const ExprPtr held = member->type.optional ? block.hold(member) : member;
    const ExprPtr present = exactly(held, member->type.never_missing());
    const ExprPtr now = read_field(context_, present, field, change.target.span);
    ExprPtr value = new_value(block.scope, change, now, now);
    if (value->type.is_error()) return value;
    const ExprPtr written = write_field(context_, present, field, value);
    block.set_memory(member->type.optional
                         ? build::choose(build::present(held), written, sites_.memory)
                         : written);
    return written;
  }

  Context& context_;
  DrawSites& sites_;
  const Function& function_;
  const Scope& start_;
  const std::vector<std::string>& state_;
};

}  // namespace

ExprPtr check_step(Context& context, const Function& function, const Scope& start,
                   const std::vector<std::string>& state, Block& block) {
  const WithinPlace place(context, "step");
  StepChecker checker(context, function, start, state);
  checker.check(block, function.sim->step);
  if (checker.failed) return failure();
  return block.finish(block.record_of(state, context.draw_sites->memory != nullptr));
}

}  // namespace tare::check
