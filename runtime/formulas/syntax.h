// The syntax tree of a spreadsheet's formula.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/tables/cells/address.h"

namespace tare::formulas {

// A row or a column. Without a `$` it is kept as a distance from the formula's own cell, so that
// formulas which were copied from each other have the same tree.
struct Coordinate {
  int64_t value = 0;
  bool fixed = true;
};

// Both corners are included.
struct Reference {
  Coordinate top;
  Coordinate left;
  Coordinate bottom;
  Coordinate right;
  bool is_range = false;
  // Filled in by `Book`.
  size_t sheet = 0;
};

enum class NodeKind : uint8_t {
  Number,
  Text,
  Bool,       // `number` is 0 or 1
  Omitted,    // an argument, as in `IF(A1,2,)`
  Error,      // `text` is such as `#REF!`
  Reference,  // `text` is the sheet, if one is named
  Name,       // `text`; a `Text` operand is the sheet, if one is named
  TablePart,  // `text` is the Excel table; each operand is a `Text` such as `#Data` or `Cost`
  Array,      // the items row by row; `number` is how many a row has
  Call,       // `text` is the function in capitals
  Negate,
  Percent,
  Operator,    // `text` stands between the two operands
  Unreadable,  // from `Book`: it may read any cell, and `text` says why it is not understood
};

struct Node {
  NodeKind kind = NodeKind::Omitted;
  std::string text;
  double number = 0;
  Reference reference;
  std::vector<Node> operands;

  bool is_call(std::string_view function) const {
    return kind == NodeKind::Call && text == function;
  }
};

// `text` is in Excel's notation without its `=`, as written in the cell `origin`. Nothing if it is
// no formula, or is longer or more deeply nested than a spreadsheet allows.
std::optional<Node> parse_formula(std::string_view text, io::Address origin);

// As it reads once copied from `origin` to `cell`, with its `=`.
std::string copied_formula(std::string_view text, io::Address origin, io::Address cell);

}  // namespace tare::formulas
