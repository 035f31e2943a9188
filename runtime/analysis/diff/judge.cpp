// Compares values with the language's tolerance, in the new side's measure.
#include "runtime/analysis/diff/judge.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/values/dice_totals.h"
#include "support/values/tolerance.h"

namespace tare::diff {
namespace {

bool converts(const Type& before, const Type& after) {
  if (before.is(TypeKind::List) && after.is(TypeKind::List))
    return converts(before.item(), after.item());
  const bool are_numbers = before.is(TypeKind::Number) && after.is(TypeKind::Number);
  return before.measure == after.measure && (are_numbers || before.size == after.size);
}

double resized(double number, const Type& before, const Type& after) {
  return before.size == after.size ? number : after.size.from_base(before.size.to_base(number));
}

void convert_value(Value& value, const Type& before, const Type& after) {
  if (before.kind != after.kind || !converts(before, after)) return;
  if (auto* number = std::get_if<double>(&value)) *number = resized(*number, before, after);
  if (auto* items = std::get_if<List>(&value)) {
    for (Value& item : *items) convert_value(item, before.item(), after.item());
  }
  if (auto* fields = std::get_if<Record>(&value); fields && *before.names == *after.names) {
    for (size_t at = 0; at < fields->size(); ++at) {
      const Type& from = (*before.parts)[at];
      const Type& to = (*after.parts)[at];
      convert_value((*fields)[at].value, from, to);
      if (converts(from, to)) (*fields)[at].format = to.format();
    }
  }
}

bool equal_values(const Value& a, const Value& b) {
  if (a.index() != b.index()) return false;
  if (a.is<double>()) return nearly_equal(a.as<double>(), b.as<double>());
  if (a.is<List>()) return std::ranges::equal(a.as<List>(), b.as<List>(), equal_values);
  if (!a.is<Record>()) return a == b;
  return std::ranges::equal(a.as<Record>(), b.as<Record>(), [](const Field& x, const Field& y) {
    return x.name == y.name && equal_values(x.value, y.value);
  });
}

// The place of a value on the list of a `one of`.
std::optional<ptrdiff_t> rank_of(const Value& value, const Type& type) {
  if (!type.is(TypeKind::Choice) || !value.is<std::string>()) return {};
  const auto found = std::ranges::find(*type.names, value.as<std::string>());
  if (found == type.names->end()) return {};
  return found - type.names->begin();
}

Verdict verdict_on(bool rose, Better better) {
  if (better == Better::Neither) return Verdict::None;
  return rose == (better == Better::Higher) ? Verdict::Buff : Verdict::Nerf;
}

}  // namespace

std::optional<double> amount_of(const Value& value) {
  if (const auto* dice = std::get_if<Dice>(&value))
    return summary_of(terms_of(*dice)).mean + dice->bonus;
  return value.is<double>() ? std::optional(value.as<double>()) : std::nullopt;
}

Judge::Judge(Type before, Type after, Better better, double large)
    : before_(std::move(before)),
      after_(std::move(after)),
      better_(better),
      large_(large),
      comparable_(converts(before_, after_)) {}

Subject Judge::subject(std::string name, bool input) const {
  const bool is_converted = comparable_ && before_.kind == after_.kind;
  return {std::move(name), input, (is_converted ? after_ : before_).format(), after_.format()};
}

double Judge::converted(double before) const {
  return comparable_ ? resized(before, before_, after_) : before;
}

std::optional<Change> Judge::change(Value before, Value after) const {
  convert_value(before, before_, after_);
  if (equal_values(before, after)) return {};
  Change change{std::move(before), std::move(after)};
  const auto rank = std::pair(rank_of(change.before, after_), rank_of(change.after, after_));
  if (rank.first && rank.second) change.verdict = verdict_on(*rank.second > *rank.first, better_);
  const std::optional<double> from = amount_of(change.before);
  const std::optional<double> to = amount_of(change.after);
  if (!comparable_ || !from || !to || nearly_equal(*from, *to)) return change;
  change.verdict = verdict_on(*to > *from, better_);
  if (const double share = (*to - *from) / std::fabs(*from); std::isfinite(share))
    change.share = share;
  change.large = !change.share || clearly_less(large_, std::fabs(*change.share));
  return change;
}

}  // namespace tare::diff
