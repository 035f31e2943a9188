// Checks calls, writing out the file's own functions and answering the names that spreadsheets use.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "compiler/check/agreement.h"
#include "compiler/check/builtins.h"
#include "compiler/check/declared.h"
#include "compiler/check/formula.h"
#include "compiler/check/library.h"
#include "compiler/check/runs.h"
#include "compiler/check/sims.h"
#include "support/text/wording.h"

namespace tare::check {
namespace {

using Habit = std::pair<std::string_view, std::string_view>;

constexpr auto kOtherNames = std::to_array<Habit>({
    {"average", "mean"},
    {"avg", "mean"},
    {"ceiling", "ceil"},
    {"counta", "count"},
    {"int", "floor"},
    {"len", "length"},
    {"lerp", "interpolate"},
    {"ln", "log"},
    {"size", "length"},
    {"std", "stddev"},
    {"stdev", "stddev"},
    {"stdevp", "stddev"},
    {"unique", "distinct"},
    {"var", "variance"},
    {"varp", "variance"},
});

constexpr auto kOtherWays = std::to_array<Habit>({
    {"if", "write `if condition then a else b`"},
    {"ifs", "write `if first then a else if second then b else c`"},
    {"switch", "write `match x { \"a\" => 1, else => 2 }`"},
    {"and", "write `a and b`"},
    {"or", "write `a or b`"},
    {"not", "write `not a`"},
    {"pow", "write `a ^ b`"},
    {"power", "write `a ^ b`"},
    {"roundup", "write `ceil(x)`, or `ceil(x, 0.01)` for two decimals"},
    {"rounddown", "write `floor(x)`, or `floor(x, 0.01)` for two decimals"},
    {"mround", "write `round(x, step)`"},
    {"iferror", "`a ?? b` gives `b` where `a` is missing or finds nothing"},
    {"ifna", "`a ?? b` gives `b` where `a` is missing or finds nothing"},
    {"isblank", "write `not present(x)`"},
    {"sumif", "write `sum(u.hp for u in units where condition)`"},
    {"sumifs", "write `sum(u.hp for u in units where condition)`"},
    {"sumproduct", "write `sum(u.hp * u.amount for u in units)`"},
    {"countif", "write `count(u for u in units where condition)`"},
    {"countifs", "write `count(u for u in units where condition)`"},
    {"averageif", "write `mean(u.hp for u in units where condition)`"},
    {"vlookup", "write `units[key].column`, or `lookup(bands.start, x).column` for bands"},
    {"xlookup", "write `units[key].column`, or `lookup(bands.start, x).column` for bands"},
    {"index", "write `units[key].column`, or `list[position]`"},
    {"concat", "put the parts in braces: `\"{a}{b}\"`"},
    {"concatenate", "put the parts in braces: `\"{a}{b}\"`"},
    {"pi", "write `pi`, without brackets"},
});

std::string_view habit_for(std::span<const Habit> habits, std::string name) {
  for (char& letter : name) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  const auto found = std::ranges::find(habits, name, &Habit::first);
  return found == habits.end() ? std::string_view{} : found->second;
}

ExprPtr unknown_function(Context& context, const Scope& scope, const syntax::Expr& expr) {
  if (context.names.incomplete) return failure();
  Diagnostic problem =
      error(fmt::format("there is no function called `{}`", expr.text)).at(expr.mark);
  if (scope.local(expr.text) || context.names.value_names.contains(expr.text)) {
    const auto value = context.names.value_names.find(expr.text);
    const bool is_table = !scope.local(expr.text) && value->second.kind == NameKind::Table;
    return context.fail(problem.suggest(fmt::format(
        fmt::runtime(is_table ? "`{0}` is a table; a row of it is `{0}[key]`"
                              : "`{0}` is a value; to multiply by it, write `{0} * (...)`"),
        expr.text)));
  }
  for (const EmbeddedFile& file : library_files()) {
    const std::string whole = module_name(file) + "." + expr.text;
    if (!context.names.function_names.contains(whole)) continue;
    return context.fail(
        problem.suggest(fmt::format("write `{}`", whole)).replace(expr.mark, whole));
  }
  if (const std::string_view name = habit_for(kOtherNames, expr.text); !name.empty()) {
    return context.fail(problem.suggest(fmt::format("here it is called `{}`", name))
                            .replace(expr.mark, std::string(name)));
  }
  if (const std::string_view way = habit_for(kOtherWays, expr.text); !way.empty()) {
    return context.fail(problem.suggest(std::string(way)));
  }
  return context.fail(context.with_nearest(problem, {expr.text, expr.mark}, [&] {
    std::vector<std::string> names = builtin_names();
    add_names(names, context.names.function_names);
    return names;
  }));
}

std::string declared_name(const Context& context, const syntax::Expr& call) {
  if (!call.module.text.empty()) return call.module.text + "." + call.text;
  const auto module = context.names.module_sources.find(call.span.source);
  return module == context.names.module_sources.end() ? call.text
                                                      : module->second + "." + call.text;
}

ExprPtr unknown_module(Context& context, const syntax::Expr& expr) {
  const std::string& module = expr.module.text;
  if (context.names.modules.contains(module)) {
    std::vector<std::string> own;
    for (const auto& [name, declared] : context.names.function_names) {
      if (name.starts_with(module + ".")) own.push_back(name.substr(module.size() + 1));
    }
    std::ranges::sort(own);
    return context.fail(context.with_nearest(
        error(fmt::format("`std.{}` has no function `{}`", module, expr.text)).at(expr.mark),
        {expr.text, expr.mark}, [&] { return own; },
        "it has " + list_names(own, "and", own.size())));
  }
  if (context.names.incomplete) return failure();
  if (std::ranges::count(library_files(), module, module_name) > 0) {
    return context.fail(
        error(fmt::format("`{}` has not been imported", module))
            .at(expr.module.span)
            .suggest(fmt::format("add the line `import std.{}`", module))
            .replace({expr.module.span.source}, fmt::format("import std.{}\n", module)));
  }
  return context.fail(error(fmt::format("`{}` has no functions", expr.module.text))
                          .at(expr.module.span.through(expr.mark))
                          .suggest(fmt::format("a function's name comes first: `{}({})`", expr.text,
                                               expr.module.text)));
}

Diagnostic wrong_count(const syntax::Expr& expr, size_t least, size_t most) {
  std::string wanted = counted(static_cast<int64_t>(most), "input");
  if (most == kAnyNumber) {
    wanted = "at least " + counted(static_cast<int64_t>(least), "input");
  } else if (least != most) {
    wanted = fmt::format("{} or {}", least, wanted);
  }
  return error(fmt::format("`{}` takes {}, not {}", expr.text, wanted, expr.operands.size()))
      .at(expr.span);
}

ExprPtr call_builtin(Context& context, const Builtin& builtin, const syntax::Expr& expr,
                     Operands inputs, bool lenient) {
  if (!has_right_count(context, builtin, expr) || any_failed(inputs)) return failure();
  Call call{context, builtin.op, expr.text, expr.span, std::move(inputs), lenient};
  return accepts_any_runs(call) ? builtin.check(call) : failure();
}

// A body that draws is inlined anew for each call, since each has its own draws.
ExprPtr inline_call(Context& context, int index, const syntax::Expr& call, const Operands& inputs,
                    std::vector<ExprPtr> as_given) {
  auto key = std::pair(index, std::move(as_given));
  const auto earlier = context.inlined_calls.find(key);
  if (earlier != context.inlined_calls.end()) return earlier->second;
  const auto draws = [&] { return context.draw_sites != nullptr ? context.draw_sites->draws : 0; };
  const int64_t draws_before = draws();
  const WithinPlace place(context, call.text);
  context.calls.push_back(call.span);
  ExprPtr body = check_body(context, context.names.functions[index], values_of(inputs));
  context.calls.pop_back();
  if (draws() == draws_before) context.inlined_calls.emplace(std::move(key), body);
  return body;
}

ExprPtr call_function(Context& context, int index, const syntax::Expr& expr, Operands inputs) {
  if (context.names.functions[index].sim != nullptr)
    return check_sure_run(context, index, expr, std::move(inputs));
  std::vector<ExprPtr> as_given = values_of(inputs);
  if (!prepare_call(context, index, expr, inputs)) return failure();
  ExprPtr body = inline_call(context, index, expr, inputs, std::move(as_given));
  if (body->type.is_error()) return body;
  Expr call = *named(expr.text, std::move(body), expr.span);
  call.call = std::make_shared<const FunctionCall>(FunctionCall{index, values_of(inputs)});
  return make(std::move(call));
}

}  // namespace

bool has_right_count(Context& context, const Builtin& builtin, const syntax::Expr& call) {
  const size_t count = call.operands.size();
  if (count >= builtin.least && count <= builtin.most) return true;
  const bool wants_list = builtin.inputs == "list" && count > 1;
  context.fail(
      wrong_count(call, builtin.least, builtin.most)
          .suggest(wants_list
                       ? fmt::format("put the values in square brackets: `{}([a, b])`", call.text)
                       : fmt::format("write `{}({})`", call.text, builtin.inputs)));
  return false;
}

bool prepare_call(Context& context, int index, const syntax::Expr& call, Operands& inputs) {
  const Function& function = context.names.functions[index];
  if (!function.is_readable()) return false;
  if (!context.fixed.empty()) {
    context.fail(error(fmt::format("{} cannot use `{}`", context.fixed, call.text))
                     .at(call.mark)
                     .suggest("only built-in functions can be used here"));
    return false;
  }
  const std::vector<syntax::Binding>& parameters = function.inputs();
  if (inputs.size() != parameters.size()) {
    context.fail(wrong_count(call, parameters.size(), parameters.size())
                     .at(function.name.span, "declared here"));
    return false;
  }
  for (size_t at = 0; at < inputs.size(); ++at) {
    const std::optional<Type>& type = function.parameters[at];
    if (!type) continue;
    const std::string what = fmt::format("`{}` of `{}`", parameters[at].name.text, call.text);
    inputs[at].value = fit_to(context, inputs[at], {*type, what});
  }
  // Recursion is found here: the function is needed while it is being checked.
  const bool sound = context.need({Part::Kind::Function, index}, call.mark) && function.sound;
  return sound && !context.checks_alone && !any_failed(inputs);
}

Scope scope_of_inputs(const Function& function, std::span<const ExprPtr> inputs) {
  Scope scope;
  for (size_t at = 0; at < inputs.size(); ++at) {
    scope.locals[function.inputs()[at].name.text] = inputs[at];
  }
  return scope;
}

ExprPtr check_local(Context& context, Scope& scope, const Function& function,
                    const syntax::Binding& local, bool takes_bare) {
  const std::string& name = local.name.text;
  const WithinPlace place(context, name + "=");
  const Operand value =
      local.value ? check_maybe_runs(context, scope, *local.value) : Operand{failure()};
  const auto declared = function.locals.find(&local);
  const ExprPtr fitted = declared != function.locals.end()
                             ? fit_to(context, value,
                                      {declared->second,
                                       fmt::format("`{}`", name),
                                       {},
                                       takes_bare && !declared->second.measure.is_plain()})
                             : exactly(value.value, value.type().settled());
  context.session.observe(local.name.span, fitted->type);
  return scope.locals[name] = named(name, fitted, local.name.span);
}

ExprPtr check_body(Context& context, const Function& function, std::span<const ExprPtr> inputs) {
  const syntax::Function& written = *function.syntax;
  Scope scope = scope_of_inputs(function, inputs);
  for (const syntax::Binding& let : written.lets) check_local(context, scope, function, let);
  const Operand body = check_maybe_runs(context, scope, written.body);
  if (!function.result) return body.value;
  return fit_to(context, body,
                {*function.result, fmt::format("the result of `{}`", written.name.text)});
}

ExprPtr check_call(Context& context, const Scope& scope, const syntax::Expr& expr, bool lenient) {
  const auto own = context.names.function_names.find(declared_name(context, expr));
  const bool is_own = own != context.names.function_names.end();
  const Builtin* builtin = is_own ? nullptr : find_builtin(expr.text);
  if (builtin != nullptr && builtin->check == nullptr && expr.module.text.empty()) {
    if (!has_right_count(context, *builtin, expr)) return failure();
    return check_run(context, scope, expr, builtin->op);
  }
  Operands inputs;
  inputs.reserve(expr.operands.size());
  for (const syntax::Expr& input : expr.operands) {
    inputs.push_back(check_maybe_runs(context, scope, input));
  }
  if (is_own) return call_function(context, own->second.index, expr, std::move(inputs));
  if (!expr.module.text.empty()) return unknown_module(context, expr);
  if (builtin == nullptr) return unknown_function(context, scope, expr);
  return call_builtin(context, *builtin, expr, std::move(inputs), lenient);
}

}  // namespace tare::check
