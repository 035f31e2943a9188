// What a reader is asked for: the declared columns, and how their cells are to be read.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/model/file_options.h"
#include "support/diagnostics/source.h"
#include "support/values/value.h"

namespace tare {

enum class CellKind : uint8_t { Number, Int, Percent, Bool, Text, Choice, Dice };

inline bool is_amount(CellKind kind) {
  return kind == CellKind::Number || kind == CellKind::Int || kind == CellKind::Percent;
}

struct ColumnSpec {
  std::string name;
  Span declared;
  std::optional<std::string> header;  // `from: "Gold Cost"`
  std::optional<int> position;        // `from: 3`

  CellKind kind = CellKind::Text;
  bool list = false;  // a list of `kind`
  bool optional = false;
  bool optional_items = false;  // `list of number?`
  bool key = false;
  // The cell holds another row's key, so a blank is never the empty text.
  bool reference = false;
  // The table's `where` reads it, so it must be readable in rows that are left out too.
  bool filters = false;
  // Only typed values are wanted, so a cell that holds a spreadsheet's formula is blank.
  bool overridable = false;
  std::vector<std::string> choices;

  // A number is read, multiplied by `scale`, held to `range`, and then turned to base measures.
  std::string measure;  // as declared; a cell may end in it
  std::optional<double> scale;
  std::optional<Interval> range;
  Ratio size;
  // `default:`, in the declared measure and not scaled.
  std::optional<Value> fallback;
};

struct TableSpec {
  std::string name;
  Span declared;
  std::vector<ColumnSpec> columns;
  FileOptions options;
  // Its cells are a param's value, so none is taken for a total.
  bool is_one_value = false;
};

}  // namespace tare
