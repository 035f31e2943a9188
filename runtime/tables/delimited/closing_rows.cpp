// Reads the file's last lines, and only if they call for it, every row.
#include "runtime/tables/delimited/closing_rows.h"

#include <map>

#include "runtime/tables/delimited/records.h"
#include "runtime/tables/layout/sheet_rows.h"

namespace tare::io {
namespace {

constexpr uint64_t kTailBytes = 4096;

// The tail may start inside a quoted cell, so each of its lines is split by itself.
bool may_end_in_totals(const Body& body) {
  for (uint64_t size = kTailBytes;; size *= 2) {
    const uint64_t begin = body.file.size() - std::min(size, body.file.size() - body.start.offset);
    const std::string tail = body.file.text(begin, size);
    const bool is_whole = begin == body.start.offset;
    Records records(body.file, body.separator);
    RecordCells cells;
    size_t looked_at = 0;
    for (size_t at = tail.size(); at-- > (is_whole ? 0 : 1);) {
      const bool starts_line = at == 0 || tail[at - 1] == '\n' || tail[at - 1] == '\r';
      if (!starts_line || tail[at] == '\n' || tail[at] == '\r') continue;
      records.split(begin + at, begin + at + 1);
      if (records.size() == 0) continue;
      const std::span<const Cell> row = cells.of(records, 0);
      if (is_empty_or_comment(row, body.margin, body.options)) continue;
      if (may_be_totals(row)) return true;
      if (++looked_at == kClosingRows) return false;
    }
    if (is_whole) return false;
  }
}

}  // namespace

std::vector<TotalsRow> take_totals(Body& body) {
  if (!may_end_in_totals(body)) return {};
  std::map<uint64_t, uint64_t> offset_of_line;
  std::vector<TotalsRow> totals = find_totals([&](const RowVisitor& visit) {
    Records records(body.file, body.separator);
    RecordCells cells;
    for (TextPosition from = body.start; from.offset < body.file.size();) {
      records.split(from.offset, from.offset + kChunkBytes);
      for (size_t record = 0; record < records.size(); ++record) {
        std::span<const Cell> row = cells.of(records, record);
        if (is_empty_or_comment(row, body.margin, body.options) ||
            body.judge.judge(row).repeats_header)
          row = {};
        const uint64_t line = from.line + records.line_of(record);
        if (visit(line, row)) offset_of_line.emplace(line, records.offset_of(record));
      }
      from = {records.end(), from.line + records.line_of(records.size())};
    }
  });
  for (const TotalsRow& row : totals) body.totals_offsets.push_back(offset_of_line.at(row.origin));
  return totals;
}

}  // namespace tare::io
