// Checks a `scenario`, and makes it one formula that lists what it changes.
#include <fmt/format.h>

#include "compiler/check/agreement.h"
#include "compiler/check/declared.h"
#include "compiler/check/formula.h"
#include "compiler/check/keys.h"
#include "compiler/check/options.h"
#include "compiler/check/program.h"
#include "compiler/check/statements.h"
#include "compiler/check/types.h"
#include "compiler/model/build.h"
#include "compiler/model/presentation.h"

namespace tare::check {
namespace {

Adjustment adjustment_of(const syntax::Statement& change) {
  if (!change.operation) return Adjustment::Set;
  if (change.operation == syntax::ExprKind::Add) return Adjustment::Add;
  if (change.operation == syntax::ExprKind::Subtract) return Adjustment::Subtract;
  return change.operation == syntax::ExprKind::Multiply ? Adjustment::Multiply : Adjustment::Divide;
}

class ScenarioChecker {
 public:
  ScenarioChecker(Session& session, Scenario& scenario)
      : context_(session), model_(session.model), scenario_(scenario) {}

  ExprPtr block(const Scope& outer, const std::vector<syntax::Statement>& statements) {
    Scope scope{.outer = &outer};
    // A record needs a field.
    std::vector<ExprPtr> effects{build::boolean(true)};
    for (const syntax::Statement& statement : statements) {
      switch (statement.kind) {
        case syntax::StatementKind::Let:
          let(scope, statement.binding);
          break;
        case syntax::StatementKind::Change:
          effects.push_back(change(scope, statement));
          break;
        case syntax::StatementKind::If:
          branch(scope, statement, effects);
          break;
        case syntax::StatementKind::For:
          effects.push_back(loop(scope, statement));
      }
    }
    if (std::ranges::any_of(effects, has_failed)) return failure();
    std::vector<std::string> names(effects.size());
    return build::record(std::move(names), std::move(effects));
  }

 private:
  static bool has_failed(const ExprPtr& value) { return value->type.is_error(); }

  void let(Scope& scope, const syntax::Binding& binding) {
    const Options none(context_.session, binding.options, "a name inside a `scenario`", {});
    const syntax::Name& name = binding.name;
    Operand value = check_expr(context_, scope, *binding.value);
    if (binding.type) {
      value.value =
          fit_to(context_, value,
                 {resolve_type(context_, *binding.type), fmt::format("`{}`", name.text), {}, true});
    }
    if (const auto earlier = scope.locals.find(name.text); earlier != scope.locals.end())
      value.value = context_.fail(repeated(name, earlier->second->span));
    context_.session.observe(name.span, value.type());
    scope.locals[name.text] =
        value.failed() ? value.value : named(name.text, value.value, name.span);
  }

  void branch(const Scope& scope, const syntax::Statement& statement,
              std::vector<ExprPtr>& effects) {
    const ExprPtr condition = check_decision(context_, scope, statement.value, "`if`");
    for (const bool taken : {true, false}) {
      if (!taken && statement.otherwise.empty()) return;
      const ExprPtr side = block(scope, taken ? statement.body : statement.otherwise);
      effects.push_back(has_failed(condition) || has_failed(side)
                            ? failure()
                            : build::choose(taken ? condition : build::negation(condition),
                                            exactly(side, side->type.or_missing()),
                                            build::none(side->type)));
    }
  }

  ExprPtr loop(const Scope& outer, const syntax::Statement& statement) {
    Scope scope{.outer = &outer};
    const int loops = context_.loops;
    const std::vector<Clause> clauses = check_clauses(context_, scope, statement.clauses);
    const ExprPtr body = block(scope, statement.body);
    context_.loops = loops;
    if (has_failed(body) || clauses_failed(clauses)) return failure();
    return build::each(clauses, body, statement.span);
  }

  ExprPtr cannot_change(Span span, const std::string& reason, std::string help) {
    return context_.fail(
        error(fmt::format("a `scenario` cannot change `{}`{}", span.one_line(), reason))
            .at(span)
            .suggest(std::move(help)));
  }

