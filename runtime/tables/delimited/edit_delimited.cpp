// Finds each cell by its line and position, and keeps its quotes and the spaces around it.
#include <map>

#include "runtime/tables/delimited/delimited_text.h"
#include "runtime/tables/delimited/read_delimited.h"
#include "runtime/tables/delimited/records.h"
#include "runtime/tables/edit/cell_spelling.h"
#include "runtime/tables/edit/text_file.h"
#include "support/text/strings.h"

namespace tare::io {
namespace {

constexpr uint64_t kEditedStretchBytes = uint64_t{1} << 20;

std::string quoted_if_need_be(const std::string& text, char separator, bool was_quoted) {
  const bool is_plain =
      text.find_first_of(std::string{separator, '"', '\r', '\n'}) == std::string::npos;
  return is_plain && !was_quoted ? text : '"' + with_replaced(text, "\"", "\"\"") + '"';
}

// `edits` are by position. A short row gains the cells that it lacks.
void edit_record(const Records& records, size_t record, char separator,
                 const std::map<size_t, const CellEdit*>& edits, Splices& splices) {
  const size_t first = records.first_cell(record);
  const size_t width = records.first_cell(record + 1) - first;
  const auto offset = [&](const char* at) {
    return static_cast<size_t>(records.offset_of(record) + (at - records.raw(first).data()));
  };
  const auto without_line_end = [&](size_t position) {
    const std::string_view raw = records.raw(first + position);
    return raw.substr(0, raw.find_last_not_of("\r\n") + 1);
  };
  std::string added;
  size_t filled = width;
  for (const auto& [position, edit] : edits) {
    if (position >= width) {
      added.append(position + 1 - std::exchange(filled, position + 1), separator);
      added += quoted_if_need_be(guarded_like("", *edit), separator, false);
      continue;
    }
    const std::string_view typed = trim_ascii(without_line_end(position));
    std::string scratch;
    const std::string text = guarded_like(records.text(first + position, scratch), *edit);
    // An empty line would be no row at all.
    const bool quoted = typed.starts_with('"') || (width == 1 && text.empty());
    splices.push_back({offset(typed.data()), offset(typed.data() + typed.size()),
                       quoted_if_need_be(text, separator, quoted)});
  }
  const std::string_view last = without_line_end(width - 1);
  const size_t end = offset(last.data() + last.size());
  if (!added.empty()) splices.push_back({end, end, std::move(added)});
}

}  // namespace

Splices edit_delimited(const FileToEdit& from, char usual_separator) {
  const TextFile text(from, from.spec.options.encoding);
  DataFile decoded(from.file.path);
  decoded.answer.contents = text.text();
  const FileBytes file(decoded, from.spec.declared);
  const DelimitedText delimited(file, from.spec, usual_separator);

  std::map<uint64_t, std::map<size_t, const CellEdit*>> by_line;
  for (const CellEdit& edit : from.edits) {
    const Address at = edit.place.cell.address;
    if (at.row == kNoPosition || at.column == kNoPosition) throw edit.no_column_refusal();
    by_line[at.row][at.column] = &edit;
  }
  Splices splices;
  Records records(file, delimited.separator());
  for (TextPosition next = delimited.first_rows(0).starts.front();
       next.offset < file.size() && next.line <= by_line.rbegin()->first;) {
    records.split(next.offset, next.offset + kEditedStretchBytes);
    for (size_t record = 0; record < records.size(); ++record) {
      const auto edits = by_line.find(next.line + records.line_of(record));
      if (edits != by_line.end())
        edit_record(records, record, delimited.separator(), edits->second, splices);
    }
    next = {records.end(), next.line + records.line_of(records.size())};
  }
  return text.in_own_bytes(std::move(splices));
}

}  // namespace tare::io
