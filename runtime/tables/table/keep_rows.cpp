// Closes up each array in place.
#include "runtime/tables/table/keep_rows.h"

#include <numeric>
#include <type_traits>
#include <utility>

#include "runtime/tables/cells/column_items.h"

namespace tare::io {
namespace {

using Flags = std::span<const uint8_t>;

template <class T>
void keep_values(Flags keep, Buffer<T>& values) {
  if (values.borrowed()) values = Buffer<T>(std::as_const(values).span());
  size_t kept = 0;
  for (size_t index = 0; index < values.size(); ++index) {
    values[kept] = values[index];
    kept += keep[index] != 0 ? 1 : 0;
  }
  values.shrink(kept);
}

// Gives the flags for the things whose ends these are.
Buffer<uint8_t> keep_ends(Flags keep, Buffer<uint64_t>& ends) {
  Buffer<uint8_t> keep_inner(ends.size() == 0 ? 0 : ends[ends.size() - 1]);
  size_t kept = 0;
  uint64_t begin = 0;
  uint64_t total = 0;
  for (size_t index = 0; index < ends.size(); ++index) {
    const uint64_t end = ends[index];
    if (keep[index] != 0) {
      std::fill(keep_inner.data() + begin, keep_inner.data() + end, 1);
      total += end - begin;
      ends[kept++] = total;
    }
    begin = end;
  }
  ends.shrink(kept);
  return keep_inner;
}

// Gives the flags for the stored texts, and numbers those that stay afresh.
Buffer<uint8_t> keep_picked(TextItems& texts) {
  Buffer<uint8_t> picked(texts.ends.size());
  for (const uint32_t pick : texts.picks.span()) picked[pick] = 1;
  Buffer<uint32_t> numbers(picked.size());
  std::exclusive_scan(picked.data(), picked.data() + picked.size(), numbers.data(), uint32_t{0});
  for (uint32_t& pick : texts.picks.span()) pick = numbers[pick];
  return picked;
}

void keep_in_column(const ColumnSpec& spec, Flags rows, ColumnData& column) {
  Buffer<uint8_t> items;
  Buffer<uint8_t> picked;
  Buffer<uint8_t> bytes;
  const auto close_up = [&]<class T>(Per per, Buffer<T>& buffer) {
    Flags keep = rows;
    if (per == Per::Item && spec.list) keep = items.span();
    if (per == Per::StoredText) keep = (picked = keep_picked(column.texts)).span();
    if (per == Per::Byte) keep = bytes.span();
    if constexpr (std::is_same_v<T, uint64_t>) {
      (per == Per::Row ? items : bytes) = keep_ends(keep, buffer);
    } else {
      keep_values(keep, buffer);
    }
  };
  for_each_array(spec, close_up, column);
}

}  // namespace

void keep_rows(const TableSpec& spec, Flags keep, TableData& data, Origins& origins) {
  Origins kept;
  size_t row = 0;
  origins.for_each_run([&](uint64_t origin, size_t count) {
    for (size_t index = 0; index < count; ++index) {
      if (keep[row++] != 0) kept.add(origin + index);
    }
  });
  if (kept.rows() == data.rows) return;
  origins = std::move(kept);
  data.rows = origins.rows();
  for (size_t column = 0; column < spec.columns.size(); ++column) {
    keep_in_column(spec.columns[column], keep, data.columns[column]);
  }
}

}  // namespace tare::io
