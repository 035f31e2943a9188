// Spells literals and operators.
#include "runtime/formulas/translate/phrase.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tare::formulas {
namespace {

// Nobody would read more, and a phrase that repeats its parts could otherwise double without end.
constexpr size_t kLongestPhrase = 8000;

Binds binding_of(std::string_view sign) {
  if (sign == "or") return Binds::Or;
  if (sign == "and") return Binds::And;
  if (sign == "+" || sign == "-") return Binds::Sum;
  return sign == "^" ? Binds::Power : Binds::Product;
}

void add_error(Phrase& value, const std::string& condition) {
  if (std::ranges::count(value.errors, condition) == 0) value.errors.push_back(condition);
}

}  // namespace

Phrase number_phrase(double number) {
  return {
      fmt::format("{}", number + 0.0), number < 0 ? Binds::Sign : Binds::Atom, {}, number + 0.0};
}

Phrase text_phrase(std::string_view text) {
  std::string spelled;
  for (const char letter : text) {
    if (letter != '\n' && static_cast<unsigned char>(letter) < ' ')
      throw Untranslatable{"its text has a character that cannot be typed"};
    if (letter == '"' || letter == '\\' || letter == '\n') spelled += '\\';
    if (letter == '{' || letter == '}') spelled += letter;
    spelled += letter == '\n' ? 'n' : letter;
  }
  return {.text = '"' + spelled + '"',
          .sort = {Sort::Text},
          .constant = std::string(text),
          .inside_quotes = spelled};
}

Phrase bool_phrase(bool flag) { return {flag ? "true" : "false", Binds::Atom, {Sort::Bool}, flag}; }

Phrase blank_phrase() { return {"none", Binds::Atom, {Sort::Blank, Sort::BlankCell}}; }

Phrase error_phrase() {
  return {.text = "none", .sort = {Sort::Blank, Sort::Error}, .errors = {"true"}};
}

Phrase phrase_of(const io::Cell& cell) {
  if (cell.blank()) return blank_phrase();
  if (cell.is_number()) return number_phrase(cell.number);
  if (cell.type != io::CellType::Text) throw Untranslatable{"it reads a date or an error"};
  return cell.text == "TRUE" || cell.text == "FALSE" ? bool_phrase(cell.text == "TRUE")
                                                     : text_phrase(cell.text);
}

Phrase made_of(const Phrases& parts, std::string text, Sort::Kind kind, Binds binds) {
  if (text.size() > kLongestPhrase)
    throw Untranslatable{"its translation would be too long to read"};
  Phrase made{std::move(text), binds, {kind}};
  for (const Phrase& part : parts) {
    if (part.sort.gap == Sort::Error) made.sort.gap = Sort::Error;
    for (const std::string& condition : part.errors) add_error(made, condition);
  }
  return made;
}

Phrase call_phrase(std::string_view function, const Phrases& arguments, Sort::Kind kind) {
  std::string text = std::string(function) + '(';
  for (const Phrase& argument : arguments)
    text += (&argument == arguments.data() ? "" : ", ") + argument.text;
  return made_of(arguments, text + ')', kind);
}

Phrase infix(const Phrase& left, std::string_view sign, const Phrase& right) {
  const Binds binds = binding_of(sign);
  const bool is_logic = binds <= Binds::And;
  if (is_logic && (left.literal<bool>() != nullptr || right.literal<bool>() != nullptr)) {
    const bool is_left = left.literal<bool>() != nullptr;
    const bool settles = *(is_left ? left : right).literal<bool>() == (binds == Binds::Or);
    return is_left == settles ? left : right;
  }
  // `and` inside `or` needs no parentheses, but reads better with them.
  const auto side = [&](const Phrase& part, Binds least) {
    return part.within(binds == Binds::Or && part.binds == Binds::And ? Binds::Atom : least);
  };
  const Binds on_right = is_logic ? binds : static_cast<Binds>(static_cast<int>(binds) + 1);
  Phrase made =
      made_of({left, right},
              fmt::format("{} {} {}", side(left, binds == Binds::Power ? Binds::Atom : binds), sign,
                          side(right, on_right)),
              is_logic ? Sort::Bool : Sort::Number, binds);
  const double* divisor = right.literal<double>();
  if (sign == "/" && (divisor == nullptr || *divisor == 0))
    add_error(made, right.within(Binds::Sum) + " == 0");
  return made;
}

Phrase shifted(const Phrase& number, double by) {
  return by == 0 ? number : infix(number, by < 0 ? "-" : "+", number_phrase(std::fabs(by)));
}

Phrase negation(const Phrase& flag) {
  if (const bool* known = flag.literal<bool>()) return bool_phrase(!*known);
  if (flag.binds == Binds::Not) {
    const std::string inner = flag.text.substr(std::string_view("not ").size());
    return made_of({flag}, inner, Sort::Bool);
  }
  return made_of({flag}, "not " + flag.within(Binds::Atom), Sort::Bool, Binds::Not);
}

Phrase fails_if(Phrase value, const Phrase& condition) {
  if (condition.text != "false") add_error(value, condition.within(Binds::Not));
  return value;
}

Phrase fallback(const Phrase& value, const Phrase& otherwise) {
  Phrase made = made_of({value}, value.within(Binds::Atom) + " ?? " + otherwise.within(Binds::Atom),
                        value.sort.kind, Binds::Fallback);
  made.sort.gap = Sort::Never;
  made.sort.is_mixed = value.sort.is_mixed;
  return made;
}

Phrase presence(const Phrase& value) {
  if (value.is(Sort::Blank) || value.sort.gap == Sort::Never)
    return bool_phrase(!value.is(Sort::Blank));
  Phrase made = call_phrase("present", {value}, Sort::Bool);
  made.sort.gap = Sort::Never;
  return made;
}

Phrase failure_of(const Phrase& value) {
  Phrase any = bool_phrase(false);
  for (const std::string& condition : value.errors) {
    any = infix(any, "or",
                condition == "true" ? bool_phrase(true)
                                    : Phrase{condition, Binds::Comparison, {Sort::Bool}});
  }
  if (any.binds == Binds::Comparison) any.binds = Binds::Or;
  if (value.sort.gap != Sort::Error || any.constant == Value(true)) return any;
  // A value that is missing for an error makes the tests of it missing too.
  const std::string absent = negation(presence(value)).text;
  if (value.errors.empty() || (value.errors.size() == 1 && value.errors.front() == absent))
    return negation(presence(value));
  return {fmt::format("({} or {}) ?? true", any.text, absent), Binds::Fallback, {Sort::Bool}};
}

}  // namespace tare::formulas
