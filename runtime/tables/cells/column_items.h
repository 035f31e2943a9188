// One column's values for a few thousand rows, on their way into the table.
#pragma once

#include "runtime/tables/cells/text_pile.h"
#include "runtime/tables/table_data.h"
#include "runtime/tables/table_spec.h"

namespace tare::io {

// Laid out as `ColumnData` is.
struct ColumnItems {
  Pile<double> numbers;
  Pile<double> dice_counts;
  Pile<double> dice_sides;
  Pile<uint8_t> flags;
  Pile<int64_t> choices;
  TextPile texts;
  Pile<uint64_t> list_ends;
  Pile<uint8_t> missing;
  Pile<uint8_t> missing_items;

  // A row of a list has any number of items, and any other row has one.
  size_t item_count() const {
    return numbers.size() + flags.size() + choices.size() + texts.item_count();
  }
};

// What an array has one entry for.
enum class Per : uint8_t { Row, Item, StoredText, Byte };

// Whether equal items of text may be stored once. A key's seldom repeat.
inline bool shares_texts(const ColumnSpec& spec) {
  return spec.kind == CellKind::Text && !spec.key;
}

// Calls `visit(per, arrays...)` for each array that a column of this type has, with the arrays of
// that name in all `columns`. The only arrays of `uint64_t` hold ends: of items for each row, and
// of bytes for each text. The only one of `uint32_t` picks a stored text for each item.
template <class Visit, class... Columns>
void for_each_array(const ColumnSpec& spec, Visit visit, Columns&... columns) {
  if (spec.optional) visit(Per::Row, columns.missing...);
  if (spec.list) visit(Per::Row, columns.list_ends...);
  if (spec.optional_items) visit(Per::Item, columns.missing_items...);
  switch (spec.kind) {
    case CellKind::Bool:
      return visit(Per::Item, columns.flags...);
    case CellKind::Choice:
      return visit(Per::Item, columns.choices...);
    case CellKind::Text:
      if (shares_texts(spec)) visit(Per::Item, columns.texts.picks...);
      visit(shares_texts(spec) ? Per::StoredText : Per::Item, columns.texts.ends...);
      return visit(Per::Byte, columns.texts.bytes...);
    case CellKind::Dice:
      visit(Per::Item, columns.dice_counts...);
      visit(Per::Item, columns.dice_sides...);
      [[fallthrough]];
    default:
      return visit(Per::Item, columns.numbers...);
  }
}

}  // namespace tare::io
