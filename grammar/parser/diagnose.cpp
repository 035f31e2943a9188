// Picks the message for a place where the rules cannot go on, from what a designer likely meant.
#include "grammar/parser/diagnose.h"

#include <optional>

#include "grammar/parse.h"
#include "grammar/parser/brackets.h"
#include "grammar/parser/landmarks.h"

namespace tare::parser {
namespace {

// A hole's braces are spelt apart from a block's.
std::string as_typed(std::string_view bracket) {
  std::string text(bracket);
  std::erase(text, '"');
  return text;
}

std::optional<Mistake> bracket_mistake(const Failure& failure) {
  const Token& found = *failure.at;
  const bool stray = !opener_for(found).empty() && found.partner == nullptr;
  if (failure.opener != nullptr && !failure.closed) {
    const Span opener = failure.opener->span;
    const std::string closer = as_typed(closer_for(*failure.opener));
    if (stray && !found.is(closer)) {
      return Mistake{&kWrongCloser,
                     found.span,
                     {brief(opener), closer, brief(found.span)},
                     opener,
                     "opened here"};
    }
    if (failure.expected == &kNoCloser || failure.expected == &kNoComma) {
      const Token& last = failure.at[-1];
      if (last.kind == TokenKind::Row && last.spelling.find('}') != last.spelling.npos) {
        return Mistake{&kBraceInRow, opener, {}, last.span, "all of this is a row"};
      }
      return Mistake{&kNeverClosed, opener, {brief(opener), closer}};
    }
  }
  if (!stray || failure.expected == &kNoValue) return std::nullopt;
  return Mistake{&kStrayCloser, found.span, {brief(found.span), as_typed(opener_for(found))}};
}

// `AND`, `IF` and the like, as a spreadsheet spells them.
std::optional<Mistake> capitals(const Token& token) {
  if (token.kind != TokenKind::Name) return std::nullopt;
  std::string lower = brief(token.span);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  if (!is_reserved_word(lower) || lower == "true" || lower == "false" || lower == "none") {
    return std::nullopt;
  }
  return Mistake{&kCapitals, token.span, {brief(token.span), lower}};
}

bool is_percentage(const Token& token) {
  return token.kind == TokenKind::Number && token.spelling.ends_with('%');
}

const Message* message_after_formula(const Failure& failure) {
  const Token* at = failure.at;
  if (at->is("%")) {
    const bool has_divisor =
        starts_value(at + 1) && !at[1].starts_line && !starts_declaration(at + 1);
    return has_divisor ? &kModulo : &kLoosePercent;
  }
  if (splits_number(at)) return &kCommaInNumber;
  if (opens_options(at)) {
    return at[-1].kind == TokenKind::Name && at[-1].touches(*at) ? &kNamedArgument
                                                                 : &kMisplacedOptions;
  }
  if (at->is("of") && is_percentage(at[-1])) return &kPercentOf;
  if (at->is("per")) return &kLoosePer;
  if (changes_in_place(at)) return &kCompoundEquals;
  if (at->is("?")) return &kQuestionMark;
  if (at->is("not") && at[1].is("between", "within")) return &kNotAfterValue;
  const bool could_end = failure.expected == &kNoEnd || failure.expected == &kNoCloser;
  if (!could_end && failure.expected != &kNoComma) return nullptr;
  if (at->is("if")) return &kIfAfterValue;
  if (at->is("for")) return &kLooseFor;
  if (at->is("where") && failure.expected == &kNoComma && !at[1].is(":")) return &kLooseWhere;
  if (at->is("asc", "desc", "ascending", "descending") && at[-2].is(":") && at[-3].is("sort"))
    return &kSortDirection;
  return could_end && starts_value(at) && (failure.opener == nullptr || failure.closed)
             ? &kNoOperator
             : nullptr;
}

std::optional<Mistake> mistake_after_value(const Failure& failure) {
  const Token* at = failure.at;
  if (failure.value->kind == NodeKind::Type) return std::nullopt;
  if (at->is("=>")) return Mistake{&kForeignSign, at->span, {"=>", ">="}};
  if (auto mistake = capitals(at[-1]); mistake && starts_value(at)) return mistake;
  if (auto mistake = capitals(*at)) return mistake;
  const Message* message = message_after_formula(failure);
  if (message == nullptr) return std::nullopt;
  return mistake_at(at, *message);
}

const Message* message_in_place_of_value(const Token* at) {
  if (at->is("=")) return &kLeadingEquals;
  if (at->is("+") && at[-1].is("=", "(", "[", ",", ":", "")) return &kLeadingPlus;
  if (at->is("not")) return &kNotAfterOperator;
  if (at->is("and", "or") && at[1].is("(") && at->touches(at[1])) return &kLogicAsCall;
  if (at->is("in", "of", "per", "within", "between", "return", "except", "because") &&
      at[1].is("+", "*", "/", ".", "==", "<", ">")) {
    return &kReservedName;
  }
  return nullptr;
}

const Message* likely_message(const Failure& failure) {
  const Token* at = failure.at;
  if (failure.expected == &kNoValue || failure.expected == &kNoFormula) {
    return message_in_place_of_value(at);
  }
  if (failure.expected == &kNoEquals && changes_in_place(at)) return &kCompoundEquals;
  if (failure.expected == &kNoEquals && at->is("+", "-", "*", "/") && at[1].is("="))
    return &kSplitSign;
  if (failure.expected == &kNoDeclaration && at->kind == TokenKind::Row) return &kLooseRow;

  return nullptr;
}

}  // namespace

Mistake mistake_at(const Token* at, const Message& message) {
  return {&message, at->span, {brief(at[-1].span), brief(at->span)}};
}

Mistake diagnose(const Failure& failure) {
  if (failure.value != nullptr) {
    if (std::optional<Mistake> mistake = mistake_after_value(failure)) return *mistake;
  }
  if (std::optional<Mistake> mistake = bracket_mistake(failure)) return *mistake;
  if (const Message* message = likely_message(failure)) return mistake_at(failure.at, *message);
  Mistake mistake = mistake_at(failure.at, *failure.expected);
  if (failure.points_back) mistake.span = failure.at[-1].span;
  return mistake;
}

}  // namespace tare::parser
