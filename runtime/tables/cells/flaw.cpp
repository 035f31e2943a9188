// The wording of messages about cells and rows.
#include "runtime/tables/cells/flaw.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/tables/cells/number_text.h"
#include "support/diagnostics/limits.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare::io {
namespace {

constexpr auto kPlaceholders =
    std::to_array<std::string_view>({"-", "--", "---", "\u2013", "\u2014", "_", "?", "n/a", "#n/a",
                                     "na", "nan", "none", "null", "nil", "tbd"});

// As they are left in a file that a spreadsheet has saved as text.
constexpr auto kSpreadsheetErrors = std::to_array<std::string_view>(
    {"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"});

std::string_view mark_name(char mark) { return mark == '.' ? "point" : "comma"; }

std::string wanted(const ColumnSpec& column) {
  switch (column.kind) {
    case CellKind::Number:
      return "a number";
    case CellKind::Int:
      return "a whole number";
    case CellKind::Percent:
      return "a percentage";
    case CellKind::Bool:
      return "`true` or `false`";
    case CellKind::Choice:
      return list_names(column.choices, "or");
    case CellKind::Dice:
      return "dice";
    case CellKind::Text:
      break;
  }
  return column.reference ? "the key of a row" : "text";
}

// The help for a number that is spelled in a way that is known but not read.
std::optional<std::string> help_for_spelling(std::string_view text) {
  for (char32_t digit = U'\uff10'; digit <= U'\uff19'; ++digit) {
    if (text.find(utf8::encode(static_cast<int>(digit))) != std::string_view::npos) {
      return "type it again with narrow digits, as in `12`";
    }
  }
  const bool bracketed = text.ends_with(')') && take(text, "(");
  if (!bracketed && !text.ends_with('-')) return {};
  text.remove_suffix(1);
  if (!parse_number(text, '.') && !parse_number(text, ',')) return {};
  return fmt::format("if it is below zero, write it as `-{}`", text);
}

std::string help_for_kind(const std::string& text, const ColumnSpec& column) {
  switch (column.kind) {
    case CellKind::Bool:
      return "`yes` and `no`, `y` and `n`, or `1` and `0` will also do";
    case CellKind::Dice:
      return "write dice like `2d6+3`, `d20`, `1d8+1d6`, `4d6kh3`, `3d6!` or `7`";
    case CellKind::Choice: {
      const auto nearest = nearest_name(text, column.choices);
      return nearest ? fmt::format("did you mean `{}`?", *nearest) : "";
    }
    case CellKind::Percent:
      return "write it like `15%` or `0.15`";
    default:
      if (auto help = help_for_spelling(text)) return *help;
      if (column.measure.empty()) return "write it like `12` or `1250`, with nothing after it";
      return fmt::format("write it like `12` or `12 {}`; no other measure may follow it",
                         column.measure);
  }
}

// The parts of one message about one cell.
class CellWording {
 public:
  CellWording(const std::string& text, const ColumnSpec& column, Setting setting)
      : text_(text), column_(column), setting_(setting) {}

  // In `pattern`, {0} is the column's name and {1} is the cell's text.
  template <class... More>
  std::string words(std::string_view pattern, const More&... more) const {
    return fmt::format(fmt::runtime(pattern), column_.name, text_, more...);
  }

  Diagnostic problem(std::string_view pattern, std::string_view help) const {
    return error(words(pattern)).suggest(words(help));
  }

  Diagnostic blank() const {
    if (setting_ == Setting::SingleValue) return error(words("`{0}` needs {2}", wanted(column_)));
    return error(words("`{0}` needs {2}, but this cell is blank", wanted(column_)))
        .suggest(words("fill it in, give `{0}` a `default:`, or put `?` after its type to let it "
                       "be missing"));
  }

  Diagnostic spreadsheet_error() const {
    return problem("`{0}` has the spreadsheet error `{1}`", "mend the cell's formula");
  }

  Diagnostic wrong_kind() const {
    if (std::ranges::count(kSpreadsheetErrors, text_) > 0) return spreadsheet_error();
    Diagnostic diagnostic = error(words("`{0}` needs {2}, not `{1}`", wanted(column_)));
    if (!is_placeholder(text_) || setting_ == Setting::SingleValue) {
      return diagnostic.suggest(help_for_kind(text_, column_));
    }
    const char* mend = setting_ == Setting::File
                           ? "add `(missing: [\"{1}\"])` after the file's name"
                           : "leave the cell blank";
    const bool takes_blank = column_.optional || column_.fallback || column_.list;
    return diagnostic.suggest(
        words("if `{1}` means that there is no value, {2}{3}", words(mend),
              takes_blank ? "" : words(" and put `?` after the type of `{0}`")));
  }

  Diagnostic bare_percent() const {
    return error(words("`{0}` is a percentage, and `{1}` could mean {1}% or {1} times the whole"))
        .suggest(words(setting_ == Setting::SingleValue
                           ? "write it with a percent sign, as in `{1}%`"
                           : "write it with a percent sign, as in `{1}%`, or give `{0}` the option "
                             "`(scale: 1%)` if all its cells leave the sign out"));
  }

