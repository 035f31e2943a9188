// Pads each cell of a written row to the width of its column.
#include "tools/format/rows.h"

#include <algorithm>
#include <string_view>

#include "grammar/parser/literals.h"
#include "grammar/syntax.h"
#include "support/text/wording.h"
#include "tools/format/lines.h"

namespace tare::format {
namespace {

// In `| 1 | # why`, the remark is read as a cell. A bar after it would hide that slip.
bool is_remark(const syntax::Name& cell, const syntax::WrittenRow& row) {
  return cell.span.end == row.span.end && cell.text.starts_with('#');
}

std::string stretched_dashes(std::string_view typed, size_t width) {
  std::string dashes(width + 2, '-');
  dashes.front() = typed.front();
  dashes.back() = typed.back();
  return dashes;
}

}  // namespace

RowAligner::RowAligner(const parser::Node& table) {
  for (const parser::Node& node : table.all(parser::NodeKind::Row)) {
    const syntax::WrittenRow row = parser::written_row(*node.first);
    columns_.resize(std::max(columns_.size(), row.cells.size()));
    for (size_t at = 0; at < row.cells.size(); ++at) {
      const std::string_view typed = row.cells[at].span.text();
      Column& column = columns_[at];
      if (row.divider) {
        column.to_the_right = typed.starts_with('-') && typed.ends_with(':');
      } else if (const size_t width = display_width(typed);
                 width <= kWidestAligned && !is_remark(row.cells[at], row)) {
        column.width = std::max(column.width, width);
      }
    }
  }
}

std::string RowAligner::aligned(const parser::Token& token) const {
  const syntax::WrittenRow row = parser::written_row(token);
  std::string line = "|";
  for (size_t at = 0; at < row.cells.size(); ++at) {
    const std::string_view typed = row.cells[at].span.text();
    const Column& column = columns_[at];
    if (row.divider) {
      line.append(stretched_dashes(typed, column.width)).append("|");
    } else if (is_remark(row.cells[at], row)) {
      line.append(" ").append(typed);
    } else {
      const size_t padding = column.width - std::min(column.width, display_width(typed));
      const size_t before = column.to_the_right ? padding : 0;
      line.append(1 + before, ' ').append(typed).append(1 + padding - before, ' ').append("|");
    }
  }
  return line;
}

}  // namespace tare::format
