// Pads each cell of a written row to the width of its column.
#include "grammar/row_layout.h"

#include <algorithm>

#include "support/text/wording.h"

namespace tare::syntax {
namespace {

bool is_remark(const TypedRow& row, size_t at) {
  return row.ends_in_remark && at + 1 == row.cells.size();
}

std::string stretched_dashes(std::string_view typed, size_t width) {
  std::string dashes(width + 2, '-');
  dashes.front() = typed.front();
  dashes.back() = typed.back();
  return dashes;
}

}  // namespace

TypedRow::TypedRow(const WrittenRow& row) : divider(row.divider) {
  for (const Name& cell : row.cells) {
    cells.emplace_back(cell.span.text());
    ends_in_remark = cell.span.end == row.span.end && cell.text.starts_with('#');
  }
}

RowLayout::RowLayout(std::span<const TypedRow> rows) {
  for (const TypedRow& row : rows) {
    columns_.resize(std::max(columns_.size(), row.cells.size()));
    for (size_t at = 0; at < row.cells.size(); ++at) {
      const std::string& typed = row.cells[at];
      Column& column = columns_[at];
      if (row.divider) {
        column.to_the_right = typed.starts_with('-') && typed.ends_with(':');
      } else if (const size_t width = display_width(typed);
                 width <= kWidestAligned && !is_remark(row, at)) {
        column.width = std::max(column.width, width);
      }
    }
  }
}

std::string RowLayout::aligned(const TypedRow& row) const {
  std::string line = "|";
  for (size_t at = 0; at < row.cells.size(); ++at) {
    const std::string& typed = row.cells[at];
    const Column& column = columns_[at];
    if (row.divider) {
      line.append(stretched_dashes(typed, column.width)).append("|");
    } else if (is_remark(row, at)) {
      line.append(" ").append(typed);
    } else {
      const size_t padding = column.width - std::min(column.width, display_width(typed));
      const size_t before = column.to_the_right ? padding : 0;
      line.append(1 + before, ' ').append(typed).append(1 + padding - before, ' ').append("|");
    }
  }
  return line;
}

}  // namespace tare::syntax
