// Translates the functions of text, and the criteria that `COUNTIF` and its kin read from text.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/formulas/translate/functions.h"
#include "runtime/tables/cells/number_text.h"
#include "support/text/strings.h"
#include "support/text/unicode.h"

namespace tare::formulas {
namespace {

Phrase of_text(std::string_view function, const Phrase& text) {
  return call_phrase(function, {text}, Sort::Text);
}

Phrase translate_concatenate(Translator& in, Arguments given) {
  Phrases texts;
  for (const Node& argument : given) {
    const std::optional<Translator::Range> cells = in.range(argument);
    if (!cells) texts.push_back(in.text(argument));
    for (size_t at = 0; cells && at < in.listed_size(*cells); ++at)
      texts.push_back(as_text(in.item_of(*cells, at)));
  }
  return joined(texts);
}

template <bool kMindsCase>
Phrase translate_find(Translator& in, Arguments given) {
  Phrase part = in.text(given[0]);
  Phrase whole = in.text(given[1]);
  if (!kMindsCase) {
    if (part.text.find_first_of("*?~") != std::string::npos && part.constant)
      throw Untranslatable{"it searches with wildcards"};
    part = part.constant ? text_phrase(routines::lower_case(*part.literal<std::string>()))
                         : of_text("lower", part);
    whole = of_text("lower", whole);
  }
  const std::string place =
      in.declare("place_in", "whole, part", "length(split(whole, part)[1]) + 1");
  return fails_if(call_phrase(place, {whole, part}),
                  negation(call_phrase("contains", {whole, part}, Sort::Bool)));
}

// `LEFT(size, FIND("-", size) - 1)` is the first piece.
Phrase translate_left(Translator& in, Arguments given) {
  const Phrase whole = in.text(given[0]);
  const Node& count = given.back();
  if (count.kind == NodeKind::Operator && count.text == "-" && count.operands[0].is_call("FIND") &&
      count.operands[0].operands.size() == 2 && count.operands[1].kind == NodeKind::Number &&
      count.operands[1].number == 1 && in.text(count.operands[0].operands[1]).text == whole.text) {
    const Phrase mark = in.text(count.operands[0].operands[0]);
    return made_of({in.value(count.operands[0])},
                   fmt::format("split({}, {})[1]", whole.text, mark.text), Sort::Text);
  }
  throw Untranslatable{"Tare cannot cut text by counting its characters"};
}

Phrase translate_value(Translator& in, Arguments given) {
  const Phrase value = in.value(given[0]);
  if (!value.is(Sort::Text) || value.constant) return as_number(value);
  const Phrase found = call_phrase("numbers", {value});
  return fails_if(made_of({found}, found.text + "[1]", Sort::Number),
                  compared(call_phrase("length", {found}), "<>", number_phrase(1)));
}

// A pattern may have `*` at either end.
Phrase matches_pattern(const Phrase& value, std::string_view pattern) {
  const bool open_start = io::take(pattern, "*");
  const bool open_end = pattern.ends_with('*');
  pattern.remove_suffix(open_end ? 1 : 0);
  if (pattern.find_first_of("*?~") != std::string_view::npos)
    throw Untranslatable{"its criterion has wildcards in the middle"};
  if (!open_start && !open_end) return compared(value, "=", text_phrase(pattern));
  if (!value.is(Sort::Text)) return bool_phrase(false);
  if (pattern.empty()) return compared(value, "<>", text_phrase(""));
  return call_phrase(open_start ? (open_end ? "contains" : "ends_with") : "starts_with",
                     {of_text("lower", value), text_phrase(routines::lower_case(pattern))},
                     Sort::Bool);
}

// Unlike in a comparison, a blank is not 0 here, and no word is greater than a number.
Phrase meets(Phrase value, std::string_view sign, const Phrase& wanted) {
  if (sign == "<>") return negation(meets(value, "=", wanted));
  if (const std::string* pattern = wanted.literal<std::string>(); pattern != nullptr && sign == "=")
    return matches_pattern(value, *pattern);
  if (value.is(Sort::Blank) || (value.sort.kind != wanted.sort.kind && !value.sort.is_mixed))
    return bool_phrase(false);
  if (value.is(Sort::Text) || value.sort.gap == Sort::Never) return compared(value, sign, wanted);
  value.sort.gap = Sort::Never;
  return fallback(compared(value, sign, as_result(wanted)), bool_phrase(false));
}

std::string take_sign(std::string_view& text) {
  for (const char* sign : {"<>", "<=", ">=", "<", ">", "="}) {
    if (io::take(text, sign)) return sign;
  }
  return "=";
}

}  // namespace

std::optional<Phrase> compared_ends(Translator& in, const Node& comparison) {
  const Node& cut = comparison.operands.front();
  const Node& wanted = comparison.operands.back();
  const bool is_equality = comparison.text == "=" || comparison.text == "<>";
  if (!is_equality || (!cut.is_call("LEFT") && !cut.is_call("RIGHT")) || cut.operands.empty() ||
      wanted.kind != NodeKind::Text)
    return {};
  const Phrase count = cut.operands.size() > 1 ? in.number(cut.operands[1]) : number_phrase(1);
  if (!count.constant) return {};
  const Phrase whole = in.text(cut.operands[0]);
  const auto length = static_cast<double>(routines::count_characters(wanted.text));
  Phrase same = bool_phrase(false);
  if (length < *count.literal<double>()) {
    same = compared(whole, "=", text_phrase(wanted.text));
  } else if (length == *count.literal<double>()) {
    same = call_phrase(cut.is_call("LEFT") ? "starts_with" : "ends_with",
                       {of_text("lower", whole), text_phrase(routines::lower_case(wanted.text))},
                       Sort::Bool);
  }
  return comparison.text == "=" ? same : negation(same);
}

std::function<Phrase(const Phrase&)> criterion(Translator& in, const Node& written) {
  std::string sign = "=";
  Phrase wanted;
  if (written.kind == NodeKind::Text) {
    std::string_view text = written.text;
    sign = take_sign(text);
    const std::optional<double> number = io::number_in({text});
    wanted = number ? number_phrase(*number) : text_phrase(text);
  } else if (written.kind == NodeKind::Operator && written.text == "&" &&
             written.operands[0].kind == NodeKind::Text) {
    std::string_view text = written.operands[0].text;
    sign = take_sign(text);
    if (text.find_first_of("*?") != std::string_view::npos)
      throw Untranslatable{"it works out a criterion with wildcards"};
    wanted = text.empty() ? in.value(written.operands[1])
                          : joined({text_phrase(text), in.text(written.operands[1])});
  } else {
    wanted = in.value(written);
  }
  return [sign, wanted = as_result(wanted)](const Phrase& value) {
    return meets(value, sign, wanted);
  };
}

std::span<const SheetFunction> text_functions() {
  static constexpr auto kFunctions = std::to_array<SheetFunction>({

      {"CONCATENATE", 1, kAnyNumber, translate_concatenate},
      {"CONCAT", 1, kAnyNumber, translate_concatenate},
      {"LOWER", 1, 1,
       [](Translator& in, Arguments given) { return of_text("lower", in.text(given[0])); }},
      {"UPPER", 1, 1,
       [](Translator& in, Arguments given) { return of_text("upper", in.text(given[0])); }},
      {"TRIM", 1, 1,
       [](Translator& in, Arguments given) { return of_text("trim", in.text(given[0])); }},
      {"LEN", 1, 1,
       [](Translator& in, Arguments given) { return call_phrase("length", {in.text(given[0])}); }},
      {"EXACT", 2, 2,
       [](Translator& in, Arguments given) {
         const Phrases texts = {in.text(given[0]), in.text(given[1])};
         return made_of(texts, texts[0].within(Binds::Sum) + " == " + texts[1].within(Binds::Sum),
                        Sort::Bool, Binds::Comparison);
       }},
      {"FIND", 2, 2, translate_find<true>},
      {"SEARCH", 2, 2, translate_find<false>},
      {"LEFT", 1, 2, translate_left},
      {"VALUE", 1, 1, translate_value},
  });
  return kFunctions;
}

}  // namespace tare::formulas
