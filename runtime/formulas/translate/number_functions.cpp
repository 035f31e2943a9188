// Translates rounding and the other functions of numbers.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/formulas/translate/functions.h"

namespace tare::formulas {
namespace {

constexpr double kMostDigits = 15;

// Nothing for a step of 1.
std::optional<Phrase> step_of_digits(Translator& in, Arguments given) {
  if (!is_given(given, 1)) return {};
  const Phrase digits = in.number(given[1]);
  const double* known = digits.literal<double>();
  if (known == nullptr || std::fabs(*known) > kMostDigits) {
    return infix(number_phrase(10), "^",
                 infix(number_phrase(0), "-", call_phrase("trunc", {digits})));
  }
  const auto places = static_cast<int>(*known);
  if (places == 0) return {};
  return Phrase{places > 0 ? "0." + std::string(places - 1, '0') + '1'
                           : '1' + std::string(-places, '0')};
}

Phrase rounded(std::string_view function, const Phrase& number, const std::optional<Phrase>& step) {
  return step && step->text != "1" ? call_phrase(function, {number, *step})
                                   : call_phrase(function, {number});
}

Phrase translate_round(Translator& in, Arguments given) {
  return rounded("round", in.number(given[0]), step_of_digits(in, given));
}

Phrase translate_trunc(Translator& in, Arguments given) {
  return rounded("trunc", in.number(given[0]), step_of_digits(in, given));
}

// Tare's `ceil` goes up, where Excel's goes away from zero.
Phrase away_from_zero(Translator& in, const Phrase& number, const std::optional<Phrase>& step) {
  return call_phrase(in.declare("round_up", "x, step", "sign(x) * ceil(abs(x), step)"),
                     {number, step.value_or(number_phrase(1))});
}

Phrase to_multiple(std::string_view function, Translator& in, Arguments given) {
  const Phrase number = in.number(given[0]);
  const Phrase step = is_given(given, 1) ? in.number(given[1]) : number_phrase(1);
  const double* known = step.literal<double>();
  if (known != nullptr && *known <= 0)
    throw Untranslatable{"it rounds to a step that is not above 0"};
  return rounded(function, number, step);
}

Phrase translate_ceiling(Translator& in, Arguments given) { return to_multiple("ceil", in, given); }

Phrase translate_floor(Translator& in, Arguments given) { return to_multiple("floor", in, given); }

Phrase logarithm(std::string_view function, const Phrase& number) {
  return fails_if(call_phrase(function, {number}), compared(number, "<=", number_phrase(0)));
}

Phrase translate_log(Translator& in, Arguments given) {
  const Phrase number = in.number(given[0]);
  const Phrase base = is_given(given, 1) ? in.number(given[1]) : number_phrase(10);
  if (base.text == "10" || base.text == "2") return logarithm("log" + base.text, number);
  return infix(logarithm("log", number), "/", logarithm("log", base));
}

Phrase translate_sqrt(Translator& in, Arguments given) {
  const Phrase number = in.number(given[0]);
  return fails_if(call_phrase("sqrt", {number}), compared(number, "<", number_phrase(0)));
}

Phrase translate_mod(Translator& in, Arguments given) {
  const Phrase divisor = in.number(given[1]);
  return fails_if(call_phrase("mod", {in.number(given[0]), divisor}),
                  compared(divisor, "=", number_phrase(0)));
}

Phrase applied(std::string_view function, Translator& in, Arguments given) {
  return call_phrase(function, {in.number(given[0])});
}

Phrase translate_fact(Translator& in, Arguments given) {
  const Phrase last = applied("trunc", in, given);
  return made_of({last}, fmt::format("product(1..{})", last.text), Sort::Number);
}

}  // namespace

std::span<const SheetFunction> number_functions() {
  static constexpr auto kFunctions = std::to_array<SheetFunction>({

{"ROUND", 1, 2, translate_round},
{"ROUNDDOWN", 1, 2, translate_trunc},
{"TRUNC", 1, 2, translate_trunc},
{"ROUNDUP", 1, 2, [](Translator& in, Arguments given) { return away_from_zero(in, in.number(given[0]), step_of_digits(in, given)); }},
{"EVEN", 1, 1, [](Translator& in, Arguments given) { return away_from_zero(in, in.number(given[0]), number_phrase(2)); }},
{"MROUND", 2, 2, [](Translator& in, Arguments given) { return to_multiple("round", in, given); }},
{"CEILING", 1, 2, translate_ceiling},
{"CEILING.MATH", 1, 2, translate_ceiling},
{"CEILING.PRECISE", 1, 2, translate_ceiling},
{"FLOOR", 1, 2, translate_floor},
{"FLOOR.MATH", 1, 2, translate_floor},
{"FLOOR.PRECISE", 1, 2, translate_floor},
{"INT", 1, 1, translate_floor},
{"ABS", 1, 1, [](Translator& in, Arguments given) { return applied("abs", in, given); }},
{"SIGN", 1, 1, [](Translator& in, Arguments given) { return applied("sign", in, given); }},
{"EXP", 1, 1, [](Translator& in, Arguments given) { return applied("exp", in, given); }},
{"SIN", 1, 1, [](Translator& in, Arguments given) { return applied("sin", in, given); }},
{"COS", 1, 1, [](Translator& in, Arguments given) { return applied("cos", in, given); }},
{"TAN", 1, 1, [](Translator& in, Arguments given) { return infix(applied("sin", in, given), "/", applied("cos", in, given)); }},
{"ATAN", 1, 1, [](Translator& in, Arguments given) { return call_phrase("atan2", {in.number(given[0]), number_phrase(1)}); }},
{"ATAN2", 2, 2, [](Translator& in, Arguments given) { return call_phrase("atan2", {in.number(given[1]), in.number(given[0])}); }},
{"RADIANS", 1, 1, [](Translator& in, Arguments given) { return infix(infix(in.number(given[0]), "*", {"pi"}), "/", number_phrase(180)); }},
{"DEGREES", 1, 1, [](Translator& in, Arguments given) { return infix(infix(in.number(given[0]), "*", number_phrase(180)), "/", {"pi"}); }},
{"PI", 0, 0, [](Translator&, Arguments) { return Phrase{"pi"}; }},
{"SQRT", 1, 1, translate_sqrt},
{"LN", 1, 1, [](Translator& in, Arguments given) { return logarithm("log", in.number(given[0])); }},
{"LOG", 1, 2, translate_log},
{"LOG10", 1, 1, translate_log},
{"POWER", 2, 2, [](Translator& in, Arguments given) { return infix(in.number(given[0]), "^", in.number(given[1])); }},
{"MOD", 2, 2, translate_mod},
{"QUOTIENT", 2, 2, [](Translator& in, Arguments given) { return call_phrase("trunc", {infix(in.number(given[0]), "/", in.number(given[1]))}); }},
{"FACT", 1, 1, translate_fact},
{"N", 1, 1, [](Translator& in, Arguments given) {
  const Phrase value = in.value(given[0]);
  if (value.is(Sort::Text) && !value.sort.is_mixed) return number_phrase(0);
 return value.sort.gap == Sort::Word ? fallback(value, number_phrase(0)) : as_number(value); }},
});
  return kFunctions;
}

}  // namespace tare::formulas
