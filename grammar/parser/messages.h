// The wording of every syntax mistake.
#pragma once

#include <string_view>

namespace tare::parser {

// `$1`, `$2` and `$3` stand for details. Where a rule reports the mistake, `$1` is the token
// before the place and `$2` the token at it.
struct Message {
  std::string_view problem;
  std::string_view help = {};
  std::string_view replacement = {};  // for the marked text, where that mends the mistake
  bool removes = false;               // taking the marked text out mends it
};

// The file as a whole.
inline constexpr Message kTooLarge{"this file is larger than the limit of $1 MB",
                                   "keep data in a table file and read it with `table ... from`"};
inline constexpr Message kNotUtf8{"this file is not saved as UTF-8 text",
                                  "save it again from your editor with the encoding UTF-8"};
inline constexpr Message kTooManyMistakes{"$1 not shown", "mend the ones above, then run again"};
inline constexpr Message kTooDeep{"this is nested deeper than the limit of $1 levels",
                                  "give the inner parts names of their own with `let`"};
inline constexpr Message kTooLong{"this formula is longer than the limit of $1 steps",
                                  "split it into parts, or add up a list with `sum([a, b, c])`"};

// Characters.
inline constexpr Message kForeignSign{"Tare writes `$1` as `$2`", "replace `$1` with `$2`", "$2"};
inline constexpr Message kSemicolon{
    "Tare does not use `;`",
    "put `,` between the items of a list; a line needs nothing at its end"};
inline constexpr Message kAmpersand{
    "Tare does not use `&`",
    "write `and` between conditions; to join text, write `\"{first} {second}\"`"};
inline constexpr Message kStrayCharacter{
    "`$1` ($2) has no meaning here", "remove it, or put it in double quotes if it is part of text"};
inline constexpr Message kForeignComment{"a comment starts with `#`, not `$1`",
                                         "start each line of the comment with `#`"};

// Numbers.
inline constexpr Message kThousands{"a number cannot have a comma in it",
                                    "write `$1`; if these are separate numbers, put a space after "
                                    "the comma"};
inline constexpr Message kCommaInNumber{
    "a number cannot have a comma in it",
    "use a point for decimals, as in `1.5`, and `_` for thousands, as in `1_500`"};
inline constexpr Message kLeadingPoint{"a number needs a digit before its point", "write `0$1`",
                                       "0$1"};
inline constexpr Message kTrailingPoint{"a number needs a digit after its point", "write `$10`",
                                        "$10"};
inline constexpr Message kGluedNumber{"`$1$2` is neither a number nor a name",
                                      "write `$1 * $2` to multiply, or `$1 $2` if `$2` is a "
                                      "measure; a name cannot start with a digit"};
inline constexpr Message kMalformedNumber{
    "`$1` is not a number",
    "numbers look like `12`, `1.35`, `10_000` or `15%`, and dice like `2d6`"};
inline constexpr Message kHugeNumber{"this number is too large", "write `inf` for infinity"};
inline constexpr Message kDiceCount{"this rolls more dice than the limit of $1"};
inline constexpr Message kDiceSides{"a die has from 1 to $1 sides"};
inline constexpr Message kDiceKept{"a roll keeps at least one of its dice, and at most all of them",
                                   "`4d6kh3` rolls four dice and keeps the highest three"};
inline constexpr Message kEndlessDice{"a die with one side would explode for ever"};
inline constexpr Message kModulo{"`%` does not give a remainder", "write `mod(a, b)`"};
inline constexpr Message kLoosePercent{"`%` belongs directly after a number",
                                       "write `15%`, or `x * 1%` for a name"};
inline constexpr Message kPercentOf{"`of` does not multiply", "write `$1 * ...`", "*"};

// Text.
inline constexpr Message kUnclosedText{"this text is never closed",
                                       "end it with a straight `\"` on the same line"};
inline constexpr Message kTextOverLines{"text cannot go on to the next line",
                                        "keep it on one line, and write `\\n` for a line break"};
inline constexpr Message kForeignQuotes{"text needs straight double quotes", "write `\"$1\"`"};
inline constexpr Message kMendableQuotes{kForeignQuotes.problem, kForeignQuotes.help, "\"$1\""};
inline constexpr Message kUnclosedHole{"a `{` in this text is never closed",
                                       "end the formula with `}`, or write `{{` to show a brace"};
inline constexpr Message kStrayBraceInText{"this `}` has no `{` before it",
                                           "write `}}` to show a brace", "}}"};
inline constexpr Message kUnknownEscape{
    "`$1` has no meaning in text", "write `\\\\` to show a backslash; in a file's path, use `/`"};
inline constexpr Message kHoleInFixedText{"this text cannot have a formula in it",
                                          "write `{{` and `}}` to show braces"};

// Brackets.
inline constexpr Message kNeverClosed{"this `$1` is never closed", "add the missing `$2`"};
inline constexpr Message kBraceInRow{"this `{` is never closed",
                                     "a row runs to the end of its line, so put the `}` on a line "
                                     "of its own"};
inline constexpr Message kWrongCloser{"this `$3` does not match the `$1` before it",
                                      "close `$1` with `$2`"};
inline constexpr Message kStrayCloser{"this `$1` closes nothing",
                                      "remove it, or add the missing `$2` before it"};
inline constexpr Message kNoCloser{"expected a closing bracket after `$1`"};
inline constexpr Message kNoComma{"expected `,` after `$1`",
                                  "put a comma between two items, or an operator such as `+`"};

// Formulas.
inline constexpr Message kNoFormula{"expected a formula", "write one such as `2 * 700 / 300`"};
inline constexpr Message kNoValue{"expected a value after `$1`",
                                  "a value is a number, a name, text in quotes or a formula"};
inline constexpr Message kNoOperator{"expected an operator between `$1` and `$2`",
                                     "join them with one such as `+`, `*` or `and`"};
inline constexpr Message kNoEnd{"did not expect `$2` after `$1`"};
inline constexpr Message kNoField{"expected a column's name after `.`", "write it as in `u.hp`"};
inline constexpr Message kLeadingEquals{"a formula does not start with `=`", "remove this `=`", "",
                                        true};
inline constexpr Message kLeadingPlus{"`+` needs a value before it",
                                      "a positive number needs no sign", "", true};
inline constexpr Message kSingleEquals{"`=` does not compare", "write `==` to ask if two are equal",
                                       "=="};
inline constexpr Message kCapitals{"`$1` must be in lower case", "write `$2`", "$2"};
inline constexpr Message kLogicAsCall{"`$2` goes between its conditions", "write `a $2 b`"};
inline constexpr Message kQuestionMark{
    "`?` has no meaning after a value",
    "write `if condition then a else b` to choose, or `a ?? b` for a fallback"};
inline constexpr Message kNotAfterValue{"`not` goes before the whole condition",
                                        "write it as in `not (x between 1 and 5)`"};
inline constexpr Message kNotAfterOperator{"`not` after `$1` needs parentheses",
                                           "write `$1 (not ...)`"};
inline constexpr Message kIfAfterOperator{"`if` after `$1` needs parentheses",
                                          "write `$1 (if ... then ... else ...)`"};
inline constexpr Message kIfAfterValue{
    "did not expect `if` after `$1`",
    "write `if condition then a else b` to choose, or `where condition` to leave rows out"};
inline constexpr Message kIfAsCall{"`if` is not a function", "write `if condition then a else b`"};
inline constexpr Message kNoThen{"expected `then` after `$1`",
                                 "write `if condition then a else b`"};
inline constexpr Message kNoElse{
    "expected `else` after `$1`",
    "every `if` needs a value for both cases: `if condition then a else b`"};
inline constexpr Message kNoBetweenAnd{"expected `and` after `$1`", "write `x between 1 and 5`"};
inline constexpr Message kNoWithinOf{"expected `of` after `$1`", "write `x within 15% of y`"};
inline constexpr Message kNamedArgument{"a function's arguments have no names",
                                        "give only the values, in order, as in `round(price, 5)`"};
inline constexpr Message kNoVariable{"expected a name after `for`", "write `for u in units`"};
inline constexpr Message kNoIn{"expected `in` after `$1`", "write `for $1 in units`"};
inline constexpr Message kLooseFor{
    "this `for` needs square brackets of its own",
    "write `[u.hp for u in units]` for a list, or `sum(u.hp for u in units)` for a total"};
inline constexpr Message kLooseWhere{
    "`where` needs a `for` before it",
    "name each row, as in `count(u for u in units where u.hp > 100)`"};
inline constexpr Message kSortDirection{
    "`sort:` takes no `$2`", "it goes from the least; for the greatest first, write `sort: -$1`"};
inline constexpr Message kNoArms{"expected `{` after `$1`",
                                 "write `match x { \"a\" => 1, else => 2 }`"};
inline constexpr Message kNoCase{"expected text in quotes, or `else`",
                                 "write each case as in `\"a\" => 1`, and the rest as `else => 2`"};
inline constexpr Message kNoArrow{"expected `=>` after `$1`", "write `$1 => value`"};
inline constexpr Message kNegatedPower{"a minus sign before `^` could be read two ways",
                                       "add parentheses: `-($1 ^ $2)` or `(-$1) ^ $2`"};
inline constexpr Message kPowerOfMeasure{
    "`^` after a measure could be read two ways",
    "add parentheses: `($1 $2)^$3` raises it all, and `$1 * (1 $2)^$3` only the measure"};
inline constexpr Message kChainedComparison{
    "comparisons cannot be chained",
    "write `$2 between $1 and $3`, which includes both ends, or join two comparisons with `and`"};
inline constexpr Message kInRange{"`in` cannot test a range",
                                  "write `$1 between $2 and $3`, which includes both ends",
                                  "$1 between $2 and $3"};
inline constexpr Message kNotInRange{"`not in` cannot test a range",
                                     "write `not ($1 between $2 and $3)`",
                                     "not ($1 between $2 and $3)"};
inline constexpr Message kChainedRange{"a range has only two ends", "write it as in `1..10`"};
inline constexpr Message kArithmeticBesideFallback{
    "arithmetic beside `??` could be read two ways",
    "add parentheses to show what the fallback is for, as in `a + (b ?? 0)` or `(a + b) ?? 0`"};

// Types and measures.
inline constexpr Message kNoType{"expected a type after `$1`",
                                 "write one such as `number`, `int`, `text`, `bool` or a measure"};
inline constexpr Message kNoMeasure{"expected a measure after `$1`",
                                    "write one such as `gold` or `gold per s`"};
inline constexpr Message kNoMeasureOnLine{
    "expected the name of a measure after `per`",
    "a number's measure is names joined by `per` on one line, as in `5 gold per s`"};
inline constexpr Message kLoosePer{"`per` belongs in the measure of a number, on its line",
                                   "write `5 gold per s`, or divide: `income / 1 s`"};
inline constexpr Message kSlashInMeasure{
    "a measure is divided with `per`, not `/`",
    "write `gold per s`; a scaled measure starts with a number, as in `1 gold / 100`"};
inline constexpr Message kProductAfterPer{"`*` after `per` could be read two ways",
                                          "use parentheses, as in `a per (b * c)`, or write "
                                          "`a * c per b`"};
inline constexpr Message kNoPower{"expected a whole number after `$1`", "write it as in `tile^2`"};
inline constexpr Message kBadPower{"a measure's power is a whole number from -$1 to $1"};
inline constexpr Message kNotAMeasure{"`$1` is not a measure",
                                      "only measures such as `gold` and `s` can stand here"};
inline constexpr Message kNoChoices{"expected the choices after `$1`",
                                    "write `one of [\"common\", \"rare\"]`"};
inline constexpr Message kNoChoice{"expected text in quotes",
                                   "write `one of [\"common\", \"rare\"]`"};
inline constexpr Message kNoTableName{"expected a table's name after `$1`"};

// Names and members.
inline constexpr Message kNoName{"expected a name after `$1`",
                                 "a name is letters, digits and `_`, and starts with a letter"};
inline constexpr Message kReservedName{"`$2` is a reserved word, so it cannot be a name",
                                       "choose another name, such as `$2_value`"};
inline constexpr Message kTwoWords{"expected `:` or `=` after `$1`",
                                   "write `$1: $2` if `$2` is its type, or `$1_$2` for one name"};
inline constexpr Message kNoEquals{"expected `=` after `$1`", "write `name = value`"};
inline constexpr Message kNotEquals{"a value is given with `=`, not `$2`", "write `$1 = ...`", "="};
inline constexpr Message kCompoundEquals{
    "`$2` cannot stand here",
    "it changes a value, on a line of its own in a sim's `step` or in a `scenario`"};
inline constexpr Message kSplitSign{"`$2=` has no space in it", "write `$1 $2= ...`"};
inline constexpr Message kNoStatement{
    "expected a change, not `$2`",
    "write `name = value` or `name += value`, or start with `let`, `if` or `for`"};
inline constexpr Message kNoStatements{
    "expected `{` after `$1`",
    "the changes follow in braces, as in `if hp < 5 { hp += 1 } else { hp -= 1 }`"};
inline constexpr Message kNoOption{"expected the name of an option after `$1`",
                                   "write options as in `(range: 1..10, step: 1)`"};
inline constexpr Message kNoOptionColon{
    "expected `:` after `$1`",
    "write an option as `($1: value)`; a function is declared with `fn`"};
inline constexpr Message kMisplacedOptions{
    "options cannot stand here", "they go before the `=`, as in `param x (range: 1..5) = 2`"};
inline constexpr Message kTypeAfterOptions{"the type goes before the options",
                                           "write it as in `cost: gold (from: \"Gold Cost\")`"};
inline constexpr Message kSharedLine{"expected `,` after `$1`",
                                     "members that share a line need a comma between them"};
inline constexpr Message kNoColumn{"expected a column, not `$2`",
                                   "write `name: type` or `name = formula`; for a header with "
                                   "spaces, add `(from: \"Hit Points\")`"};
inline constexpr Message kNoBar{"a row starts with `|`", "write `| $2 | ...`", "| $2"};
inline constexpr Message kNoMember{"expected a name, not `$2`", "write `name = value`"};
inline constexpr Message kNeedlessLet{"`let` is not needed here", "remove it", "", true};
inline constexpr Message kMisplacedDeclaration{"`$2` cannot stand inside `{ }`",
                                               "move it below the closing `}`"};

// Declarations.
inline constexpr Message kNoDeclaration{
    "expected a declaration, not `$2`",
    "start with `let`, `param`, `fn`, `measure`, `table`, `unit`, `check`, `warn`, `fit`, `sim`, "
    "`scenario`, `show`, `plot` or `import`; a comment starts with `#`"};
inline constexpr Message kMisspeltKeyword{"`$1` does not start a declaration", "did you mean `$2`?",
                                          "$2"};
inline constexpr Message kNoLet{"`$2` needs `let` before it", "write `let $2 = ...`", "let $2"};
inline constexpr Message kNoFn{"`$2` needs `fn` before it", "write `fn $2(...) = ...`", "fn $2"};
inline constexpr Message kLooseRow{"this row is outside any table",
                                   "put it between the table's `{` and `}`"};
inline constexpr Message kNoImport{"expected a file in quotes, or a module, after `$1`",
                                   "write `import \"measures.tare\"` or `import std.combat`"};
inline constexpr Message kNoParameters{"expected `(` after `$1`",
                                       "list what it takes, as in `$1(a, b)`, or write `$1()`"};
inline constexpr Message kParameterValue{"a parameter cannot have a value of its own",
                                         "give the value in each call, or make it a `param`"};
inline constexpr Message kNoBody{"expected `=` or `{` after `$1`",
                                 "write `fn twice(x) = 2 * x`, or `fn twice(x) { return 2 * x }`"};
inline constexpr Message kNoReturn{
    "expected `return` after `$1`",
    "a function's `{ }` holds any `let`s, then `return` and a value"};
inline constexpr Message kNoPath{"expected the file's name in quotes after `$1`",
                                 "write `from \"units.csv\"`"};
inline constexpr Message kNoColumns{
    "expected `{` after `$1`", "write `table units from \"units.csv\" { key id, hp: number }`"};
inline constexpr Message kNoKey{"expected a name, or text in quotes, after `$1`",
                                "write `unit captain in units like footman { hp = 600 }`"};
inline constexpr Message kNoUnitTable{"expected `in` after `$1`",
                                      "write `unit $1 in units { ... }`"};
inline constexpr Message kNoBlock{"expected `{` after `$1`",
                                  "the members follow in braces, as in `{ hp = 600 }`"};
inline constexpr Message kNoCheckName{"expected a name in quotes after `$1`",
                                      "write `$1 \"what must hold\": condition`"};
inline constexpr Message kNoCheckColon{"expected `:` after `$1`",
                                       "write `check \"name\" for u in units: condition`"};
inline constexpr Message kNoExceptKey{"expected a key in quotes, or `where`, after `$1`",
                                      "write `except \"peasant\" because \"the reason\"`"};
inline constexpr Message kNoBecause{"expected `because` after `$1`",
                                    "every exception says why: `because \"the reason\"`"};
inline constexpr Message kNoReason{"expected the reason in quotes after `because`"};
inline constexpr Message kNoFitColon{"expected `:` after `$1`",
                                     "write `fit a, b for u in units: u.price == u.cost`"};
inline constexpr std::string_view kSimOrder =
    "a `sim` holds `start { ... }`, `step { ... }`, `until condition` and, if wanted, "
    "`end { ... }`, in that order";
inline constexpr Message kNoSimBody{"expected `{` after `$1`", kSimOrder};
inline constexpr Message kNoStart{"expected `start` after `$1`", kSimOrder};
inline constexpr Message kNoStep{"expected `step` after `$1`", kSimOrder};
inline constexpr Message kNoUntil{"expected `until` after `$1`", kSimOrder};

}  // namespace tare::parser
