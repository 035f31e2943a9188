// Checks `param`s, `let`s and functions.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/agreement.h"
#include "compiler/check/declared.h"
#include "compiler/check/formula.h"
#include "compiler/check/options.h"
#include "compiler/check/program.h"
#include "compiler/check/sims.h"
#include "compiler/check/types.h"
#include "support/diagnostics/limits.h"

namespace tare::check {
namespace {

void read_let_options(Program& program, const syntax::Binding& binding, Definition& let) {
  Options options(program.session, binding.options, "a `let`", {"range", "decimals"});
  let.knob = options.knob(let.type);
  let.type = options.shown(let.type);
}

// The names inside a function or a sim. None may hide another.
class Locals {
 public:
  Locals(Context& context, Function& function) : context_(context), function_(function) {}

  std::optional<Type> declare(const syntax::Binding& local) {
    enter(local.name);
    return type_of(local);
  }

  void declare(const syntax::State& state) {
    declare(state.binding);
    ByName<Span> fields;
    for (const syntax::Clause& clause : state.clauses)
      fields.emplace(clause.variable.text, clause.variable.span);
    for (const syntax::Binding& field : state.fields) {
      const auto [first, fresh] = fields.emplace(field.name.text, field.name.span);
      if (!fresh) context_.fail(repeated(field.name, first->second));
      type_of(field);
    }
  }

  // A block's names end with it.
  void declare(const std::vector<syntax::Statement>& block,
               std::span<const syntax::Clause> clauses = {}) {
    std::vector<std::string> own;
    for (const syntax::Clause& clause : clauses) {
      if (enter(clause.variable)) own.push_back(clause.variable.text);
    }
    for (const syntax::Statement& statement : block) {
      declare(statement.body, statement.clauses);
      declare(statement.otherwise);
      if (statement.kind != syntax::StatementKind::Let) continue;
      if (enter(statement.binding.name)) own.push_back(statement.binding.name.text);
      type_of(statement.binding);
    }
    for (const std::string& name : own) seen_.erase(name);
  }

  Span named_steps;

 private:
  bool enter(const syntax::Name& name) {
    const auto [first, fresh] = seen_.emplace(name.text, name.span);
    if (!fresh) context_.fail(repeated(name, first->second));
    if (name.text == "steps" && !named_steps) named_steps = name.span;
    return fresh;
  }

  std::optional<Type> type_of(const syntax::Binding& local) {
    const Options none(
        context_.session, local.options,
        function_.sim != nullptr ? "a name inside a `sim`" : "a name inside a function", {});
    if (!local.type) return std::nullopt;
    return function_.locals[&local] = resolve_type(context_, *local.type);
  }

