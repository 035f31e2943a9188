// A piece of a Tare formula with its type, and Excel's rules for mixing types.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/formulas/mapping.h"

namespace tare::formulas {

// Thrown with the reason, which completes "it stays an input, because ...".
struct Untranslatable {
  std::string reason;
};

// How tightly a phrase's outermost operator binds in Tare.
enum class Binds : uint8_t {
  If,
  Or,
  And,
  Not,
  Comparison,
  Fallback,
  Sum,
  Product,
  Sign,
  Power,
  Atom
};

struct Phrase {
  std::string text;
  Binds binds = Binds::Atom;
  Sort sort;
  // A number, a bool or a text, if it is a literal.
  std::optional<Value> constant;
  // The conditions under which the spreadsheet shows an error. Each is safe to test once those
  // before it are false.
  std::vector<std::string> errors;
  // Of text in quotes: what stands between them.
  std::optional<std::string> inside_quotes;

  bool is(Sort::Kind kind) const { return sort.kind == kind; }
  template <class T>
  const T* literal() const {
    return constant ? std::get_if<T>(&*constant) : nullptr;
  }
  // In parentheses unless it binds at least so tightly.
  std::string within(Binds least) const { return binds < least ? '(' + text + ')' : text; }
};

using Phrases = std::vector<Phrase>;

Phrase number_phrase(double number);
Phrase text_phrase(std::string_view text);
Phrase bool_phrase(bool flag);
Phrase blank_phrase();
// A number that is an error in the spreadsheet, and missing in Tare.
Phrase error_phrase();
// As the cell is typed.
Phrase phrase_of(const io::Cell& cell);

// It fails, or is missing, where one of its parts is.
Phrase made_of(const Phrases& parts, std::string text, Sort::Kind kind, Binds binds = Binds::Atom);
Phrase call_phrase(std::string_view function, const Phrases& arguments,
                   Sort::Kind kind = Sort::Number);
// For `+`, `-`, `*`, `/`, `^`, `and` and `or`, of operands that are already of the right kind.
Phrase infix(const Phrase& left, std::string_view sign, const Phrase& right);
// `number + by`, without a `+ 0` or a `+ -1`.
Phrase shifted(const Phrase& number, double by);
Phrase negation(const Phrase& flag);
Phrase fails_if(Phrase value, const Phrase& condition);
Phrase fallback(const Phrase& value, const Phrase& otherwise);
// Whether it has a value.
Phrase presence(const Phrase& value);
// Whether the spreadsheet shows an error for it.
Phrase failure_of(const Phrase& value);

Phrase as_number(Phrase value);
Phrase as_bool(const Phrase& value);
Phrase as_text(const Phrase& value);
// As a cell shows it, where a blank is 0.
Phrase as_result(Phrase value);

// `sign` is Excel's, such as `<>`.
Phrase compared(Phrase left, std::string_view sign, Phrase right);
Phrase joined(const Phrases& texts);
// The two results are brought to one type.
Phrase choice(const Phrase& condition, Phrase then, Phrase otherwise);

}  // namespace tare::formulas
