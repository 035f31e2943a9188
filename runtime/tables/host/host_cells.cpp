// Takes sound numbers and bools in tight loops, and leaves all else to the reader of files' cells.
#include "runtime/tables/host/host_cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace tare::io {
namespace {

// Adding and taking away `kRounder` makes a number whole, if it is within `kRoundable` of zero.
constexpr double kRounder = 0x1.8p52;
constexpr double kRoundable = 0x1p51;

bool reads_as_value(const std::string& text) {
  return text == "true" || text == "false" || parse_number(text, '.').has_value();
}

template <class T>
std::span<const T> values_of(const HostArray& array, size_t first, size_t count) {
  return {reinterpret_cast<const T*>(array.address(first)), count};
}

template <class T>
bool lies_side_by_side(const HostArray& array) {
  return array.stride == sizeof(T) &&
         reinterpret_cast<uintptr_t>(array.address(0)) % alignof(T) == 0;
}

}  // namespace

HostCells::HostCells(const TableSpec& table, size_t column, std::optional<size_t> source,
                     bool percentages)
    : spec_(table.columns[column]),
      column_(column),
      source_(source),
      has_placeholders_(std::ranges::any_of(table.options.missing, reads_as_value)),
      fractions_(percentages && spec_.kind == CellKind::Percent && !spec_.scale) {}

bool HostCells::holds_amounts() const {
  return spec_.kind == CellKind::Number || spec_.kind == CellKind::Int ||
         spec_.kind == CellKind::Percent;
}

// With no branch, so that it runs on vectors. NaN and a negative zero come out changed too.
bool HostCells::keeps_numbers(const HostArray& array, const HostRows& rows) const {
  const bool whole = spec_.kind == CellKind::Int;
  double limit = whole ? kRoundable : HUGE_VAL;
  if (spec_.kind == CellKind::Percent && !fractions_) limit = 1;
  const double low = spec_.range ? std::max(spec_.range->low, -limit) : -limit;
  const double high = spec_.range ? std::min(spec_.range->high, limit) : limit;
  if (low > high) return false;
  const double rounder = whole ? kRounder : 0;
  uint64_t changes = 0;
  for (const double number : values_of<double>(array, rows.first, rows.count)) {
    const double rounded = (number + rounder) - rounder;
    const double raised = rounded > low ? rounded : low;
    const double held = raised < high ? raised : high;
    changes |= std::bit_cast<uint64_t>(held) ^ std::bit_cast<uint64_t>(number);
    changes |= std::bit_cast<uint64_t>(rounded) ^ std::bit_cast<uint64_t>(number);
  }
  return changes == 0;
}

bool HostCells::usable_in_place(const HostRows& rows) const {
  if (!source_ || spec_.list || has_placeholders_) return false;
  const HostArray& array = rows.chunk->arrays[*source_];
  const size_t end = rows.first + rows.count;
  if (rows.chunk->gaps.any(rows.first, end) || array.gaps.any(rows.first, end)) return false;
  if (array.layout == ArrayLayout::Double) {
    return holds_amounts() && !spec_.scale && spec_.size.is_one() &&
           lies_side_by_side<double>(array) && keeps_numbers(array, rows);
  }
  if (array.layout != ArrayLayout::BoolBytes || spec_.kind != CellKind::Bool ||
      !lies_side_by_side<uint8_t>(array)) {
    return false;
  }
  uint8_t bits = 0;
  for (const uint8_t flag : values_of<uint8_t>(array, rows.first, rows.count)) bits |= flag;
  return bits <= 1;
}

ColumnData HostCells::borrow(const HostTable::Chunk& chunk) const {
  const HostArray& array = chunk.arrays[source_.value_or(0)];
  ColumnData column;
  if (spec_.kind == CellKind::Bool) {
    column.flags = Buffer<uint8_t>::borrowing(values_of<uint8_t>(array, 0, chunk.rows));
  } else {
    column.numbers = Buffer<double>::borrowing(values_of<double>(array, 0, chunk.rows));
  }
  if (spec_.optional) column.missing = Buffer<uint8_t>(chunk.rows);
  return column;
}

