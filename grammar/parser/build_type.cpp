// Builds types and measures from nodes.
#include <cmath>

#include "grammar/parser/build.h"
#include "grammar/parser/literals.h"
#include "grammar/parser/vocabulary.h"
#include "support/diagnostics/limits.h"

namespace tare::parser {
namespace {

using syntax::TypeKind;

std::optional<TypeKind> type_word(const Token& token) {
  for (const auto& [kind, word] : kTypeWords) {
    if (token.is(word)) return kind;
  }
  return std::nullopt;
}

bool add_factors(const Node& measure, double power, syntax::Measure& out, Mistakes& mistakes);

bool add_factor(const Node& factor, double power, syntax::Measure& out, Mistakes& mistakes) {
  if (factor.broken) return false;
  if (const Node* exponent = factor.find(NodeKind::Power)) {
    const double size = number_value(exponent->end[-1].spelling);
    power *= exponent->first->is("-") ? -size : size;
    if (size != std::floor(size) || !(std::abs(power) <= limits::kMeasurePower)) {
      mistakes.add(kBadPower, exponent->span(), {std::to_string(limits::kMeasurePower)});
      return false;
    }
  }
  const Node& base = factor.children[0];
  if (base.kind == NodeKind::Name) {
    out.factors.push_back({name_of(base), static_cast<int>(power)});
    return true;
  }
  if (base.broken) return false;
  if (base.children[0].kind != NodeKind::Measure || base.end[-1].is("?")) {
    mistakes.add(kNotAMeasure, base.span(), {brief(base.span())});
    return false;
  }
  return add_factors(base.children[0], power, out, mistakes);
}

bool add_factors(const Node& measure, double power, syntax::Measure& out, Mistakes& mistakes) {
  if (measure.broken) return false;
  double sign = 1;
  for (const Node& part : measure.children) {
    if (part.kind == NodeKind::Per) {
      sign = -1;
    } else if (!add_factor(part, sign * power, out, mistakes)) {
      return false;
    }
  }
  return true;
}

syntax::Type measured(TypeKind kind, const Node& node, Mistakes& mistakes) {
  std::optional<syntax::Measure> measure = build_measure(node, mistakes);
  if (!measure) return {};
  return {.kind = kind, .measure = std::move(*measure)};
}

// A measure of one plain factor may be a type's word, or any type in parentheses.
syntax::Type measure_or_type(const Node& node, Mistakes& mistakes) {
  const Node& factor = node.children[0];
  if (node.children.size() == 1 && !factor.broken && factor.children.size() == 1) {
    const Node& base = factor.children[0];
    if (base.kind == NodeKind::Type) return build_type(base, mistakes);
    if (const std::optional<TypeKind> kind = type_word(*base.first)) return {.kind = *kind};
  }
  return measured(TypeKind::Number, node, mistakes);
}

syntax::Type build_form(const Node& node, Mistakes& mistakes) {
  syntax::Type type;
  if (node.broken) return type;
  switch (node.kind) {
    case NodeKind::ListOf:
      type.element.push_back(build_type(node.children[0], mistakes));
      if (type.element[0].kind == TypeKind::Error) return {};
      type.kind = TypeKind::List;
      return type;
    case NodeKind::RowOf:
      return {.kind = TypeKind::Row, .table = name_of(node.children[0])};
    case NodeKind::OneOf:
      type.kind = TypeKind::OneOf;
      for (const Node& choice : node.children) type.choices.push_back(name_of(choice));
      return type;
    case NodeKind::MeasuredType:
      return measured(*type_word(*node.first), node.children[0], mistakes);
    default:
      return measure_or_type(node, mistakes);
  }
}

}  // namespace

std::optional<syntax::Measure> build_measure(const Node& node, Mistakes& mistakes) {
  syntax::Measure measure{.span = node.span()};
  if (!add_factors(node, 1, measure, mistakes)) return std::nullopt;
  return measure;
}

syntax::Type build_type(const Node& node, Mistakes& mistakes) {
  if (node.broken) return {.span = node.span()};
  const Node& form = node.children[0];
  syntax::Type type = build_form(form, mistakes);
  type.span = node.span();
  // Only a `?` can follow the form.
  if (form.end != node.end) type.optional = true;
  return type;
}

}  // namespace tare::parser
