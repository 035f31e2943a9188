// Tries each separator on the first rows, and takes the one that gives the best header.
#include "runtime/tables/delimited/delimited_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runtime/tables/delimited/records.h"
#include "runtime/tables/layout/header.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::io {
namespace {

// Of two that fit equally, the earlier is the less likely to be there by chance.
constexpr std::string_view kSeparators = "\t;,|";
constexpr uint64_t kPreambleBytes = 64;
constexpr uint64_t kStretchBytes = 4096;

// How many rows have the commonest number of cells, of those that have more than one.
size_t even_rows(const Sheet& sheet) {
  std::map<size_t, size_t> rows_of_width;
  size_t most = 0;
  for (const std::vector<Cell>& row : sheet.rows) {
    if (row.size() > 1) most = std::max(most, ++rows_of_width[row.size()]);
  }
  return most;
}

// Greater is better.
std::pair<size_t, size_t> fit(const Sheet& sheet, const TableSpec& spec) {
  const Header header = find_header(View(sheet, spec), spec);
  // Under a header of one cell, what looks like a separator is part of the cells.
  const bool one_column = header.matches > 0 && header.names.size() == 1 &&
                          !spec.options.transpose && !spec.options.cells;
  return {header.matches, one_column ? 0 : even_rows(sheet)};
}

SheetPlaces places_in(const std::string& file, std::vector<TextPosition> starts, bool name_cells) {
  return [file, starts = std::move(starts), name_cells](std::optional<size_t> row,
                                                        std::optional<size_t> column) {
    const auto line =
        row ? static_cast<size_t>(starts[std::min(*row, starts.size() - 1)].line) : kNoPosition;
    std::string name = row ? line_place(file, line) : file;
    if (column && name_cells) name += ", column " + column_letters(*column);
    return Place{.name = name, .cell = {.address = {line, column.value_or(kNoPosition)}}};
  };
}

}  // namespace

DelimitedText::DelimitedText(const FileBytes& file, const TableSpec& spec, char usual_separator)
    : file_(file), spec_(spec), separator_(usual_separator) {
  const std::optional<char> stated = pass_preamble();
  if (spec.options.separator) {
    separator_ = *spec.options.separator;
  } else {
    separator_ = stated ? *stated : find_separator(usual_separator);
  }
  if (separator_ == '"' || separator_ == '\n' || separator_ == '\r' ||
      !utf8::is_text({&separator_, 1})) {
    throw Error(error(fmt::format("`{}` cannot separate cells", excerpt({&separator_, 1})))
                    .at(spec.declared)
                    .suggest("the usual separators are `,`, `;`, `|` and the tab"));
  }
}

size_t DelimitedText::header_rows() const {
  const FileOptions& options = spec_.options;
  const size_t rows = options.header ? std::max(options.header->last, 0) : 0;
  const size_t above = cell_range(spec_).top;
  return above + std::min(std::max(rows, kHeaderSearchRows), SIZE_MAX - above);
}

// Steps over a byte-order mark and a `sep=` line, and gives what that names.
std::optional<char> DelimitedText::pass_preamble() {
  const std::string preamble = file_.text(0, kPreambleBytes);
  std::string_view rest = preamble;
  take(rest, "\ufeff");
  start_.offset = preamble.size() - rest.size();

  const bool quoted = take(rest, "\"");
  if (!(take(rest, "sep=") || take(rest, "SEP=")) || rest.empty()) return {};
  const char separator = rest.front();
  rest.remove_prefix(1);
  if (quoted && !take(rest, "\"")) return {};
  while (take(rest, {&separator, 1}) || take(rest, " ")) {
  }
  if (!take(rest, "\r\n") && !take(rest, "\n") && !take(rest, "\r")) return {};
  start_ = {preamble.size() - rest.size(), 2};
  return separator;
}

char DelimitedText::find_separator(char usual) const {
  char best = usual;
  std::pair<size_t, size_t> best_fit;
  for (const char separator : kSeparators) {
    const auto this_fit = fit(first_rows(header_rows(), separator).sheet, spec_);
    const bool shows_nothing = this_fit.second == 0;
    if (this_fit > best_fit || (this_fit == best_fit && shows_nothing && separator == usual)) {
      best = separator;
      best_fit = this_fit;
    }
  }
  return best;
}

TextSheet DelimitedText::first_rows(size_t count, char separator) const {
  TextSheet text{.starts = {start_}};
  Sheet& sheet = text.sheet;
  Records records(file_, separator);
  std::string scratch;
  while (sheet.rows.size() < count && text.starts.back().offset < file_.size() && !text.fault) {
    const TextPosition from = text.starts.back();
    records.split(from.offset, from.offset + kStretchBytes);
    size_t usable = std::min(records.size(), count - sheet.rows.size());
    if (!records.faults().empty() && records.faults().front().record < count - sheet.rows.size()) {
      const Records::Fault& fault = records.faults().front();
      usable = fault.record;
      text.fault = describe_row(fault.flaw, excerpt(fault.text), Setting::File)
                       .in_data(line_place(file_.name(), from.line + fault.line));
    }
    for (size_t record = 0; record < usable; ++record) {
      const uint32_t end = records.first_cell(record + 1);
      std::vector<Cell>& row = sheet.rows.emplace_back();
      row.reserve(end - records.first_cell(record));
      for (uint32_t cell = records.first_cell(record); cell < end; ++cell) {
        row.push_back({sheet.texts.emplace_back(records.text(cell, scratch))});
      }
      text.starts.push_back({std::min(from.offset + records.starts()[end], file_.size()),
                             from.line + records.line_of(record + 1)});
    }
  }
  const FileOptions& options = spec_.options;
  sheet.name = file_.title();
  // Where a line holds many records, it alone does not say which is meant.
  sheet.place = places_in(file_.name(), text.starts, options.grid || options.transpose);
  sheet.cells_can_shift = !options.transpose && cell_range(spec_).right == SIZE_MAX;
  return text;
}

}  // namespace tare::io
