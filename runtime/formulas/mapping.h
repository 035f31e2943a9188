// What a rule file calls the cells of a workbook.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/formulas/book.h"

namespace tare::formulas {

// What a cell or a formula holds. Tare has one type for a column where a spreadsheet has one for
// each cell, so a blank or a word among numbers becomes a missing value.
struct Sort {
  enum Kind : uint8_t { Number, Text, Bool, Blank, Other };
  // What it is in the workbook when it is missing in Tare.
  enum Gap : uint8_t { Never, BlankCell, Word, Error };

  Kind kind = Number;
  Gap gap = Never;
  std::string word;
  // Text of which some is numbers in the workbook.
  bool is_mixed = false;

  bool operator==(const Sort&) const = default;
};

// A column, a param or a `let`.
struct MappedName {
  std::string name;
  Sort sort;
};

// Its records are the sheet's rows and its fields the sheet's columns, or the other way round.
struct MappedTable {
  std::string name;
  size_t sheet = 0;
  bool transposed = false;
  // Where each record is, in order.
  std::vector<size_t> lines;
  std::map<size_t, MappedName> fields;
  // The field that is the key, and each record's as a literal. Without one, `line_column` is the
  // key.
  std::optional<size_t> key;
  std::vector<std::string> keys;
  // The name for a column of `$row`, which the table needs only if a translation says so.
  std::string line_column;

  size_t line_of(io::Address address) const { return transposed ? address.column : address.row; }
  size_t field_of(io::Address address) const { return transposed ? address.row : address.column; }
  CellId cell_at(size_t line, size_t field) const {
    return {sheet, transposed ? io::Address{field, line} : io::Address{line, field}};
  }
  std::optional<size_t> record_at(size_t line) const;
};

struct Mapping {
  std::vector<MappedTable> tables;
  std::map<CellId, MappedName> values;

  // The table that has the cell in one of its records; null if none has.
  const MappedTable* table_with(CellId cell) const;
};

}  // namespace tare::formulas
