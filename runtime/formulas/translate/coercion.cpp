// What Excel makes of a blank, a word or a flag where another kind of value is wanted.
#include <fmt/format.h>

#include <algorithm>

#include "runtime/formulas/translate/phrase.h"
#include "runtime/tables/cells/number_text.h"
#include "support/text/strings.h"
#include "support/text/unicode.h"

namespace tare::formulas {
namespace {

Phrase zero_of(Sort::Kind kind) {
  if (kind == Sort::Text) return text_phrase("");
  return kind == Sort::Bool ? bool_phrase(false) : number_phrase(0);
}

std::optional<double> number_spelled(const Phrase& value) {
  const std::string* text = value.literal<std::string>();
  return text == nullptr ? std::nullopt : io::number_in({*text});
}

Phrase in_small_letters(const Phrase& text) {
  if (const std::string* known = text.literal<std::string>())
    return text_phrase(routines::lower_case(*known));
  return text.text.starts_with("lower(") && text.binds == Binds::Atom
             ? text
             : call_phrase("lower", {text}, Sort::Text);
}

bool has_no_letter(const Phrase& text) {
  const std::string* known = text.literal<std::string>();
  return known != nullptr && routines::lower_case(*known) == routines::upper_case(*known);
}

// What `sign` gives where the left side is less than the right one, equal to it or greater.
bool holds_for(std::string_view sign, int order) {
  return sign.find(order < 0 ? '<' : (order == 0 ? '=' : '>')) != std::string_view::npos;
}

Phrase plain_comparison(const Phrase& left, std::string_view sign, const Phrase& right) {
  if (left.constant && right.constant && (sign == "=" || sign == "<>"))
    return bool_phrase((left.constant == right.constant) == (sign == "="));
  const std::string_view spelled = sign == "=" ? "==" : (sign == "<>" ? "!=" : sign);
  return made_of(
      {left, right},
      fmt::format("{} {} {}", left.within(Binds::Sum), spelled, right.within(Binds::Sum)),
      Sort::Bool, Binds::Comparison);
}

// Any text is greater than any number.
Phrase compared_numbers(const Phrase& left, std::string_view sign, const Phrase& right) {
  const bool left_word = left.sort.gap == Sort::Word;
  if (left_word == (right.sort.gap == Sort::Word))
    return plain_comparison(as_number(left), sign, as_number(right));
  return fallback(plain_comparison(as_result(left), sign, as_result(right)),
                  bool_phrase(holds_for(sign, left_word ? 1 : -1)));
}

Phrase compared_with_word(const Phrase& number, std::string_view sign, const Phrase& text) {
  const std::string* word = text.literal<std::string>();
  if (word == nullptr || (sign != "=" && sign != "<>"))
    throw Untranslatable{"it compares a number with text"};
  const bool may_be =
      (number.sort.gap == Sort::BlankCell && word->empty()) ||
      (number.sort.gap == Sort::Word && io::fold_case(number.sort.word) == io::fold_case(*word));
  const Phrase differs = may_be ? presence(number) : bool_phrase(true);
  return sign == "=" ? negation(differs) : differs;
}

// A word in place of a number, as in `IF(B2>0, C2/B2, "-")`, becomes a missing value.
bool becomes_gap(Phrase& side, const Phrase& other) {
  const std::string* word = side.literal<std::string>();
  if (word == nullptr || !other.is(Sort::Number) || number_spelled(side)) return false;
  if (other.sort.gap == Sort::Word && other.sort.word != *word) return false;
  side = {"none", Binds::Atom, {Sort::Number, Sort::Word, *word}};
  return true;
}

void bring_to_one_kind(Phrase& side, Phrase& other) {
  if (side.is(Sort::Blank)) {
    if (other.is(Sort::Number) || side.sort.gap == Sort::Error) {
      side.sort.kind = other.sort.kind;
    } else {
      side = zero_of(other.sort.kind);
    }
  } else if (side.is(Sort::Bool) && other.is(Sort::Number)) {
    side = as_number(side);
  } else if (side.is(Sort::Text) && !other.is(Sort::Blank) && !becomes_gap(side, other)) {
    other = as_text(other);
    other.sort.is_mixed = true;
  }
}

}  // namespace

Phrase as_result(Phrase value) {
  if (value.sort.gap != Sort::BlankCell) return value;
  return value.text == "none" ? zero_of(value.sort.kind)
                              : fallback(value, zero_of(value.sort.kind));
}

Phrase as_number(Phrase value) {
  if (value.is(Sort::Bool)) return choice(as_result(value), number_phrase(1), number_phrase(0));
  if (const auto number = number_spelled(value)) return number_phrase(*number);
  if (value.is(Sort::Text))
    throw Untranslatable{fmt::format("it works with `{}` as a number, and that has text in it",
                                     io::excerpt(value.text))};
  if (value.is(Sort::Blank) && value.sort.gap == Sort::Error)
    throw Untranslatable{"it works with an error"};
  if (value.sort.gap != Sort::Word) return as_result(std::move(value));
  value = fails_if(value, negation(presence(value)));
  value.sort = {Sort::Number, Sort::Error};
  return value;
}

Phrase as_bool(const Phrase& value) {
  if (value.is(Sort::Bool)) return as_result(value);
  if (value.is(Sort::Text)) throw Untranslatable{"it takes text for true or false"};
  return plain_comparison(as_number(value), "<>", number_phrase(0));
}

Phrase as_text(const Phrase& value) {
  if (value.is(Sort::Text)) return as_result(value);
  if (value.text == "none") return text_phrase(value.sort.word);
  if (value.is(Sort::Bool))
    return choice(as_result(value), text_phrase("TRUE"), text_phrase("FALSE"));
  if (value.constant) return text_phrase(value.text);
  Phrase text = made_of({value}, "\"{" + value.text + "}\"", Sort::Text);
  text.sort.gap = Sort::Never;
  text.inside_quotes = '{' + value.text + '}';
  if (value.sort.gap == Sort::Error) return fails_if(text, negation(presence(value)));
  return value.sort.gap == Sort::Never
             ? text
             : choice(presence(value), text, text_phrase(value.sort.word));
}

Phrase compared(Phrase left, std::string_view sign, Phrase right) {
  if (left.is(Sort::Blank)) left = zero_of(right.sort.kind);
  if (right.is(Sort::Blank)) right = zero_of(left.sort.kind);
  if (left.is(Sort::Number) && right.is(Sort::Number)) return compared_numbers(left, sign, right);
  if (left.is(Sort::Number) && right.is(Sort::Text)) return compared_with_word(left, sign, right);
  if (left.is(Sort::Text) && right.is(Sort::Number)) return compared_with_word(right, sign, left);
  if (left.sort.kind != right.sort.kind)
    throw Untranslatable{"it compares true or false with another kind of value"};
  if (sign != "=" && sign != "<>") throw Untranslatable{"it puts text in order"};
  left = as_result(left);
  right = as_result(right);
  if (const bool* flag = right.literal<bool>())
    return *flag == (sign == "=") ? left : negation(left);
  if (left.is(Sort::Bool) || has_no_letter(left) || has_no_letter(right))
    return plain_comparison(left, sign, right);
  return plain_comparison(in_small_letters(left), sign, in_small_letters(right));
}

Phrase joined(const Phrases& texts) {
  if (texts.size() == 1) return texts.front();
  std::string inside;
  std::optional<std::string> whole = "";
  for (const Phrase& text : texts) {
    inside += text.inside_quotes.value_or('{' + text.text + '}');
    const std::string* known = text.literal<std::string>();
    whole = whole && known != nullptr ? std::optional(*whole + *known) : std::nullopt;
  }
  Phrase made = made_of(texts, '"' + inside + '"', Sort::Text);
  made.sort.gap = Sort::Never;
  made.inside_quotes = inside;
  return whole ? text_phrase(*whole) : made;
}

Phrase choice(const Phrase& condition, Phrase then, Phrase otherwise) {
  if (const bool* known = condition.literal<bool>()) return *known ? then : otherwise;
  if (then.sort.kind != otherwise.sort.kind) bring_to_one_kind(then, otherwise);
  if (then.sort.kind != otherwise.sort.kind) bring_to_one_kind(otherwise, then);
  if (then.sort.gap == Sort::Word && otherwise.sort.gap == Sort::Word &&
      then.sort.word != otherwise.sort.word) {
    then = as_text(then);
    otherwise = as_text(otherwise);
    then.sort.is_mixed = true;
  }
  if (then.text == "none" && otherwise.text == "none") return then;
  // A missing value can stand for only one thing.
  const auto rank = [](const Phrase& side) {
    return side.sort.gap == Sort::Word ? Sort::Error + 1 : side.sort.gap;
  };
  Sort sort = (rank(then) > rank(otherwise) ? then : otherwise).sort;
  if (sort.gap == Sort::Never) sort.gap = condition.sort.gap;
  sort.is_mixed = then.sort.is_mixed || otherwise.sort.is_mixed;
  for (Phrase* side : {&then, &otherwise}) {
    if (sort.gap != Sort::BlankCell && side->text != "none") *side = as_result(*side);
  }
  Phrase made = made_of({condition},
                        fmt::format("if {} then {} else {}", condition.within(Binds::Or),
                                    then.within(Binds::Or), otherwise.text),
                        sort.kind, Binds::If);
  made.sort = sort;
  for (const Phrase* side : {&then, &otherwise}) {
    if (side->errors.empty()) continue;
    Phrase failing = *side;
    failing.sort.gap = Sort::Never;
    made = fails_if(
        made, infix(side == &then ? condition : negation(condition), "and", failure_of(failing)));
  }
  return made;
}

}  // namespace tare::formulas