  Diagnostic unclear_comma() const {
    std::string help = "put `;` between the items and no comma in a number, as in `1000; 2.5`";
    if (setting_ == Setting::File)
      help += "; decimal commas need `(decimal: \",\")` after the file's name";
    return problem(
        "`{0}` has the list `{1}`, where a comma could be inside a number or between two", help);
  }

  Diagnostic out_of_range() const {
    const Format format{.measure = column_.measure, .percent = column_.kind == CellKind::Percent};
    const Interval range = column_.range.value_or(Interval{});
    Diagnostic diagnostic =
        error(words("`{0}` must be between {2} and {3}, but `{1}` is not",
                    show_value(range.low, format, false), show_value(range.high, format)));
    return with_scale_note(diagnostic.suggest(words("correct it, or widen the `range:` of `{0}`")));
  }

  Diagnostic with_scale_note(Diagnostic diagnostic) const {
    if (column_.scale) {
      diagnostic.note(words("`scale:` first multiplies it by {2}", exact_number(*column_.scale)));
    }
    return diagnostic;
  }

  Diagnostic other_decimal_mark(DecimalMark decimal) const {
    const char mark = decimal.mark;
    if (setting_ != Setting::File) {
      return problem("`{0}` needs a number with a decimal point, not `{1}`",
                     "write it like `1250.5`");
    }
    if (decimal.standing == DecimalMark::Doubted) {
      return error(
                 words(
                     "`{0}` has `{1}`, and too few numbers are like it to show that this file has "
                     "a decimal {2}",
                     mark_name(other_mark(mark))))
          .note(
              "others, such as `1.250` or `1,250`, would be a thousand times as much or as little")
          .suggest(words(
              "correct it if it is mistyped, or add `(decimal: \"{2}\")` after the file's name",
              other_mark(mark)));
    }
    return error(words("`{0}` has `{1}`, but this file's numbers have a decimal {2}",
                       mark_name(mark)))
        .suggest(
            words("write it like `1250{2}5`, or add `(decimal: \"{3}\")` after the file's name "
                  "if its numbers have a decimal {4}",
                  mark, other_mark(mark), mark_name(other_mark(mark))));
  }

  // The text says what stands in the way: "`cost` is the number 700".
  Diagnostic other_shape() const {
    return error(words("`{0}` is read from `{2}`, but in this record {1}", source()))
        .suggest("write it as the other records do, or read such records as a table of their own");
  }

  // The text is the path of the item: "attacks.2".
  Diagnostic item_without_field() const {
    return error(words("`{0}` is read from `{2}`, but `{1}` does not have that", source()))
        .suggest(words("add it there, or let the items of `{0}` be missing with a `?` after their "
                       "type, as in `list of number?`"));
  }

 private:
  std::string source() const { return excerpt(column_.header.value_or(column_.name)); }

  const std::string& text_;
  const ColumnSpec& column_;
  Setting setting_;
};

}  // namespace

