// Searches the top rows for the one that names the most declared columns.
#include "runtime/tables/layout/header.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/tables/cells/flaw.h"
#include "runtime/tables/cells/number_text.h"
#include "runtime/tables/layout/sheet_rows.h"
#include "support/platform/glob.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

// A table with no header and no rows yet is taken to be as wide as its columns need, up to this.
constexpr size_t kMostAssumedColumns = 100'000;

// Sorted.
std::vector<std::string> loose_wanted_names(const TableSpec& spec) {
  std::vector<std::string> wanted;
  for (const ColumnSpec& column : spec.columns) {
    if (!column.position && !is_supplied(column, spec.options))
      wanted.push_back(loose_name(wanted_name(column)));
  }
  std::ranges::sort(wanted);
  return wanted;
}

Header header_at(const View& view, size_t first_row, size_t end_row,
                 const std::vector<std::string>& wanted) {
  Header header{first_row, end_row};
  for (size_t row = first_row; row < end_row; ++row) {
    header.names.resize(std::max(header.names.size(), view.width(row)));
    for (size_t column = 0; column < view.width(row); ++column) {
      const Cell cell = view.at(row, column);
      if (cell.joins_above && row > first_row) continue;
      std::string& name = header.names[column];
      if (!name.empty() && !cell.blank()) name += ' ';
      name += cell.text;
    }
  }
  while (header.margin < header.names.size() && header.names[header.margin].empty())
    ++header.margin;
  std::vector<std::string> loose = loose_names(header.names);
  std::erase_if(loose,
                [&](const std::string& name) { return !std::ranges::binary_search(wanted, name); });
  std::ranges::sort(loose);
  for (const std::string& name : wanted) header.matches += std::ranges::binary_search(loose, name);
  return header;
}

// A row that is one cell, merged across several columns.
bool is_merged_title(const View& view, size_t row) {
  size_t own = 0;
  size_t repeated = 0;
  for (auto column = view.next_filled(row); column; column = view.next_filled(row, *column + 1)) {
    ++(view.at(row, *column).joins_left ? repeated : own);
  }
  return own <= 1 && repeated > 0;
}

// Whether the name of a declared column is merged with the cell under the header.
bool reaches_down(const View& view, const Header& header, const std::vector<std::string>& wanted) {
  for (size_t column = 0; column < header.names.size(); ++column) {
    if (view.at(header.end_row, column).joins_above &&
        std::ranges::binary_search(wanted, loose_name(header.names[column]))) {
      return true;
    }
  }
  return false;
}

Header search_by_names(const View& view, const std::vector<std::string>& wanted, int skip) {
  Header best;
  Header first_title;
  for (size_t row = 0; row < std::min(view.height(), kHeaderSearchRows); ++row) {
    if (!view.next_filled(row)) continue;
    Header header = header_at(view, row, row + 1, wanted);
    if (is_merged_title(view, row)) {
      if (first_title.end_row == 0) first_title = std::move(header);
      continue;
    }
    if (best.end_row == 0 || header.matches > best.matches) best = std::move(header);
    if (best.matches == wanted.size()) break;
  }
  if (best.end_row == 0) return first_title;
  while (reaches_down(view, best, wanted)) ++best.end_row;
  // The rows that a merged name reaches into look like rows under the header, so `skip:` counts
  // them.
  best.end_row -= std::min<size_t>(std::max(skip, 0), best.end_row - best.first_row - 1);
  return best;
}

// A title above a grid is one cell at the very left, which the grid's own top row never is.
Header search_top_of_grid(const View& view) {
  for (size_t row = 0; row < std::min(view.height(), kHeaderSearchRows); ++row) {
    if (view.next_filled(row, 1) && !is_merged_title(view, row)) {
      return header_at(view, row, row + 1, {});
    }
  }
  return {};
}

// Where cells can shift, the first record sets the width, so that a longer row is still noticed.
Header unnamed_header(const View& view, const FileOptions& options) {
  const size_t top = std::max(options.skip, 0);
  const size_t margin = view.leftmost_filled(top).value_or(0);
  size_t width = 0;
  for (size_t row = top; row < view.height(); ++row) {
    if (is_empty_or_comment(view, row, margin, options)) continue;
    width = std::max(width, view.width(row));
    if (view.sheet().cells_can_shift) break;
  }
  return {.names = std::vector<std::string>(width), .margin = margin};
}

// Checks that every column is read by position, and gives the last of these.
size_t require_positions(const TableSpec& spec) {
  if (spec.options.grid) {
    throw Error(error("a grid needs its top row, so it cannot have `header: none`")
                    .at(spec.declared)
                    .suggest("take out `header: none` or `grid: true`"));
  }
  int last = 0;
  for (const ColumnSpec& column : spec.columns) {
    last = std::max(last, column.position.value_or(0));
    if (column.position || column.header == kFileColumn || is_supplied(column, spec.options))
      continue;
    throw Error(error(fmt::format("`{}` cannot be found by name, as the table has `header: none`",
                                  column.name))
                    .at(column.declared)
                    .suggest("give each column its position, as in `(from: 1)` for the first"));
  }
  return last;
}

