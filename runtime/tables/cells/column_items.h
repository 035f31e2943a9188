// One column's values for a few thousand rows, on their way into the table.
#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include "runtime/tables/table_data.h"
#include "runtime/tables/table_spec.h"

namespace tare::io {

// A growing array that, unlike a vector, lets a tight loop write past its end and count later.
template <class T>
class Pile {
 public:
  // Where up to `count` more items may be written.
  T* room(size_t count) {
    if (size_ + count > capacity_) grow(2 * (size_ + count));
    return items_.get() + size_;
  }
  void advance(size_t count) { size_ += count; }
  void push(T item) {
    *room(1) = item;
    ++size_;
  }
  void append(std::span<const T> items) {
    std::copy_n(items.data(), items.size(), room(items.size()));
    size_ += items.size();
  }
  void clear() { size_ = 0; }
  size_t size() const { return size_; }
  std::span<const T> span() const { return {items_.get(), size_}; }

 private:
  void grow(size_t capacity) {
    auto larger = std::make_unique_for_overwrite<T[]>(capacity);
    std::copy_n(items_.get(), size_, larger.get());
    items_ = std::move(larger);
    capacity_ = capacity;
  }

  std::unique_ptr<T[]> items_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

// Laid out as `ColumnData` is.
struct ColumnItems {
  Pile<double> numbers;
  Pile<double> dice_counts;
  Pile<double> dice_sides;
  Pile<uint8_t> flags;
  Pile<int64_t> choices;
  struct {
    Pile<char> bytes;
    Pile<uint64_t> ends;
  } texts;
  Pile<uint64_t> list_ends;
  Pile<uint8_t> missing;
  Pile<uint8_t> missing_items;

  // A row of a list has any number of items, and any other row has one.
  size_t item_count() const {
    return numbers.size() + flags.size() + choices.size() + texts.ends.size();
  }
};

// What an array has one entry for.
enum class Per : uint8_t { Row, Item, Byte };

// Calls `visit(per, arrays...)` for each array that a column of this type has, with the arrays of
// that name in all `columns`. The only arrays of `uint64_t` hold ends: of items for each row, and
// of bytes for each item.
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
      visit(Per::Item, columns.texts.ends...);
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
