// Everything that can be wrong with a cell or a row, and how each is put to a designer.
#pragma once

#include <string>

#include "runtime/tables/cells/cell.h"
#include "runtime/tables/cells/decimal_mark.h"
#include "runtime/tables/table_spec.h"
#include "support/diagnostics/diagnostic.h"

namespace tare::io {

enum class Flaw : uint8_t {
  None,
  // Of a cell.
  Blank,
  BlankKey,
  BlankItem,
  UnclearComma,
  UnclearSpace,
  GroupedNumber,
  WrongKind,
  NotWhole,
  BeyondWhole,
  Overflow,
  BarePercent,
  PercentLabel,
  ScaledTwice,
  OutOfRange,
  DiceLimit,
  OtherDecimalMark,
  UnsureDecimalMark,
  NotUtf8,
  Date,
  SpreadsheetError,
  Uncalculated,
  // Of a record's field.
  Record,
  List,
  NestedItems,
  RepeatedField,
  OtherShape,
  ItemWithoutField,
  // Of a row.
  ExtraCell,
  LongerRow,
  OtherHeader,
  SwallowedRows,
  UnclosedQuote,
  TextAfterQuote,
  LongRow,
};

// Where cells were typed, which decides the options that a message can offer.
enum class Setting : uint8_t { File, WrittenRows, SingleValue, Host };

// `text` is an excerpt of what is wrong, and `decimal` is the mark that was used.
Diagnostic describe_cell(Flaw flaw, const std::string& text, const ColumnSpec& column,
                         Setting setting, DecimalMark decimal);
Diagnostic describe_row(Flaw flaw, const std::string& text, Setting setting);

// A cause that lies with the whole file is reported for its first cell only.
inline bool reported_once(Flaw flaw) {
  return flaw == Flaw::UnsureDecimalMark || flaw == Flaw::NotUtf8;
}

// Such as `-` and `n/a`.
bool is_placeholder(std::string_view text);

Diagnostic located(Diagnostic diagnostic, const Place& place);

inline constexpr const char* kEncodingHelp =
    "save the file as UTF-8, or name its encoding after the file's name, as in "
    "`(encoding: \"windows-1252\")` for Western Europe and the Americas; others are "
    "`windows-1250`, `windows-1251`, `shift_jis`, `gbk` and `euc-kr`";

}  // namespace tare::io