// A row above the header that names some of the columns too, and has a record under it.
std::optional<size_t> earlier_header(const View& view, const Header& header,
                                     const TableSpec& spec) {
  const std::vector<std::string> wanted = loose_wanted_names(spec);
  std::optional<size_t> found;
  bool is_complete = false;
  for (size_t row = 0; row < header.first_row; ++row) {
    const std::vector<Cell> cells = view.row(row);
    if (is_empty_or_comment(cells, header.margin, spec.options)) continue;
    const bool has_number = std::ranges::any_of(cells, is_numeric);
    const bool is_wide = filled_cells(cells) > 1 && !is_merged_title(view, row);
    if (found && (is_complete || (is_wide && has_number))) return found;
    const Header rival = header_at(view, row, row + 1, wanted);
    if (rival.matches == 0 || (has_number && rival.matches == 1) || !is_wide) continue;
    found = row;
    is_complete = rival.matches > 1 && has_required_columns(rival, spec);
  }
  return {};
}

void refuse_earlier_header(const View& view, const Header& header, const TableSpec& spec) {
  const std::optional<size_t> earlier = earlier_header(view, header, spec);
  if (!earlier) return;
  throw Error(
      located(error(fmt::format("{} has two headers with columns of `{}`, so it holds two tables",
                                view.sheet().name, spec.name)),
              view.places()(*earlier, {}))
          .at(spec.declared)
          .note(fmt::format("the second is at {}", view.places()(header.first_row, {}).name))
          .suggest(fmt::format(
              "give both the same columns, or say which to read: add `(header: {})` after "
              "the file's name for the second, or a range such as `(cells: \"A1:F15\")`",
              view.rows_before() + header.first_row + 1)));
}

}  // namespace

Header find_header(const View& view, const TableSpec& spec) {
  if (is_headerless(spec.options)) return unnamed_header(view, spec.options);
  const std::vector<std::string> wanted = loose_wanted_names(spec);
  if (!spec.options.header) {
    return spec.options.grid ? search_top_of_grid(view)
                             : search_by_names(view, wanted, spec.options.skip);
  }
  const auto [first, last] = *spec.options.header;
  if (first < 1 || last < first) return {};
  // Rows are numbered as in the file. A number too low for that counts from the top of `cells:`.
  const size_t before = static_cast<size_t>(first) > view.rows_before() ? view.rows_before() : 0;
  if (last - before > view.height()) return {};
  return header_at(view, first - 1 - before, last - before, wanted);
}

Header require_header(const View& view, const TableSpec& spec) {
  Header header = find_header(view, spec);
  if (is_headerless(spec.options)) {
    const size_t last_position = require_positions(spec);
    if (header.names.empty() && last_position <= kMostAssumedColumns) {
      header.names.resize(last_position);
    }
    return header;
  }
  if (!spec.options.header && !spec.options.grid) refuse_earlier_header(view, header, spec);
  if (header.end_row > 0) return header;
  const std::string& name = view.sheet().name;
  if (view.sheet().rows.empty()) {
    throw Error(error(fmt::format("{} is empty", name))
                    .at(spec.declared)
                    .suggest("a table with no rows still needs a row that names its columns"));
  }
  if (spec.options.header) {
    throw Error(
        error(fmt::format("{} has no row {} to be its header", name, spec.options.header->last))
            .at(spec.declared)
            .suggest("correct `header:`, or leave it out to have the header found"));
  }
  throw Error(
      error(spec.options.cells ? fmt::format("{} has no header in `{}`", name, *spec.options.cells)
                               : fmt::format("{} has no header", name))
          .at(spec.declared)
          .suggest(fmt::format("one of its first {} rows must name the columns; give the number "
                               "of a later one with `header:`",
                               kHeaderSearchRows)));
}

Header likeliest_header(const View& view, const TableSpec& spec) {
  return search_by_names(view, loose_wanted_names(spec), 0);
}

ColumnFinder::ColumnFinder(const std::vector<std::string>& names) : names_(names) {
  for (size_t position = 0; position < names.size(); ++position) {
    by_loose_name_[loose_name(names[position])].push_back(position);
  }
}

std::vector<size_t> ColumnFinder::find(const ColumnSpec& column) const {
  if (column.position) {
    if (*column.position < 1 || *column.position > std::ssize(names_)) return {};
    return {static_cast<size_t>(*column.position - 1)};
  }
  const std::string& name = wanted_name(column);
  const auto alike = by_loose_name_.find(loose_name(name));
  if (alike == by_loose_name_.end()) return {};
  std::vector<size_t> exact = alike->second;
  std::erase_if(exact, [&](size_t position) { return names_[position] != name; });
  return exact.empty() ? alike->second : exact;
}

bool has_required_columns(const Header& header, const TableSpec& spec) {
  const ColumnFinder finder(header.names);
  return std::ranges::all_of(spec.columns, [&](const ColumnSpec& column) {
    return column.fallback || is_supplied(column, spec.options) || !finder.find(column).empty();
  });
}

}  // namespace tare::io
