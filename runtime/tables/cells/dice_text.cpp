// Splits a cell at its signs, into dice and numbers.
#include "runtime/tables/cells/dice_text.h"

#include <algorithm>

#include "support/diagnostics/limits.h"
#include "support/text/strings.h"

namespace tare::io {
namespace {

bool take_word(std::string_view& text, std::string_view small) {
  const auto matches = [](char wanted, char found) {
    return wanted == found || wanted - 'a' + 'A' == found;
  };
  if (!std::ranges::equal(small, text.substr(0, small.size()), matches)) return false;
  text = trim(text.substr(small.size()));
  return true;
}

bool take_mark(std::string_view& text, std::string_view mark) {
  if (!take(text, mark)) return false;
  text = trim(text);
  return true;
}

std::optional<int64_t> take_whole(std::string_view& text) {
  const std::string_view digits = take_digits(text);
  text = trim(text);
  if (digits.empty()) return std::nullopt;
  int64_t number = 0;
  for (const char digit : digits)
    number = std::min((number * 10) + (digit - '0'), 2 * limits::kDiceSides);
  return number;
}

bool take_subtraction(std::string_view& text) {
  return take_mark(text, "-") || take_mark(text, "\u2212") || take_mark(text, "\u2013");
}

// Leaves the text as it is unless it starts with dice.
std::optional<DiceTerm> take_term(std::string_view& text) {
  std::string_view rest = text;
  const bool counts = take_word(rest, "successes");
  if (counts && !take_mark(rest, "(")) return std::nullopt;
  DiceTerm term{.count = take_whole(rest).value_or(1)};
  const std::optional<int64_t> sides = take_word(rest, "d") ? take_whole(rest) : std::nullopt;
  if (!sides) return std::nullopt;
  term.sides = *sides;
  if (counts) {
    const std::optional<int64_t> target = take_mark(rest, ",") ? take_whole(rest) : std::nullopt;
    if (!target || !take_mark(rest, ")")) return std::nullopt;
    term.target = std::clamp<int64_t>(*target, 1, term.sides + 1);
  } else if (const bool highest = take_word(rest, "kh"); highest || take_word(rest, "kl")) {
    const int64_t kept = take_whole(rest).value_or(1);
    if (kept < 1 || kept > term.count) return std::nullopt;
    term.kept = highest ? kept : -kept;
  } else if (take_mark(rest, "!")) {
    if (term.sides == 1) return std::nullopt;
    term.explodes = true;
  }
  text = rest;
  return term;
}

// Up to the next sign that is not its own, or that of its exponent.
std::string_view take_bonus(std::string_view& text) {
  size_t end = std::min<size_t>(1, text.size());
  for (; end < text.size(); ++end) {
    std::string_view rest = text.substr(end);
    const bool is_exponent = text[end - 1] == 'e' || text[end - 1] == 'E';
    if (!is_exponent && (rest.front() == '+' || take_subtraction(rest))) break;
  }
  const std::string_view bonus = trim(text.substr(0, end));
  text.remove_prefix(end);
  return bonus;
}

}  // namespace

std::optional<SpelledDice> parse_dice(std::string_view text) {
  if (text.find_first_of("dD") == std::string_view::npos) return SpelledDice{{}, {{text}}};
  SpelledDice dice;
  bool subtracted = take_subtraction(text);
  while (!text.empty()) {
    if (std::optional<DiceTerm> term = take_term(text)) {
      term->subtracted = subtracted;
      dice.terms.push_back(*term);
    } else {
      dice.bonuses.push_back({take_bonus(text), subtracted});
    }
    if (text.empty()) return dice.terms.empty() ? std::nullopt : std::optional(dice);
    subtracted = take_subtraction(text);
    if (!subtracted && !take_mark(text, "+")) break;
  }
  return std::nullopt;
}

}  // namespace tare::io