Cell HostCells::cell_of(const HostArray& array, size_t index, std::string& spelling) const {
  Cell cell = array.cell(index, spelling);
  if (cell.is_number() && fractions_) cell.type = CellType::Percentage;
  return cell;
}

void HostCells::read_list(const HostArray& lists, size_t index, size_t row, Batch& batch) const {
  const auto [first, end] = lists.list_range(index);
  std::vector<std::string> spellings(end - first);
  std::vector<Cell> cells(end - first);
  bool has_blank = false;
  for (size_t item = 0; item < cells.size(); ++item) {
    const auto [array, position] = lists.inner.front().locate(first + item);
    if (array != nullptr) cells[item] = cell_of(*array, position, spellings[item]);
    has_blank |= array == nullptr || (cells[item].blank() && spec_.kind != CellKind::Text);
  }
  if (!has_blank || spec_.optional_items) return batch.read_items(column_, row, cells);
  std::vector<std::string_view> texts(cells.size());
  std::ranges::transform(cells, texts.begin(), &Cell::text);
  batch.refuse(column_, row, Flaw::BlankItem, fmt::format("[{}]", fmt::join(texts, ", ")));
}

void HostCells::read_one(const HostRows& rows, size_t row, Batch& batch) const {
  if (!source_ || rows.chunk->gaps.at(rows.first + row)) return batch.read(column_, row, {});
  const auto [array, index] = rows.chunk->arrays[*source_].locate(rows.first + row);
  if (array == nullptr) return batch.read(column_, row, {});
  if (array->holds_lists()) return read_list(*array, index, row, batch);
  std::string spelling;
  batch.read(column_, row, cell_of(*array, index, spelling));
}

// `convert(index, value)` is false for a value that needs the full rules.
template <class T, class Convert>
void HostCells::read_quickly(const HostRows& rows, Pile<T>& into, Batch& batch,
                             Convert convert) const {
  const Gaps& gaps = rows.chunk->arrays[source_.value_or(0)].gaps;
  const bool has_gaps = gaps.possible();
  Pile<uint8_t>& missing = batch.column(column_).items.missing;
  for (size_t row = 0; row < rows.count; ++row) {
    T* values = into.room(rows.count - row);
    size_t taken = 0;
    for (; row < rows.count; ++row, ++taken) {
      const size_t index = rows.first + row;
      if ((has_gaps && gaps.at(index)) || !convert(index, values[taken])) break;
    }
    into.advance(taken);
    if (spec_.optional) {
      std::fill_n(missing.room(taken), taken, 0);
      missing.advance(taken);
    }
    if (row < rows.count) read_one(rows, row, batch);
  }
}

void HostCells::read(const HostRows& rows, Batch& batch) const {
  if (source_ && !spec_.list && !has_placeholders_ && !rows.chunk->gaps.possible()) {
    const HostArray& array = rows.chunk->arrays[*source_];
    ColumnReader& reader = batch.column(column_);
    const bool bits = array.layout == ArrayLayout::BoolBits;
    if (spec_.kind == CellKind::Bool && (bits || array.layout == ArrayLayout::BoolBytes)) {
      return read_quickly(rows, reader.items.flags, batch, [&](size_t index, uint8_t& flag) {
        flag = bits ? static_cast<uint8_t>(array.flag(index)) : array.item<uint8_t>(index);
        return flag <= 1;
      });
    }
    const auto read_numbers = [&]<class T>(T) {
      const NumberRule& rule = reader.rule();
      const bool unchanged =
          std::is_integral_v<T> ? rule.keeps_whole_numbers() : rule.changes_nothing();
      read_quickly(rows, reader.items.numbers, batch, [&](size_t index, double& number) {
        number = static_cast<double>(array.item<T>(index)) + 0.0;
        return std::fabs(number) < kLargestWhole &&
               (unchanged || rule.apply(number, fractions_) == Flaw::None);
      });
    };
    if (holds_amounts() && !array.indexes && with_number_type(array.layout, read_numbers)) return;
  }
  for (size_t row = 0; row < rows.count; ++row) read_one(rows, row, batch);
}

}  // namespace tare::io
