// Turns a column's arrays into values.
#include "runtime/tables/table/value_at.h"

namespace tare::io {
namespace {

Value item_at(const ColumnSpec& spec, const ColumnData& column, size_t item) {
  if (spec.optional_items && column.missing_items[item] != 0) return Missing{};
  switch (spec.kind) {
    case CellKind::Bool:
      return column.flags[item] != 0;
    case CellKind::Text:
      return std::string(column.texts[item]);
    case CellKind::Choice:
      return spec.choices[column.choices[item]];
    case CellKind::Dice:
      return Dice{column.dice_counts[item], column.dice_sides[item],
                  spec.size.from_base(column.numbers[item])};
    default:
      return spec.size.from_base(column.numbers[item]);
  }
}

}  // namespace

Value value_at(const ColumnSpec& spec, const ColumnData& column, size_t row) {
  if (spec.optional && column.missing[row] != 0) return Missing{};
  if (!spec.list) return item_at(spec, column, row);
  List items;
  for (size_t item = row == 0 ? 0 : column.list_ends[row - 1]; item < column.list_ends[row];
       ++item) {
    items.push_back(item_at(spec, column, item));
  }
  return items;
}

}  // namespace tare::io