  // Fills in the knob, and gives its row's key.
  ExprPtr knob(const Scope& scope, const syntax::Expr& written, ScenarioChange& change) {
    const Operand target = check_expr(context_, scope, written);
    if (target.failed()) return failure();
    const Expr& read = *target.value;
    const bool is_name = written.kind == syntax::ExprKind::Name;
    if (is_name && read.op == Op::Param && !scope.local(written.text)) {
      change.param = static_cast<int>(read.index);
      return build::text("");
    }
    if (read.op == Op::Let)
      return cannot_change(target.span, ", which is a `let`", "make it a `param`");
    if (!is_name && read.op == Op::Each) {
      return cannot_change(target.span, ", which is a whole column",
                           fmt::format("change each row, as in `for row in {} {{ row.{} ... }}`",
                                       written.operands.front().span.one_line(), written.text));
    }
    if (is_name || read.op != Op::Column) {
      return cannot_change(target.span, "",
                           "it changes a param, or a cell such as `units[\"elf\"].hp`");
    }
    change.column = {read.table, static_cast<int>(read.index)};
    const Column& column = model_[change.column];
    if (column.key)
      return cannot_change(target.span, ", which is a key", "to add a row, write a `unit`");
    if (!column.may_be_set()) {
      return cannot_change(target.span, ", which is worked out by a formula",
                           "change one of the cells or params that it is worked out from");
    }
    if (!need_keys(context_, read[0].type, target.span)) return failure();
    return build::key_text(model_, read.operands[0]);
  }

  ExprPtr amount(const Operand& value, const syntax::Statement& statement,
                 const ScenarioChange& change) {
    const bool is_param = change.param >= 0;
    const Type& type = is_param ? model_.params[change.param].type : model_[change.column].type;
    const KnobOptions& options =
        is_param ? model_.params[change.param].knob : model_[change.column].knob;
    const std::string what = fmt::format("`{}`", statement.target.span.one_line());
    if (change.adjustment == Adjustment::Set)
      return fit_to(context_, value, {type, what, options.range, true});
    const std::string sign = fmt::format("`{}`", statement.sign.text());
    const bool adds =
        change.adjustment == Adjustment::Add || change.adjustment == Adjustment::Subtract;
    if (!type.is(TypeKind::Number) && !(adds && type.is(TypeKind::Dice))) {
      return context_.fail(
          error(fmt::format("{} changes a number, but {} is {}", sign, what, type.description()))
              .at(statement.target.span, label_of(type))
              .suggest("give it a new value with `=`"));
    }
    if (!adds)
      return fit_to(context_, expect_plain(context_, value, sign),
                    {Type::number().or_missing(type.optional), what});
    Type step = type;
    step.kind = TypeKind::Number;
    if (step.flavor == Flavor::Int) step.flavor = Flavor::Plain;
    return fit_to(context_, value, {step, what, {}, true});
  }

  ExprPtr change(const Scope& scope, const syntax::Statement& statement) {
    if (!only_changes(context_, statement, "a `scenario`", "its `param`")) return failure();
    ScenarioChange made{.adjustment = adjustment_of(statement), .span = statement.span};
    const ExprPtr key = knob(scope, statement.target, made);
    const Operand value = check_expr(context_, scope, statement.value);
    if (has_failed(key) || value.failed()) return failure();
    const ExprPtr by = amount(value, statement, made);
    if (has_failed(by) || !need_keys(context_, by->type, value.span)) return failure();
    scenario_.changes.push_back(made);
    return build::record(
        {kChangeField, "key", "amount"},
        {build::number(static_cast<double>(scenario_.changes.size() - 1)), key, by});
  }

  Context context_;
  const Model& model_;
  Scenario& scenario_;
};

}  // namespace

void check_scenario(Program& program, const Written<syntax::Scenario>& written) {
  Scenario scenario{written->name.text, written.declaration->doc, written->name.span};
  scenario.effects = ScenarioChecker(program.session, scenario).block({}, written->body);
  program.model.scenarios.push_back(std::move(scenario));
}

}  // namespace tare::check