  Context& context_;
  Function& function_;
  ByName<Span> seen_;
};

void declare_function(Context& context, Function& function) {
  Locals locals(context, function);
  for (const syntax::Binding& input : function.inputs())
    function.parameters.push_back(locals.declare(input));
  if (function.sim == nullptr) {
    for (const syntax::Binding& let : function.syntax->lets) locals.declare(let);
    if (function.syntax->result) function.result = resolve_type(context, *function.syntax->result);
    return;
  }
  for (const syntax::State& state : function.sim->start) locals.declare(state);
  locals.declare(function.sim->step);
  for (const syntax::Binding& member : function.sim->end) locals.declare(member);
  Options options(context.session, function.sim->until_options, "`until`", {"limit"});
  function.step_limit =
      options.whole("limit", 1, limits::kGreatestStepLimit).value_or(limits::kSteps);
  if (locals.named_steps) {
    context.fail(error("`steps` is already the number of steps that a `sim` has finished")
                     .at(locals.named_steps)
                     .suggest("choose another name"));
    function.sim = nullptr;
  }
}

}  // namespace

// With no type declared, `= 30 frame` is set and shown in frames.
Type param_type(Context& context, const syntax::Binding& binding, const Operand& value) {
  if (binding.type) return resolve_type(context, *binding.type);
  if (!binding.value) return Type::number();
  const syntax::Expr& written = *binding.value;
  const syntax::Expr& number =
      written.kind == syntax::ExprKind::Negate ? written.operands.front() : written;
  if (!value.failed() && number.kind == syntax::ExprKind::Number && !number.percent) {
    return measured_type(context, TypeKind::Number, number.measure);
  }
  if (!innermost(value.type()).is(TypeKind::None)) return value.type().settled();
  return context
      .fail(error(fmt::format("this value does not show what `{}` holds", binding.name.text))
                .at(value.span)
                .suggest(fmt::format("declare its type, as in `{}: {}`", binding.name.text,
                                     value.is(TypeKind::List) ? "list of number" : "number?")))
      ->type;
}

void declare_types(Program& program) {
  Context context(program.session);
  for (size_t index = 0; index < program.lets.size(); ++index) {
    const syntax::Binding& binding = program.lets[index]->binding;
    if (!binding.type || program.lets[index].broken()) continue;
    program.model.lets[index].type = resolve_type(context, *binding.type);
    read_let_options(program, binding, program.model.lets[index]);
  }
  for (Function& function : program.names.functions) {
    if (function.is_readable()) declare_function(context, function);
  }
}

void check_param(Program& program, int index) {
  if (program.params[index].broken()) return;
  const syntax::Binding& binding = program.params[index]->binding;
  Definition& param = program.model.params[index];
  Context context(program.session);
  context.fixed = "a `param`'s value";
  const Operand value = binding.value ? check_expr(context, {}, *binding.value) : Operand{};
  param.type = param_type(context, binding, value);
  if (innermost(param.type).is(TypeKind::Row)) {
    param.type = context
                     .fail(error("a `param` cannot hold a row")
                               .at(binding.type ? binding.type->span : param.span)
                               .suggest("let it hold the row's key, and look that up where needed"))
                     ->type;
  }
  read_param_options(program.session, binding.options, param.label, param.knob, param.type);
  if (const std::optional<syntax::Name>& path = program.params[index]->path) {
    param.source = read_param_source(program.session, *path, program.params[index]->options);
    param.source->path = path_from(*path);
  }
  if (!binding.value) return;
  param.formula =
      fit_to(context, value, {param.type, fmt::format("`{}`", param.name), param.knob.range, true});
}

ExprPtr check_definition(Context& context, const Scope& scope, const syntax::Binding& binding,
                         Type& type, const KnobOptions& knob,
                         const std::function<void()>& read_options) {
  if (!binding.value) return failure();
  const syntax::Expr& written = *binding.value;
  const bool is_sum =
      written.kind == syntax::ExprKind::Add || written.kind == syntax::ExprKind::Subtract;
  if (is_sum && type.is(TypeKind::Number) && !type.measure.is_plain()) {
    context.goal = {binding.name.text, type.measure, written.span};
  }
  const Operand value = check_maybe_runs(context, scope, written);
  if (!binding.type) {
    type = value.type().settled();
    if (type.runs != Runs::None) {
      const Options none(context.session, binding.options, "a list of runs", {});
      return value.value;
    }
    read_options();
  }
  return fit_to(context, value, {type, fmt::format("`{}`", binding.name.text), knob.range});
}

void check_let(Program& program, int index) {
  const syntax::Binding& binding = program.lets[index]->binding;
  Definition& let = program.model.lets[index];
  if (program.lets[index].broken()) return;
  Context context(program.session);
  let.formula = check_definition(context, {}, binding, let.type, let.knob,
                                 [&] { read_let_options(program, binding, let); });
}

// An input with no type stands as a mistake already reported, so only what is wrong for every call
// is found here.
void check_function(Program& program, int index) {
  Function& function = program.names.functions[index];
  if (!function.is_readable()) return;
  std::vector<ExprPtr> inputs;
  inputs.reserve(function.parameters.size());
  for (size_t at = 0; at < function.parameters.size(); ++at) {
    const syntax::Name& name = function.inputs()[at].name;
    inputs.push_back(
        build::variable(name.text, function.parameters[at].value_or(Type{}), name.span));
  }
  Context context(program.session);
  context.checks_alone = true;
  if (function.sim != nullptr) {
    check_sim(context, function, inputs, {.op = Op::Simulate}, build::number(1));
  } else {
    check_body(context, function, inputs);
  }
  function.sound = !context.failed;
}

}  // namespace tare::check
