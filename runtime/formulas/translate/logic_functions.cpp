// Translates the functions that choose, and those that ask what a value is.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/formulas/translate/functions.h"

namespace tare::formulas {
namespace {

Phrase translate_if(Translator& in, Arguments given) {
  const Phrase condition = in.flag(given[0]);
  return choice(condition, in.value(given[1]),
                given.size() > 2 ? in.value(given[2]) : bool_phrase(false));
}

Phrase translate_ifs(Translator& in, Arguments given) {
  if (given.size() < 2) return error_phrase();
  const Phrase condition = in.flag(given[0]);
  return choice(condition, in.value(given[1]), translate_ifs(in, given.subspan(2)));
}

Phrase translate_switch(Translator& in, Arguments given) {
  const Phrase subject = in.value(given[0]);
  Phrase result = given.size() % 2 == 0 ? in.value(given.back()) : error_phrase();
  for (size_t pair = (given.size() - 1) / 2; pair > 0; --pair) {
    result = choice(compared(subject, "=", in.value(given[2 * pair - 1])),
                    in.value(given[2 * pair]), result);
  }
  return result;
}

// Tare has no way to catch a fault, so the translation asks first whether there would be one.
Phrase translate_iferror(Translator& in, Arguments given) {
  Phrase tried = in.caught(given[0]);
  const Phrase fails = failure_of(tried);
  tried.errors.clear();
  const Phrase otherwise = in.value(given[1]);
  const bool is_settled = tried.sort.gap == Sort::Error && tried.sort.kind == otherwise.sort.kind &&
                          otherwise.sort.gap == Sort::Never;
  if (is_settled && fails.binds == Binds::Not) return fallback(tried, otherwise);
  return choice(fails, otherwise, tried);
}

Phrase translate_isnumber(Translator& in, Arguments given) {
  const Phrase tried = in.caught(given[0]);
  if (tried.sort.is_mixed)
    throw Untranslatable{"it tells numbers from text in a column that has both"};
  Phrase is_number = tried.is(Sort::Number) ? presence(tried) : bool_phrase(false);
  is_number.errors.clear();
  return infix(negation(failure_of(tried)), "and", is_number);
}

Phrase translate_istext(Translator& in, Arguments given) {
  const Phrase tried = in.value(given[0]);
  if (tried.sort.is_mixed)
    throw Untranslatable{"it tells numbers from text in a column that has both"};
  if (tried.is(Sort::Text)) return compared(tried, "<>", text_phrase(""));
  return tried.sort.gap == Sort::Word ? negation(presence(tried)) : bool_phrase(false);
}

Phrase translate_isblank(Translator& in, Arguments given) {
  const Phrase tried = in.value(given[0]);
  if (tried.is(Sort::Text)) return compared(tried, "=", text_phrase(""));
  return tried.sort.gap == Sort::BlankCell ? negation(presence(tried)) : bool_phrase(false);
}

Phrase translate_iserror(Translator& in, Arguments given) {
  return failure_of(in.caught(given[0]));
}

template <int kRemainder>
Phrase translate_parity(Translator& in, Arguments given) {
  return compared(
      call_phrase("mod", {call_phrase("trunc", {in.number(given[0])}), number_phrase(2)}), "=",
      number_phrase(kRemainder));
}

}  // namespace

std::span<const SheetFunction> logic_functions() {
  static constexpr auto kFunctions = std::to_array<SheetFunction>({

      {"IF", 2, 3, translate_if},
      {"IFS", 2, kAnyNumber, translate_ifs},
      {"SWITCH", 3, kAnyNumber, translate_switch},
      {"CHOOSE", 2, kAnyNumber,
       [](Translator& in, Arguments given) {
         return picked(in, given[0], given.size() - 1,
                       [&](size_t at) { return in.value(given[at + 1]); });
       }},
      {"IFERROR", 2, 2, translate_iferror},
      {"IFNA", 2, 2, translate_iferror},
      {"ISERROR", 1, 1, translate_iserror},
      {"ISNA", 1, 1, translate_iserror},
      {"ISNUMBER", 1, 1, translate_isnumber},
      {"ISTEXT", 1, 1, translate_istext},
      {"ISBLANK", 1, 1, translate_isblank},
      {"ISEVEN", 1, 1, translate_parity<0>},
      {"ISODD", 1, 1, translate_parity<1>},
      {"NOT", 1, 1, [](Translator& in, Arguments given) { return negation(in.flag(given[0])); }},
      {"XOR", 2, 2,
       [](Translator& in, Arguments given) {
         return compared(in.flag(given[0]), "<>", in.flag(given[1]));
       }},
      {"TRUE", 0, 0, [](Translator&, Arguments) { return bool_phrase(true); }},
      {"FALSE", 0, 0, [](Translator&, Arguments) { return bool_phrase(false); }},
      {"NA", 0, 0, [](Translator&, Arguments) { return error_phrase(); }},
  });
  return kFunctions;
}

}  // namespace tare::formulas
