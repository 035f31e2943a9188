// Looks up the measures and tables that types name, and works out declared measures.
#include "compiler/check/types.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compiler/kernel/portable_math.h"
#include "grammar/parser/vocabulary.h"
#include "support/diagnostics/limits.h"

namespace tare::check {
namespace {

constexpr std::array<std::pair<std::string_view, Ratio>, 4> kTimes = {
    {{"s", {1, 1}}, {"ms", {1, 1000}}, {"min", {60, 1}}, {"h", {3600, 1}}}};

constexpr std::array<std::pair<std::string_view, std::string_view>, 14> kTypeHabits = {{
    {"list", "say what it holds, as in `list of text`"},
    {"row", "name its table, as in `row of units`"},
    {"int", "a whole number with a measure is written with `of`, as in `int of hp`"},
    {"dice", "dice with a measure are written with `of`, as in `dice of hp`"},
    {"integer", "a whole number is an `int`"},
    {"float", "a number with no measure is a `number`"},
    {"double", "a number with no measure is a `number`"},
    {"string", "write `text`"},
    {"boolean", "write `bool`"},
    {"sec", "seconds are `s`"},
    {"second", "seconds are `s`"},
    {"seconds", "seconds are `s`"},
    {"minutes", "minutes are `min`"},
    {"hours", "hours are `h`"},
}};

void report_unknown_measure(Context& context, const syntax::Name& name, bool may_be_type) {
  if (context.names.incomplete) return;
  Diagnostic problem = error(fmt::format("there is no {} called `{}`",
                                         may_be_type ? "type or measure" : "measure", name.text))
                           .at(name.span);
  const auto* habit =
      std::ranges::find_if(kTypeHabits, [&](const auto& one) { return one.first == name.text; });
  const auto value = context.names.value_names.find(name.text);
  if (habit != kTypeHabits.end()) {
    problem.suggest(std::string(habit->second));
  } else if (value != context.names.value_names.end() && value->second.kind == NameKind::Table) {
    problem.suggest(fmt::format("a row of that table is a `row of {}`", name.text));
  } else if (value != context.names.value_names.end() && !may_be_type) {
    problem.suggest(fmt::format("to multiply by `{0}`, write `* {0}`", name.text));
  } else {
    const auto candidates = [&] {
      std::vector<std::string> names;
      if (may_be_type) names = {"number", "int", "percent", "bool", "text", "dice"};
      add_names(names, kTimes);
      add_names(names, context.names.measure_names);
      return names;
    };
    problem = context.with_nearest(problem, name, candidates,
                                   fmt::format("declare it with `measure {}`", name.text));
  }
  context.fail(problem);
}

std::optional<SizedMeasure> named_measure(Context& context, const syntax::Name& name,
                                          bool may_be_type) {
  const auto found = context.names.measure_names.find(name.text);
  if (found != context.names.measure_names.end()) {
    const int index = found->second.index;
    if (!context.need({Part::Kind::Measure, index}, name.span)) return std::nullopt;
    return context.names.measures[index];
  }
  for (const auto& [time, size] : kTimes) {
    if (time == name.text) return SizedMeasure{Measure::base("s"), size};
  }
  report_unknown_measure(context, name, may_be_type);
  return std::nullopt;
}

SizedMeasure times(const SizedMeasure& left, const SizedMeasure& right, int power) {
  const Ratio by = power < 0 ? Ratio{right.size.denominator, right.size.numerator} : right.size;
  return {left.measure * right.measure.to_the(power).value_or(Measure{}),
          {left.size.numerator * portable::pow(by.numerator, std::abs(power)),
           left.size.denominator * portable::pow(by.denominator, std::abs(power))}};
}

std::optional<SizedMeasure> if_usable(Context& context, SizedMeasure sized, Span span) {
  if (!check_power(context, sized.measure, span)) return std::nullopt;
  const double size = sized.size.to_base(1);
  if (std::isfinite(size) && size > 0) return sized;
  context.fail(error("the size of a measure must be above 0, and not infinite").at(span));
  return std::nullopt;
}

std::optional<SizedMeasure> resolve_measure(Context& context, const syntax::Measure& written,
                                            bool may_be_type = false) {
  SizedMeasure product;
  for (const syntax::MeasureFactor& factor : written.factors) {
    const auto one = named_measure(context, factor.name, may_be_type);
    if (!one) return std::nullopt;
    product = times(product, *one, factor.power);
    if (!check_power(context, product.measure, written.span)) return std::nullopt;
  }
  return if_usable(context, product, written.span);
}

// Kept as a ratio, so that 60 of `1 s / 60` are exactly a second.
std::optional<SizedMeasure> measure_amount(Context& context, const syntax::Expr& amount) {
  using syntax::ExprKind;
  if (amount.kind == ExprKind::Number) {
    const auto unit = resolve_measure(context, amount.measure);
    if (!unit) return std::nullopt;
    return times(*unit, {{}, {amount.number, 1}}, 1);
  }
  if (amount.kind == ExprKind::Multiply || amount.kind == ExprKind::Divide) {
    const auto left = measure_amount(context, amount.operands[0]);
    const auto right = left ? measure_amount(context, amount.operands[1]) : std::nullopt;
    if (!left || !right) return std::nullopt;
    return times(*left, *right, amount.kind == ExprKind::Multiply ? 1 : -1);
  }
  context.fail(error("the size of a measure is made of numbers, `*` and `/` alone")
                   .at(amount.span)
                   .suggest("write it like `1 gold / 100`; a rate that may change is a `param`"));
  return std::nullopt;
}

Type shown_in(TypeKind kind, const std::optional<SizedMeasure>& sized, const syntax::Measure& as) {
  if (!sized) return {};
  Type type = Type::of(kind);
  type.measure = sized->measure;
  type.size = sized->size;
  if (!as.factors.empty()) type.declared_measure = as.span.one_line();
  return type;
}

Type choice_type(Context& context, const syntax::Type& written) {
  ByName<Span> seen;
  std::vector<std::string> values;
  for (const syntax::Name& choice : written.choices) {
    const auto [first, fresh] = seen.emplace(choice.text, choice.span);
    if (fresh) {
      values.push_back(choice.text);
    } else {
      context.fail(repeated(choice, first->second, "listed"));
    }
  }
  if (!values.empty()) return Type::choice(std::move(values));
  return context.fail(error("`one of` needs at least one value").at(written.span))->type;
}

// A file's own measure, such as `dice`, hides the type of that name.
std::optional<Type> own_measure(Context& context, const syntax::Type& written) {
  for (const auto& [kind, word] : parser::kTypeWords) {
    if (kind != written.kind || !written.measure.factors.empty()) continue;
    const syntax::Name name{std::string(word), written.span};
    if (!context.names.measure_names.contains(name.text)) break;
    Type type = shown_in(TypeKind::Number, named_measure(context, name, false), {});
    type.declared_measure = name.text;
    return type;
  }
  return std::nullopt;
}

Type required_type(Context& context, const syntax::Type& written) {
  if (const auto measure = own_measure(context, written)) return *measure;
  switch (written.kind) {
    case syntax::TypeKind::Number:
      return shown_in(TypeKind::Number, resolve_measure(context, written.measure, true),
                      written.measure);
    case syntax::TypeKind::Int: {
      Type type = measured_type(context, TypeKind::Number, written.measure);
      type.flavor = Flavor::Int;
      return type;
    }
    case syntax::TypeKind::Percent:
      return Type::number({}, Flavor::Percent);
    case syntax::TypeKind::Bool:
      return Type::boolean();
    case syntax::TypeKind::Text:
      return Type::text();
    case syntax::TypeKind::OneOf:
      return choice_type(context, written);
    case syntax::TypeKind::Dice:
      return measured_type(context, TypeKind::Dice, written.measure);
    case syntax::TypeKind::Row: {
      const int table = resolve_table(context, written.table);
      return table < 0 ? Type{} : Type::row(table, written.table.text);
    }
    case syntax::TypeKind::List:
      return Type::list(resolve_type(context, written.element.front()));
    case syntax::TypeKind::Error:
      break;
  }
  return {};
}

}  // namespace

std::optional<SizedMeasure> define_measure(Context& context, const syntax::MeasureDecl& syntax) {
  if (syntax.compound) return resolve_measure(context, *syntax.compound);
  if (!syntax.amount) return SizedMeasure{Measure::base(syntax.name.text), {}};
  const auto sized = measure_amount(context, *syntax.amount);
  return sized ? if_usable(context, *sized, syntax.amount->span) : std::nullopt;
}

Type measured_type(Context& context, TypeKind kind, const syntax::Measure& written) {
  return shown_in(kind, resolve_measure(context, written), written);
}

Type resolve_type(Context& context, const syntax::Type& written) {
  return required_type(context, written).or_missing(written.optional);
}

bool check_power(Context& context, const Measure& measure, Span span) {
  if (measure.greatest_power() <= limits::kMeasurePower) return true;
  context.fail(
      error(fmt::format("a measure's power cannot go beyond {}", limits::kMeasurePower)).at(span));
  return false;
}

int resolve_table(Context& context, const syntax::Name& name) {
  const auto found = context.names.value_names.find(name.text);
  const bool known = found != context.names.value_names.end();
  if (known && found->second.kind == NameKind::Table) return found->second.index;
  if (known) {
    context.fail(error(fmt::format("`{}` is not a table", name.text))
                     .at(name.span)
                     .at(found->second.span, "declared here"));
  } else if (!context.names.incomplete) {
    context.fail(context.with_nearest(
        error(fmt::format("there is no table called `{}`", name.text)).at(name.span), name,
        [&] { return context.model.table_names(); }));
  }
  return -1;
}

const Type& innermost(const Type& type) {
  return type.is(TypeKind::List) ? innermost(type.item()) : type;
}

}  // namespace tare::check
