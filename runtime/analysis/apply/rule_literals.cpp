// Keeps a literal's `%` and measure.
#include "runtime/analysis/apply/rule_literals.h"

#include <fmt/format.h>

#include <cmath>

#include "runtime/engine/storage/specs.h"
#include "runtime/tables/edit/splice.h"
#include "runtime/tables/write/spelling.h"
#include "support/values/value_text.h"

namespace tare::apply {
namespace {

using syntax::ExprKind;

bool has_measure(const syntax::Expr& written) {
  return !written.measure.factors.empty() || std::ranges::any_of(written.operands, has_measure);
}

// After a space, or empty if `old` goes without.
std::string measure_like(const syntax::Expr* old, const Type& type) {
  const std::string measure = type.format().measure;
  return old != nullptr && has_measure(*old) && !measure.empty() ? ' ' + measure : "";
}

std::string number_literal(const syntax::Expr* old, const Value& old_value, double number,
                           const Type& type) {
  const syntax::Expr* literal =
      old != nullptr && old->kind == ExprKind::Negate ? &old->operands.front() : old;
  const bool is_number = literal != nullptr && literal->kind == ExprKind::Number;
  std::string measure = measure_like(old, type);
  if (std::isinf(number)) return exact_number(number) + (measure.empty() ? "" : " * 1" + measure);
  if (is_number && has_measure(*literal) && literal->number != 0 && old_value.is<double>()) {
    number *= literal->number / std::fabs(old_value.as<double>());
    measure = ' ' + std::string(literal->measure.span.text());
  }
  return io::readable_number(number,
                             {.percent = is_number ? literal->percent : type.format().percent}) +
         measure;
}

std::string text_literal(std::string text) {
  text = io::with_replaced(io::with_replaced(text, "\\", "\\\\"), "\"", "\\\"");
  text = io::with_replaced(io::with_replaced(text, "{", "{{"), "}", "}}");
  return '"' + io::with_replaced(text, "\n", "\\n") + '"';
}

std::string dice_literal(const Dice& dice, const std::string& measure) {
  if (dice.count == 0) return exact_number(dice.bonus) + measure;
  std::string roll = exact_dice({dice.count, dice.sides, 0}) + measure;
  if (dice.bonus == 0) return roll;
  return fmt::format("{} {} {}{}", roll, dice.bonus < 0 ? '-' : '+',
                     exact_number(std::fabs(dice.bonus)), measure);
}

std::string list_literal(const syntax::Expr* old, const Value& old_value, const List& items,
                         const Type& type, const Model& model) {
  const bool has_items = old != nullptr && old->kind == ExprKind::List && !old->operands.empty() &&
                         old_value.is<List>() &&
                         old_value.as<List>().size() == old->operands.size();
  std::string texts;
  for (size_t at = 0; at < items.size(); ++at) {
    const size_t like = has_items ? std::min(at, old->operands.size() - 1) : 0;
    if (at > 0) texts += ", ";
    texts += has_items ? literal_like(&old->operands[like], old_value.as<List>()[like], items[at],
                                      type.item(), model)
                       : literal_like(nullptr, {}, items[at], type.item(), model);
  }
  return '[' + texts + ']';
}

}  // namespace

bool is_plain_value(const syntax::Expr& written) {
  switch (written.kind) {
    case ExprKind::Name:
      return written.text == "inf";
    case ExprKind::Index:
      // A row, such as `armors["heavy"]`.
      return written.operands.front().kind == ExprKind::Name &&
             written.operands.back().kind == ExprKind::Text;
    case ExprKind::Self:
    case ExprKind::Call:
    case ExprKind::Comprehension:
    case ExprKind::Field:
    case ExprKind::Match:
      return false;
    default:
      return std::ranges::all_of(written.operands, is_plain_value);
  }
}

std::string literal_like(const syntax::Expr* old, const Value& old_value, const Value& value,
                         const Type& type, const Model& model) {
  if (value.is<Missing>()) return "none";
  if (value.is<List>()) return list_literal(old, old_value, value.as<List>(), type, model);
  if (type.is(TypeKind::Row)) {
    const std::string key =
        literal_like(nullptr, {}, value, key_cell_type(model, type.table), model);
    return old != nullptr && old->kind == ExprKind::Text
               ? key
               : fmt::format("{}[{}]", model.tables[type.table].name, key);
  }
  if (value.is<bool>()) return value.as<bool>() ? "true" : "false";
  if (value.is<double>()) return number_literal(old, old_value, value.as<double>(), type);
  if (value.is<Dice>()) return dice_literal(value.as<Dice>(), measure_like(old, type));
  return text_literal(value.as<std::string>());
}

}  // namespace tare::apply
