// Finds the type that operands share, and words the message when they share none.
#include "compiler/check/agreement.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "compiler/check/constants.h"
#include "support/text/wording.h"

namespace tare::check {
namespace {

bool shown_alike(const Type& a, const Type& b) {
  return a.declared_measure == b.declared_measure && a.size == b.size && a.decimals == b.decimals;
}

bool identical(const Type& a, const Type& b) {
  return same_values(a, b) && a.optional == b.optional && a.flavor == b.flavor &&
         a.lost_order == b.lost_order && shown_alike(a, b) &&
         (!a.parts || std::ranges::equal(*a.parts, *b.parts, identical));
}

std::optional<Type> common_number(const Type& a, const Type& b) {
  if (a.flavor == Flavor::AnyMeasure || b.flavor == Flavor::AnyMeasure) {
    Type type = a.flavor == Flavor::AnyMeasure ? b : a;
    // `inf` is not whole.
    if (type.flavor == Flavor::Int) type.flavor = Flavor::Plain;
    return type;
  }
  if (a.measure != b.measure) return std::nullopt;
  if (a.kind != b.kind) return a.is(TypeKind::Dice) ? a : b;
  Type type = shown_alike(a, b) ? a : a.derived();
  if (a.flavor != b.flavor) type.flavor = Flavor::Plain;
  return type;
}

std::optional<Type> common_type(const Type& a, const Type& b);

// Fields with the same values may still differ in being whole, or in how they are shown.
Type common_record(const Type& a, const Type& b) {
  std::vector<Type> fields;
  for (size_t at = 0; at < a.parts->size(); ++at) {
    fields.push_back(common_type((*a.parts)[at], (*b.parts)[at]).value_or(Type{}));
  }
  return Type::record(*a.names, std::move(fields));
}

std::optional<Type> common_values(const Type& a, const Type& b) {
  const auto numeric = [](const Type& type) {
    return type.is(TypeKind::Number) || type.is(TypeKind::Dice);
  };
  if (a.is(TypeKind::None)) return b;
  if (b.is(TypeKind::None)) return a;
  if (numeric(a) && numeric(b) && (a.is(TypeKind::Number) || b.is(TypeKind::Number))) {
    return common_number(a, b);
  }
  if (a.is(TypeKind::List) && b.is(TypeKind::List)) {
    const auto item = common_type(a.item(), b.item());
    return item ? std::optional(Type::list(*item)) : std::nullopt;
  }
  if (same_values(a, b) && !b.lost_order) return a.is(TypeKind::Record) ? common_record(a, b) : a;
  if (a.is_textual() && b.is_textual()) {
    Type mixed = Type::text();
    mixed.lost_order = true;
    return mixed;
  }
  return std::nullopt;
}

std::optional<Type> common_type(const Type& a, const Type& b) {
  auto type = common_values(a, b);
  if (type) type->optional = a.optional || b.optional;
  return type;
}

// So that `rarity ?? "common"` is still a rarity.
void read_literals_as_choices(std::span<Operand> operands) {
  const auto choice = std::ranges::find_if(
      operands, [](const Operand& operand) { return operand.is(TypeKind::Choice); });
  if (choice == operands.end()) return;
  const Type type = choice->type().never_missing();
  for (Operand& operand : operands) {
    const std::string* text = text_literal(*operand.value);
    if (text != nullptr && is_listed(type, *text)) {
      operand.value = build::constant(*text, type, operand.span);
    }
  }
}

std::string short_name(const Type& type) {
  if (!type.is(TypeKind::Number) || type.measure.is_plain()) return type.description();
  return fmt::format("`{}`", type.measure.spelling());
}

std::string_view noun_for(TypeKind kind, bool plural) {
  switch (kind) {
    case TypeKind::Number:
      return plural ? "a list of numbers" : "a number";
    case TypeKind::Bool:
      return plural ? "a list of conditions" : "true or false";
    case TypeKind::Text:
      return plural ? "a list of text" : "text";
    case TypeKind::Dice:
      return "dice";
    case TypeKind::Row:
      return "a row of a table";
    default:
      return "a list";
  }
}

// What `none` and the items of `[]` become where a `kind` is wanted.
Type blank_type(TypeKind kind) {
  if (kind == TypeKind::List) return Type::list(Type::of(TypeKind::None).never_missing());
  return kind == TypeKind::Number ? Type::number({}, Flavor::AnyMeasure) : Type::of(kind);
}

std::string hint_for(const Operand& operand, std::string_view wanted) {
  const std::string text = operand.quoted();
  const bool wants_list = wanted.starts_with("a list") || wanted.ends_with("whole table");
  if (wanted == noun_for(TypeKind::Bool, false)) {
    if (operand.is(TypeKind::Number)) return fmt::format("compare it, as in `{} > 0`", text);
    if (operand.is(TypeKind::List)) return "use `all(...)` or `any(...)` to get one answer";
  } else if (operand.is(TypeKind::Dice)) {
    return fmt::format("`mean({})` is the average roll", text);
  } else if (operand.is(TypeKind::Bool) && !wants_list) {
    return fmt::format("to count it as 1 or 0, write `(if {} then 1 else 0)`", text);
  } else if (operand.is(TypeKind::Row) && !wants_list) {
    return fmt::format("pick one of its columns, as in `{}.column`", text);
  } else if (operand.is(TypeKind::List) && !wants_list) {
    return "a list holds many values; pick one, or combine them with `sum`, `mean` or the like";
  } else if (operand.is(TypeKind::List) && operand.type().item().is(TypeKind::Row)) {
    return fmt::format("pick one of its columns, as in `{}.column`", text);
  } else if (operand.is(TypeKind::List) && operand.type().item().is(TypeKind::Dice)) {
    return fmt::format("the average rolls are `mean(d) for d in {}`", text);
  } else if (operand.is(TypeKind::List) && operand.type().item().is(TypeKind::Bool) &&
             wanted == noun_for(TypeKind::Number, true)) {
    return fmt::format(
        "`share({0})` is the percentage that are true, and `count(x for x in {0} where x)` how "
        "many",
        text);
  } else if (wants_list && operand.value->op == Op::Column) {
    return fmt::format("this is one cell; the whole column is `{}.{}`",
                       (*operand.value)[0].type.names->front(), text.substr(text.rfind('.') + 1));
  }
  return {};
}

}  // namespace

ExprPtr exactly(const ExprPtr& value, const Type& type) {
  if (value->type.is_error() || identical(value->type, type)) return value;
  if (type.is_error()) return failure();
  const bool keeps_value = value->type.is(TypeKind::None) ||
                           (value->type.kind == type.kind && !type.is(TypeKind::Choice));
  if (value->op == Op::Constant && keeps_value) {
    return build::constant(value->value, type, value->span);
  }
  if (value->op == Op::MakeList && value->operands.empty()) {
    return make(Op::MakeList, type, value->span);
  }
  return build::convert(value, type);
}

ExprPtr retyped(const ExprPtr& value, const Type& type) {
  return exactly(value, type.never_missing().or_missing(value->type.optional));
}

ExprPtr missing_with(const ExprPtr& other, ExprPtr value) {
  const Span span = value->span;
  if (other->op == Op::Constant && !other->type.optional) return value;
  if (!other->type.optional) {
    // It is always present, so this can only pass on its fault, and needs no message.
    return build::require(std::move(value), build::present(other), build::text(""), span);
  }
  const ExprPtr nothing = build::none(value->type);
  return located(build::choose(build::present(other), std::move(value), nothing), span);
}

std::string label_of(const Type& type) {
  if (type.is(TypeKind::Number) && !type.measure.is_plain()) {
    return "measured in " + short_name(type);
  }
  return "this is " + type.description();
}

bool can_follow_number(std::string_view measure) {
  return measure.find_first_of("*^") == std::string_view::npos;
}

bool suggest_measure(Diagnostic& problem, const Operand& bare, const Type& wanted) {
  // Only a sim's state that starts as a bare `0` is a field with a name.
  if (bare.value->op == Op::Field && !bare.value->name.empty() && !wanted.measure.is_plain()) {
    problem.suggest(fmt::format("declare its measure in `start`: `{}: {} = 0`", bare.value->name,
                                wanted.format().measure));
    return true;
  }
  const std::string text = bare.quoted();
  const bool written_here = bare.value->op == Op::Constant && bare.value->span == bare.span;
  const bool is_bare = written_here && !text.empty() && bare.type().measure.is_plain() &&
                       std::isdigit(static_cast<unsigned char>(text.back())) != 0;
  if (!is_bare || wanted.measure.is_plain()) return false;
  std::string measure = wanted.format().measure;
  if (!can_follow_number(measure)) return false;
  const std::string mended = fmt::format("{} {}", text, measure);
  problem.suggest(fmt::format("give the number its measure: `{}`", mended))
      .replace(bare.span, mended);
  return true;
}

Diagnostic mismatch(std::string_view wording, const Operand& left, const Operand& right) {
  const Type& a = left.type();
  const Type& b = right.type();
  Diagnostic problem = error(fmt::format(fmt::runtime(wording), short_name(a), short_name(b)))
                           .at(left.span, label_of(a))
                           .at(right.span, label_of(b));
  if (suggest_measure(problem, right, a) || suggest_measure(problem, left, b)) return problem;
  if (a.is(TypeKind::Number) && b.is(TypeKind::Number)) {
    const bool mend_left = a.measure.is_plain();
    const Measure rate = mend_left ? b.measure : a.measure / b.measure;
    problem.suggest(fmt::format("both need the same measure; multiply `{}` by an amount in `{}`",
                                (mend_left ? left : right).quoted(), rate.spelling()));
  } else if (a.is(TypeKind::Number) || b.is(TypeKind::Number)) {
    problem.suggest(hint_for(a.is(TypeKind::Number) ? right : left, "a number"));
  }
  return problem;
}

Type unify(Context& context, std::span<Operand> operands, std::string_view wording) {
  if (any_failed(operands)) return {};
  read_literals_as_choices(operands);
  Type shared = Type::of(TypeKind::None).never_missing();
  const Operand* decider = nullptr;
  for (const Operand& operand : operands) {
    const auto next = common_type(shared, operand.type());
    if (!next) return context.fail(mismatch(wording, *decider, operand))->type;
    if (decider == nullptr || !same_values(shared, *next)) decider = &operand;
    shared = *next;
  }
  for (Operand& operand : operands) {
    if (!same_values(operand.type(), shared)) operand.value = retyped(operand.value, shared);
  }
  return shared;
}

bool keeps_order(Context& context, const Type& type, Span span) {
  if (!type.lost_order) return true;
  context.fail(error("this mixes a `one of` with other text, so it is unclear which comes first")
                   .at(span)
                   .suggest("declare the other text with the same `one of` to keep the listed "
                            "order, or write it as `\"{...}\"` for the order of the alphabet"));
  return false;
}

bool is_listed(const Type& choice, const std::string& text) {
  return std::ranges::find(*choice.names, text) != choice.names->end();
}

ExprPtr choice_literal(Context& context, const syntax::Name& text, const Type& choice) {
  if (is_listed(choice, text.text)) {
    return build::constant(text.text, choice.never_missing(), text.span);
  }
  return context.fail(context.with_nearest(
      error(fmt::format("`{}` is not {}", printable(text.text), choice.description()))
          .at(text.span),
      text, [&] { return *choice.names; }));
}

Operand wrong_type(Context& context, const Operand& operand, std::string_view user,
                   std::string_view wanted) {
  if (operand.failed()) return operand;
  return {context.fail(
              error(fmt::format("{} needs {}, not {}", user, wanted, operand.type().description()))
                  .at(operand.span, label_of(operand.type()))
                  .suggest(hint_for(operand, wanted))),
          operand.span};
}

Operand expect(Context& context, const Operand& operand, TypeKind kind, std::string_view user) {
  if (operand.is(kind)) return operand;
  const bool converts = (operand.is(TypeKind::None) && kind != TypeKind::Row) ||
                        (operand.is(TypeKind::Choice) && kind == TypeKind::Text);
  if (converts) return {retyped(operand.value, blank_type(kind)), operand.span};
  return wrong_type(context, operand, user, noun_for(kind, false));
}

Operand expect_plain(Context& context, const Operand& operand, std::string_view user) {
  Operand number = expect(context, operand, TypeKind::Number, user);
  if (number.failed() || number.type().measure.is_plain()) return number;
  const std::string measure = number.type().format().measure;
  const bool simple = can_follow_number(measure);
  return {context.fail(error(fmt::format("{} needs a plain number, not {}", user,
                                         number.type().description()))
                           .at(operand.span, label_of(number.type()))
                           .suggest(simple ? fmt::format("divide the measure away: `({} / 1 {})`",
                                                         operand.grouped(), measure)
                                           : "divide the measure away first")),
          operand.span};
}

Operand expect_list_of(Context& context, const Operand& operand, TypeKind kind,
                       std::string_view user) {
  if (operand.is(TypeKind::List)) {
    const Type& item = operand.type().item();
    if (item.is(kind)) return operand;
    if (item.is(TypeKind::None)) {
      return {retyped(operand.value, Type::list(blank_type(kind).or_missing(item.optional))),
              operand.span};
    }
  }
  return wrong_type(context, operand, user, noun_for(kind, true));
}

}  // namespace tare::check