Diagnostic describe_cell(Flaw flaw, const std::string& text, const ColumnSpec& column,
                         Setting setting, DecimalMark decimal) {
  const CellWording say(text, column, setting);
  switch (flaw) {
    case Flaw::Blank:
      return say.blank();
    case Flaw::BlankKey:
      return say.problem("the key `{0}` is blank", "every row needs a key of its own");
    case Flaw::BlankItem:
      return say.problem("`{0}` has a blank item in the list `{1}`",
                         "fill it in, or take out the extra separator");
    case Flaw::UnclearComma:
      return say.unclear_comma();
    case Flaw::UnclearSpace:
      return say.problem(
          "`{0}` has the list `{1}`, where a space could be inside a number or between two",
          "put `;` between the items and no space in a number, as in `1000; 250`");
    case Flaw::GroupedNumber:
      return say.problem(
          "`{0}` has `{1}`, which may be a list that the spreadsheet turned into one number",
          "format the column as text, and type the cell again with `;` between the items");
    case Flaw::NotWhole:
      return say.with_scale_note(say.problem("`{0}` needs a whole number, not `{1}`",
                                             "correct it, or declare `{0}` without `int`"));
    case Flaw::BeyondWhole:
      return say.problem("`{0}` has `{1}`, which is too large to be held exactly",
                         "an `int` goes up to 9,007,199,254,740,992; declare `{0}` as `text` if "
                         "it only identifies something");
    case Flaw::Overflow:
      return say.problem("`{0}` has `{1}`, which is too large for a number",
                         "write `inf` if it is meant to be infinite");
    case Flaw::BarePercent:
      return say.bare_percent();
    case Flaw::PercentLabel:
      return say.problem(
          "`{0}` is a percentage, and this cell shows `{1}%` but holds the bare number `{1}`",
          "the `%` is only a label in the cell's format; give `{0}` the option `(scale: 1%)` if "
          "all its cells are like this");
    case Flaw::ScaledTwice:
      return say.problem("`{0}` has a `scale:`, so it needs a bare number, not `{1}`",
                         "write the number alone, or take `scale:` off `{0}`");
    case Flaw::OutOfRange:
      return say.out_of_range();
    case Flaw::DiceLimit:
      return error(say.words("`{0}` has `{1}`, which cannot be rolled"))
          .suggest(fmt::format("a roll has up to {} dice, each with 1 to {} sides",
                               with_commas(limits::kDiceCount), with_commas(limits::kDiceSides)));
    case Flaw::OtherDecimalMark:
      return say.other_decimal_mark(decimal);
    case Flaw::UnsureDecimalMark:
      return say.problem(
          "`{0}` has `{1}`, and no number in this file shows whether its decimal mark is a point "
          "or a comma",
          "add `(decimal: \".\")` or `(decimal: \",\")` after the file's name");
    case Flaw::NotUtf8:
      return say.problem("`{0}` has `{1}`, which is not UTF-8 text",
                         setting == Setting::File ? kEncodingHelp : "");
    case Flaw::Record:
      return say.problem("`{0}` is a record in `{{ }}` here, not a value",
                         "name one of its fields, as in `(from: \"{1}.name\")`");
    case Flaw::List:
      return say.problem("`{0}` is a list here, not a single value",
                         "declare it with `list of`, or pick one item, as in `(from: \"{1}.1\")`");
    case Flaw::NestedItems:
      return say.problem("the items of `{0}` are lists or records here, not single values",
                         "take one field of each, as in `(from: \"{1}.*.name\")`, or read them as "
                         "a table of their own with `path:`");
    case Flaw::RepeatedField:
      return say.problem("this record has `{1}` twice, so `{0}` could be either",
                         "rename one of them, or take it out");
    case Flaw::OtherShape:
      return say.other_shape();
    case Flaw::ItemWithoutField:
      return say.item_without_field();
    case Flaw::Date:
      return say.problem("`{0}` has the date or time `{1}`, and Tare has no type for dates",
                         "format the column as text or as a number; if the spreadsheet made this "
                         "of something like `3-7`, then type the cell again");
    case Flaw::SpreadsheetError:
      return say.spreadsheet_error();
    case Flaw::Uncalculated:
      return say.problem("`{0}` has the formula `{1}`, which was never calculated",
                         "open the file, have it recalculate in full, and save it: Ctrl+Alt+F9 in "
                         "Excel, or Data > Calculate > Recalculate Hard in LibreOffice");
    default:
      return say.wrong_kind();
  }
}

Diagnostic describe_row(Flaw flaw, const std::string& text, Setting setting) {
  constexpr const char* kQuoteHelp =
      "end the cell with a quote, and write each quote inside it twice, as in `\"6\"\" gun\"`";
  switch (flaw) {
    case Flaw::UnclosedQuote:
      return error(fmt::format("the quote that opens `{}` is never closed", text))
          .suggest(kQuoteHelp);
    case Flaw::TextAfterQuote:
      return error(fmt::format("the quote that opens `{}` closes in the middle of a cell", text))
          .suggest(kQuoteHelp);
    case Flaw::SwallowedRows:
      return error(fmt::format("the quote that opens `{}` closes on a later line, and so makes one "
                               "cell of several rows",
                               text))
          .suggest(kQuoteHelp);
    case Flaw::OtherHeader:
      return error("this row is another header, and its columns differ from those of the first")
          .note(text.empty() ? "it lacks a name that the first has"
                             : fmt::format("the first name that differs is `{}`", text))
          .suggest(setting == Setting::File
                       ? "give each table its own part of the file, as in `(cells: \"A1:F15\")`, "
                         "or give both the same columns"
                       : "take it out, and give the first header every column");
    case Flaw::LongerRow:
      return error(
                 "this row has more cells than the header and the other rows, so some may be in "
                 "the wrong column")
          .suggest(setting == Setting::File
                       ? "put quotes around a cell that holds the separator, as in `\"1,200\"`, or "
                         "take out the spare separator at the end of the row"
                       : "write a bar inside a cell as `\\|`, or take out the spare bar at the end "
                         "of the row");
    case Flaw::LongRow:
      return error(fmt::format("this row is longer than {} MB", limits::kTextBytes >> 20))
          .suggest("look for a quote that is never closed");
    default:
      return error(fmt::format("this row has more cells than the header, so `{}` is in no column",
                               text))
          .suggest(setting == Setting::File
                       ? "put quotes around a cell that holds the separator, as in `\"1,200\"`, or "
                         "name the right one after the file's name, as in `(separator: \";\")`"
                       : "write a bar inside a cell as `\\|`");
  }
}

bool is_placeholder(std::string_view text) {
  return std::ranges::count(kPlaceholders, fold_case(text)) > 0;
}

Diagnostic located(Diagnostic diagnostic, const Place& place) {
  if (place.span) return diagnostic.at(place.span);
  return diagnostic.in_data(place.name);
}

}  // namespace tare::io
