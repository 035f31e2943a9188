// Checks calls, writing out the file's own functions and answering the names that spreadsheets use.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "compiler/check/agreement.h"
#include "compiler/check/builtins.h"
#include "compiler/check/declared.h"
#include "compiler/check/formula.h"
#include "grammar/wording.h"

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

ExprPtr unknown_module(Context& context, const syntax::Expr& expr) {
  if (context.names.modules.contains(expr.module.text)) return failure();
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
  if (builtin.check == nullptr) return context.fail(unavailable(expr.text, expr.mark));
  if (inputs.size() < builtin.least || inputs.size() > builtin.most) {
    Diagnostic problem = wrong_count(expr, builtin.least, builtin.most);
    const bool wants_list = builtin.inputs == "list" && inputs.size() > 1;
    return context.fail(problem.suggest(
        wants_list ? fmt::format("put the values in square brackets: `{}([a, b])`", expr.text)
                   : fmt::format("write `{}({})`", expr.text, builtin.inputs)));
  }
  if (any_failed(inputs)) return failure();
  Call call{context, builtin.op, expr.text, expr.span, std::move(inputs), lenient};
  return builtin.check(call);
}

ExprPtr named(std::string name, ExprPtr value, Span span) {
  if (value->type.is_error()) return value;
  const Type type = value->type;
  return make({.op = Op::Named,
               .type = type,
               .span = span,
               .operands = {std::move(value)},
               .name = std::move(name)});
}

ExprPtr call_function(Context& context, int index, const syntax::Expr& expr, Operands inputs) {
  const Function& function = context.names.functions[index];
  if (function.syntax == nullptr) return failure();
  if (!context.fixed.empty()) {
    return context.fail(error(fmt::format("{} cannot use `{}`", context.fixed, expr.text))
                            .at(expr.mark)
                            .suggest("only built-in functions can be used here"));
  }
  const std::vector<syntax::Binding>& parameters = function.syntax->parameters;
  if (inputs.size() != parameters.size()) {
    return context.fail(wrong_count(expr, parameters.size(), parameters.size())
                            .at(function.syntax->name.span, "declared here"));
  }
  auto key = std::pair(index, values_of(inputs));
  for (size_t at = 0; at < inputs.size(); ++at) {
    const std::optional<Type>& type = function.parameters[at];
    if (!type) continue;
    const std::string what = fmt::format("`{}` of `{}`", parameters[at].name.text, expr.text);
    inputs[at].value = fit_to(context, inputs[at], {*type, what});
  }
  // Recursion is found here: the function is needed while it is being checked.
  const bool sound = context.need({Part::Kind::Function, index}, expr.mark) && function.sound;
  if (!sound || context.rehearsal || any_failed(inputs)) return failure();
  auto body = context.written_out.find(key);
  if (body == context.written_out.end()) {
    context.calls.push_back(expr.span);
    ExprPtr written = check_body(context, function, values_of(inputs));
    context.calls.pop_back();
    body = context.written_out.emplace(std::move(key), std::move(written)).first;
  }
  return named(expr.text, body->second, expr.span);
}

}  // namespace

ExprPtr check_body(Context& context, const Function& function, std::span<const ExprPtr> inputs) {
  const syntax::Function& written = *function.syntax;
  Scope scope;
  for (size_t at = 0; at < inputs.size(); ++at) {
    scope.locals[written.parameters[at].name.text] = inputs[at];
  }
  for (size_t at = 0; at < written.lets.size(); ++at) {
    const syntax::Binding& let = written.lets[at];
    const Operand value = let.value ? check_expr(context, scope, *let.value) : Operand{failure()};
    const std::optional<Type>& type = function.lets[at];
    const ExprPtr fitted = type
                               ? fit_to(context, value, {*type, fmt::format("`{}`", let.name.text)})
                               : exactly(value.value, value.type().settled());
    scope.locals[let.name.text] = named(let.name.text, fitted, let.name.span);
  }
  const Operand body = check_expr(context, scope, written.body);
  if (!function.result) return body.value;
  return fit_to(context, body,
                {*function.result, fmt::format("the result of `{}`", written.name.text)});
}

ExprPtr check_call(Context& context, const Scope& scope, const syntax::Expr& expr, bool lenient) {
  Operands inputs = check_operands(context, scope, expr);
  if (!expr.module.text.empty()) return unknown_module(context, expr);
  const auto own = context.names.function_names.find(expr.text);
  if (own != context.names.function_names.end()) {
    return call_function(context, own->second.index, expr, std::move(inputs));
  }
  const Builtin* builtin = find_builtin(expr.text);
  if (builtin == nullptr) return unknown_function(context, scope, expr);
  return call_builtin(context, *builtin, expr, std::move(inputs), lenient);
}

}  // namespace tare::check
