// Checks the call as a designer would write it, with each input converted from a host's number.
#include "runtime/embed/function/call_formula.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <unordered_map>

#include "compiler/check/check.h"
#include "compiler/check/names.h"
#include "compiler/model/build.h"
#include "support/text/wording.h"

namespace tare {
namespace {

const check::Function& function_named(const Model& model, std::string_view name) {
  const Namespace& names = *model.names;
  const auto found = names.function_names.find(std::string(name));
  if (found == names.function_names.end()) {
    std::vector<std::string> known;
    known.reserve(names.function_names.size());
    for (const auto& [other, declared] : names.function_names) known.push_back(other);
    std::ranges::sort(known);
    throw Error(error(fmt::format("there is no `fn` called `{}`", name))
                    .suggest(name_help(name, known, "the functions")));
  }
  const check::Function& function = names.functions[found->second.index];
  if (function.sim == nullptr) return function;
  throw Error(error(fmt::format("`{}` is a `sim`, so it has no single value", name))
                  .at(function.name.span)
                  .suggest("fetch a `fn` that runs it with `trials` or `outcomes`"));
}

void require_number_or_bool(const Type& type, const std::string& what, Span span) {
  if (type.is(TypeKind::Number) || type.is(TypeKind::Bool)) return;
  throw Error(error(fmt::format("{} is {}, but a fetched function takes and gives only numbers "
                                "and true or false",
                                what, type.description()))
                  .at(span)
                  .suggest("evaluate a formula that calls it instead"));
}

// The body is sound by itself, so what is wrong is that an input without a type became a number.
Diagnostic not_for_numbers(std::string_view name, const check::Function& function,
                           const Diagnostics& mistakes) {
  const Diagnostic& first = mistakes.front();
  const bool wants_row = first.message.find("needs a row") != std::string::npos;
  Diagnostic problem = error(
      wants_row
          ? fmt::format(
                "`{}` takes a row, but a fetched function takes only numbers and true or false",
                name)
          : fmt::format("`{}` cannot be fetched, because an input without a type is taken for a "
                        "plain number",
                        name));
  if (!first.labels.empty()) problem.at(first.labels.front().span, first.message);
  return problem.at(function.name.span, "declared here")
      .suggest(
          wants_row
              ? "evaluate a formula that calls it, or write it as code with `tare generate`"
              : "declare the types of its inputs, or evaluate a formula that calls it instead");
}

ExprPtr scaled(ExprPtr number, double numerator, double denominator, const Type& type) {
  if (numerator == denominator) return make(Op::Named, type, {}, {std::move(number)});
  return make(Op::Divide, type, {},
              {make(Op::Multiply, type, {}, {std::move(number), build::number(numerator)}),
               build::number(denominator)});
}

ExprPtr as_parameter(const ExprPtr& given, const Type& type, const syntax::Name& name) {
  if (type.is(TypeKind::Bool)) return build::test(Op::NotEqual, {given, build::number(0)});
  if (type.flavor != Flavor::Int)
    return scaled(given, type.size.numerator, type.size.denominator, type);
  const ExprPtr whole = make(Op::RoundEven, Type::number(), name.span, {given});
  return build::require(scaled(whole, type.size.numerator, type.size.denominator, type),
                        build::test(Op::Equal, {whole, given}),
                        build::text(fmt::format("`{}` must be a whole number", name.text)),
                        name.span);
}

ExprPtr as_result(ExprPtr value, const syntax::Name& name) {
  const Type type = value->type;
  if (type.optional) {
    const ExprPtr stand_in = type.is(TypeKind::Bool) ? build::boolean(false) : build::number(0);
    value = build::require(build::fallback(value, stand_in), build::present(value),
                           build::text(fmt::format("`{}` gives a missing value", name.text)),
                           name.span);
  }
  if (type.is(TypeKind::Bool)) return build::choose(value, build::number(1), build::number(0));
  return scaled(value, type.size.denominator, type.size.numerator, Type::number());
}

}  // namespace

CallFormula call_formula(const Model& model, std::string_view name) {
  const check::Function& function = function_named(model, name);
  CallFormula call;
  std::vector<std::string> names;
  std::unordered_map<std::string, ExprPtr> locals;
  for (const syntax::Binding& parameter : function.inputs()) {
    const Type type = function.parameters[names.size()].value_or(Type::number()).never_missing();
    const syntax::Name& written = parameter.name;
    require_number_or_bool(type, fmt::format("`{}`", written.text), written.span);
    const ExprPtr& given =
        call.variables.emplace_back(build::variable(written.text, Type::number(), written.span));
    locals[names.emplace_back(written.text)] = as_parameter(given, type, written);
  }
  Diagnostics diagnostics;
  call.formula = check_formula(
      model, Source::make("fetched function", fmt::format("{}({})", name, fmt::join(names, ", "))),
      diagnostics, locals);
  if (has_errors(diagnostics)) throw Error(not_for_numbers(name, function, diagnostics));
  require_number_or_bool(call.formula.expr->type, fmt::format("the result of `{}`", name),
                         function.name.span);
  call.formula.expr = as_result(call.formula.expr, function.name);
  return call;
}

}  // namespace tare
