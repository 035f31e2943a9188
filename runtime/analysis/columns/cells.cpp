// Moves single values into and out of a column's arrays.
#include "runtime/analysis/columns/cells.h"

#include <limits>
#include <utility>

#include "support/values/value_text.h"

namespace tare::columnar {
namespace {

Kind kind_of(const Type& type) {
  switch (type.kind) {
    case TypeKind::Bool:
      return Kind::Bool;
    case TypeKind::Text:
    case TypeKind::Choice:
      return Kind::Text;
    case TypeKind::Dice:
      return Kind::Dice;
    case TypeKind::List:
      return Kind::List;
    case TypeKind::Record:
      return Kind::Record;
    default:
      return Kind::Number;  // also for a bare `none`
  }
}

}  // namespace

Cells::Cells(Type cell_type, size_t count)
    : type(std::move(cell_type)),
      kind(kind_of(type)),
      rows(count),
      numbers(kind == Kind::Number ? rows : 0),
      bools(kind == Kind::Bool ? rows : 0),
      texts(kind == Kind::Text || kind == Kind::Dice ? rows : 0),
      values(kind == Kind::Dice || kind == Kind::List || kind == Kind::Record ? rows : 0) {}

void Cells::put(size_t row, Value value) {
  if (value.is<Missing>()) {
    mark_missing(row);
  } else if (kind == Kind::Number) {
    numbers[row] = value.as<double>();
  } else if (kind == Kind::Bool) {
    bools[row] = value.as<bool>() ? 1 : 0;
  } else if (kind == Kind::Text) {
    texts[row] = std::get<std::string>(std::move(value));
  } else {
    if (kind == Kind::Dice) texts[row] = show_dice(value.as<Dice>());
    values[row] = std::move(value);
  }
}

void Cells::mark_missing(size_t row) {
  missing.resize(rows);
  missing[row] = 1;
  if (kind == Kind::Number) numbers[row] = std::numeric_limits<double>::quiet_NaN();
  if (kind == Kind::Bool) bools[row] = 0;
}

Value Cells::at(size_t row) const {
  if (is_missing(row)) return {};
  if (kind == Kind::Number) return numbers[row];
  if (kind == Kind::Bool) return bools[row] != 0;
  return kind == Kind::Text ? Value(texts[row]) : values[row];
}

Columns from_rows(ResultTable table, std::span<const Type> types) {
  Columns columns{table.rows.size(), std::move(table.columns), {}};
  for (size_t column = 0; column < types.size(); ++column) {
    Cells& cells = columns.cells.emplace_back(types[column], columns.rows);
    for (size_t row = 0; row < columns.rows; ++row)
      cells.put(row, std::move(table.rows[row][column]));
  }
  return columns;
}

}  // namespace tare::columnar
