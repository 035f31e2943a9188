// Works out what may go wrong in each part of a formula, and how large its value may be.
#include <algorithm>
#include <cmath>

#include "compiler/model/build.h"
#include "runtime/analysis/generate/program.h"
#include "runtime/analysis/generate/shapes.h"

namespace tare::generate {
namespace {

// What cancelling can take from a sum, and what a long list can add to it.
constexpr double kCancelledDigits = 17;
constexpr double kListDigits = 9;
constexpr double kDigitsPerBit = 0.30103;
// Adding less than this to the largest float leaves it as it is.
constexpr double kLeastOverflowingDigits = 291;

// From above, with no logarithm, whose last bit would depend on the machine.
double digits_of(double size) { return size == 1 ? 0 : (std::ilogb(size) + 1) * kDigitsPerBit; }

void widen(Facts& facts, const Value& value) {
  if (value.is<List>()) {
    for (const Value& item : value.as<List>()) widen(facts, item);
  }
  if (!value.is<double>()) return;
  const double number = value.as<double>();
  facts.whole = facts.whole && std::isfinite(number) && number == std::floor(number);
  facts.not_negative = facts.not_negative && number >= 0;
  if (number == 0 || !std::isfinite(number)) return;
  facts.large = std::max(facts.large, std::min(digits_of(std::fabs(number)), kLargestDigits));
  facts.small = std::max(facts.small, -std::ilogb(number) * kDigitsPerBit);
}

Facts of_constant(const Value& value) {
  Facts facts{
      .whole = true, .not_negative = true, .large = -kSmallestDigits, .small = -kLargestDigits};
  widen(facts, value);
  return value.is<Dice>() ? Facts{} : facts;
}

// Multiplying or dividing by it makes no NaN, and no negative zero.
bool is_positive_constant(const Expr& formula) {
  return formula.op == Op::Constant && formula.value.is<double>() &&
         formula.value.as<double>() > 0 && std::isfinite(formula.value.as<double>());
}

Facts within_floats(Facts facts, double large, double small) {
  facts.overflowed = facts.overflowed || large > kLargestDigits;
  facts.large = facts.overflowed ? kLargestDigits : large;
  facts.small = std::min(small, kSmallestDigits);
  return facts;
}

double digits_of_sum(const Facts& a, const Facts& b) {
  const double digits =
      std::max(a.large, b.large) + kDigitsPerBit / (1 + std::fabs(a.large - b.large) * 2);
  return std::min(a.large, b.large) < kLeastOverflowingDigits ? std::min(digits, kLargestDigits)
                                                              : digits;
}

Facts of_arithmetic(const Expr& formula, Facts all, const Facts& a, const Facts& b) {
  const Facts given = all;
  all.whole = all.not_negative = false;
  all.undefined = true;
  switch (formula.op) {
    case Op::Add:
    case Op::Subtract:
      all.whole = given.whole;
      all.not_negative = given.not_negative && formula.op == Op::Add;
      all.undefined = given.is_unsettled() ||
                      !(a.whole || b.whole || all.not_negative ||
                        is_positive_constant(formula[0]) || is_positive_constant(formula[1]));
      return within_floats(all, digits_of_sum(a, b),
                           given.whole ? 0 : given.small + kCancelledDigits);
    case Op::Multiply:
      all.whole = given.whole;
      all.not_negative = given.not_negative;
      all.undefined = given.is_unsettled() ||
                      !(is_positive_constant(formula[0]) || is_positive_constant(formula[1]));
      all = within_floats(all, a.large + b.large, a.small + b.small);
      all.whole = all.whole && !all.overflowed;
      return all;
    case Op::Divide:
      all.not_negative = given.not_negative;
      all.undefined = given.is_unsettled() || !is_positive_constant(formula[1]);
      return within_floats(all, a.large + b.small, a.small + b.large);
    case Op::Power:
    case Op::Exp:
      all.inexact = true;
      if (formula.op == Op::Power && is_positive_constant(formula[1])) {
        const double exponent = formula[1].value.as<double>();
        return within_floats(all, a.large * exponent, a.small * exponent);
      }
      return within_floats(all, kSmallestDigits, kSmallestDigits);
    case Op::Abs:
    case Op::Min:
    case Op::Max:
      all = given;
      if (formula.op != Op::Min)
        all.not_negative = formula.op == Op::Abs || a.not_negative || b.not_negative;
      return all;
    case Op::Sign:
      all.overflowed = false;
      all.undefined = given.undefined;
      return within_floats(all, 0, 0);
    case Op::Mod:
      return within_floats(all, given.large, given.small + kCancelledDigits);
    case Op::Log:
    case Op::Log2:
    case Op::Log10:
    case Op::Sin:
    case Op::Cos:
    case Op::Atan2:
      all.inexact = true;
      return within_floats(all, 4, 2 * given.large + given.small + kCancelledDigits);
    default:
      if (trait_of(formula.op) == Trait::Rounds) {
        all.undefined = given.undefined;
        all.not_negative = given.not_negative;
        all.whole = given.whole;
        return within_floats(all, std::max(given.large, 0.0), 0);
      }
      // The square root of a small number is larger than it.
      return within_floats(all, std::max(given.large, 0.0), std::max(given.small, 0.0));
  }
}

// `all` is what holds of every operand, once they are settled.
Facts of_others(const Expr& formula, Facts all) {
  const Facts given = all;
  const auto counted = [&] {
    all.whole = all.not_negative = true;
    return within_floats(all, kListDigits, 0);
  };
  all.raises = all.raises || (trait_of(formula.op) == Trait::MayFindNothing && !formula.lenient);
  all.loops = all.loops || family_of(formula.op) == Family::Aggregate || formula.binds_variable();
  switch (formula.op) {
    case Op::Count:
    case Op::Length:
    case Op::TextLength:
    case Op::Position:
    case Op::Rank:
      return counted();
    case Op::Range:
      all.raises = all.raises || !given.whole;
      all.whole = true;
      return within_floats(all, std::max(given.large, 0.0), 0);
    case Op::Least:
    case Op::Greatest:
    case Op::Sort:
    case Op::Distinct:
    case Op::MakeList:
    case Op::MakeRecord:
    case Op::Item:
    case Op::Lookup:
    case Op::Each:
    case Op::EachOf:
      return all;
    case Op::Combinations:
      all.raises = true;
      return all;
    default:
      break;
  }
  const Family family = family_of(formula.op);
  const bool is_odds = formula.op == Op::AtLeast || formula.op == Op::Choose;
  const bool is_product = formula.op == Op::Product || formula.op == Op::Variance || is_odds;
  all.whole = all.not_negative = false;
  all.inexact =
      all.inexact ||
      (family == Family::Aggregate && formula.op != Op::Percentile &&
       formula.type.is(TypeKind::Number)) ||
      is_odds ||
      (family == Family::Dice && formula.op != Op::DicePart && formula.op != Op::MakeDice);
  const bool is_total = family == Family::Aggregate || family == Family::List ||
                        formula.op == Op::DicePercentile || formula.op == Op::Uniform;
  all.undefined = is_total && formula.type.is(TypeKind::Number);
  all.raises = all.raises || formula.type.is(TypeKind::Dice) || is_odds ||
               formula.op == Op::DicePart || formula.op == Op::Pick ||
               formula.op == Op::Interpolate ||
               (formula.op == Op::Convert && !formula.type.is(TypeKind::Text));
  all.large = is_product ? kLargestDigits
                         : std::min(std::max(given.large, 1.0) + kListDigits, kLargestDigits);
  all.small = is_product ? kSmallestDigits
                         : std::min(std::max(given.small, 0.0) + kCancelledDigits + kListDigits,
                                    kSmallestDigits);
  return all;
}

bool is_numeric_arithmetic(const Expr& formula) {
  return family_of(formula.op) == Family::Arithmetic && formula.type.is(TypeKind::Number);
}

}  // namespace

Facts either(Facts a, const Facts& b) {
  a.raises = a.raises || b.raises;
  a.undefined = a.undefined || b.undefined;
  a.overflowed = a.overflowed || b.overflowed;
  a.inexact = a.inexact || b.inexact;
  a.loops = a.loops || b.loops;
  a.whole = a.whole && b.whole;
  a.not_negative = a.not_negative && b.not_negative;
  a.large = std::max(a.large, b.large);
  a.small = std::max(a.small, b.small);
  return a;
}

Facts settled(Facts facts) {
  facts.raises = facts.raises || facts.is_unsettled();
  facts.undefined = facts.overflowed = false;
  return facts;
}

const Facts& Program::facts(const Expr& formula) {
  if (const auto known = facts_.find(&formula); known != facts_.end()) return known->second;
  const Facts found = work_out(formula);
  return facts_[&formula] = found;
}

Facts Program::of_result(const Routine& routine) {
  if (!routine.body) return {};
  const Facts& result = facts(*routine.body);
  return routine.is_inner && routine.kind == Routine::Kind::Function ? result : settled(result);
}

void Program::mark_absorbed(const Expr& formula) {
  if (absorbed_.insert(&formula).second &&
      (facts_.contains(&formula) || formula.op == Op::Variable))
    has_learnt_ = true;
}

Facts Program::work_out(const Expr& formula) {
  const Op op = formula.op;
  if (op == Op::Constant) return of_constant(formula.value);
  if (op == Op::Variable) return variables_[&formula];
  const bool compares = family_of(op) == Family::Comparison && formula[0].type.is(TypeKind::Number);
  const bool passes_on = is_numeric_arithmetic(formula) || op == Op::Named;
  const Routine* routine = callee(formula);
  if (formula.binds_variable()) {
    Facts item = settled(facts(formula[1]));
    item.raises = item.loops = false;
    variables_[&formula[0]] = item;
  }
  // Of the value, and of what else is worked out for it.
  Facts all = of_constant(Missing{});
  Facts effects = all;
  const std::span<const ExprPtr> operands = parts(formula);
  for (size_t at = 0; at < operands.size(); ++at) {
    const Expr& operand = *operands[at];
    const bool absorbs = compares || op == Op::Min || op == Op::Max || op == Op::Clamp ||
                         op == Op::Sign || op == Op::Power || op == Op::Exp ||
                         (op == Op::Divide && at == 1);
    if (routine == nullptr && (absorbs || (passes_on && absorbed_.contains(&formula))))
      mark_absorbed(operand);
    Facts one = facts(operand);
    const bool is_beside =
        (op == Op::If && at == 0) || (formula.binds_variable() && at < 2) ||
        ((op == Op::Require || op == Op::Item || op == Op::Lookup) && at == 1) ||
        routine != nullptr ||
        !(leaf_of(operand.type).is(TypeKind::Number) || leaf_of(operand.type).is(TypeKind::Dice) ||
          belongs_to_sim(operand.type));
    const bool keeps_nan =
        (op == Op::If || op == Op::Fallback || op == Op::Require) && !is_beside && !one.overflowed;
    if (!passes_on && !keeps_nan) one = settled(one);
    // A missing operand would hide it.
    if (formula.type.optional && op != Op::Named && passes_on)
      one.raises = one.raises || one.undefined;
    (is_beside ? effects : all) = either(is_beside ? effects : all, one);
  }
  if (routine != nullptr) all = of_result(*routine);
  const bool is_stored = routine == nullptr
                             ? op == Op::Param || op == Op::Column || op == Op::SourceCell
                             : !routine->body;
  if (is_stored && leaf_of(formula.type).is(TypeKind::Number)) {
    const ColumnId id{formula.table, static_cast<int>(formula.index)};
    const auto key = std::tuple(op, formula.table, formula.index);
    if (op == Op::Column && data_.is_listed_by_code(id.table)) {
      const Expr* each = definition(Routine::Kind::Rows, id.table, 0, true).body.get();
      facts(*each);
      while (each->op == Op::EachOf) each = &(*each)[3];
      all = facts((*each)[3][id.column]);
    } else if (stored_.contains(key)) {
      all = stored_[key];
    } else {
      all = {.whole = leaf_of(formula.type).flavor == Flavor::Int && op != Op::Let &&
                      (op != Op::Column || data_.holding(id) == Holding::Input)};
      widen(all, op == Op::Param ? data_.value_of(build::param(model_, id.column))
                 : op == Op::Let ? data_.value_of(build::let(model_, id.column))
                                 : Value(data_.cells(id)));
      stored_[key] = all;
    }
  } else if (is_stored || op == Op::Rows) {
    all = {};
  }
  all.raises = all.raises || effects.raises;
  all.inexact = all.inexact || effects.inexact;
  all.loops = all.loops || effects.loops;
  if (is_stored || routine != nullptr || op == Op::Named || op == Op::If || op == Op::Fallback)
    return all;
  if (op == Op::Require) {
    all.raises = all.raises || !formula.value.as<std::string>().empty();
    return all;
  }
  if (op == Op::Find) {
    all.raises = all.raises || (!formula.lenient && known_row(formula) == 0);
    return all;
  }
  if (is_numeric_arithmetic(formula))
    return of_arithmetic(formula, all, facts(formula[0]), facts(*formula.operands.back()));
  if (op == Op::Convert && formula[0].type.kind == formula.type.kind &&
      !formula.type.is(TypeKind::Choice))
    return all;
  return of_others(formula, all);
}

bool Program::is_plain(const Expr& formula) {
  const Facts a = facts(formula[0]);
  const Facts b = facts(formula[1]);
  const Facts both = either(a, b);
  // Numbers can be near each other only where both reach.
  const bool are_exact = both.whole && std::min(a.large, b.large) <= kWholeDigits;
  if (family_of(formula.op) == Family::Comparison) {
    const auto is_zero = [](const Expr& side) {
      return side.op == Op::Constant && side.value == Value(0.0);
    };
    return !both.is_unsettled() && (is_zero(formula[0]) || is_zero(formula[1]) || are_exact);
  }
  const Facts& result = facts(formula);
  if (result.overflowed) return false;
  if (formula.op == Op::Multiply) return true;
  if (formula.op == Op::Divide) return is_positive_constant(formula[1]);
  return result.not_negative || are_exact;
}

}  // namespace tare::generate
