// Finds the header by the shape of the rows, since no column is declared yet.
#include "runtime/analysis/init/outline.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <set>
#include <span>

#include "runtime/analysis/init/cell_types.h"
#include "runtime/analysis/init/names.h"
#include "runtime/tables/cells/flaw.h"
#include "runtime/tables/layout/header.h"
#include "runtime/tables/layout/row_judge.h"
#include "runtime/tables/layout/totals.h"

namespace tare::init {
namespace {

using io::Cell;
using io::filled_cells;
using io::Sheet;
using Row = std::vector<Cell>;
using Rows = std::span<const size_t>;

constexpr size_t kSampleRows = 200;
constexpr size_t kMostFooterRows = 5;
constexpr size_t kMostLabelRows = 3;
constexpr auto kCommentMarks = std::to_array<std::string_view>({"##", "//", "# "});
constexpr auto kTypeWords =
    std::to_array<std::string_view>({"int", "integer", "int32", "int64", "long", "float", "double",
                                     "number", "string", "str", "text", "bool", "boolean", "enum"});

// A merged title fills many cells with one text.
size_t distinct(const Row& row) {
  std::set<std::string_view> texts;
  for (const Cell& cell : row) {
    if (!cell.blank()) texts.insert(cell.text);
  }
  return texts.size();
}

size_t numbers_in(const Row& row) { return std::ranges::count_if(row, is_numeric); }

size_t words_in(const Row& row, std::span<const std::string_view> words) {
  return std::ranges::count_if(
      row, [&](const Cell& cell) { return std::ranges::count(words, snake_case(cell.text)) > 0; });
}

Rows sample(Rows rows) { return rows.first(std::min(rows.size(), kSampleRows)); }

std::optional<std::string> comment_mark(const Row& row) {
  for (const std::string_view mark : kCommentMarks) {
    if (!row.empty() && row.front().text.starts_with(mark)) return std::string(mark);
  }
  return {};
}

// The first row that is about as wide as most, or the names right under it if it is a subtitle.
size_t first_wide_row(const Sheet& sheet, Rows rows) {
  std::vector<size_t> widths;
  for (const size_t row : sample(rows)) widths.push_back(filled_cells(sheet.rows[row]));
  std::ranges::sort(widths);
  const size_t usual = widths[widths.size() * 3 / 4];
  for (size_t at = 0; at < std::min(rows.size(), io::kHeaderSearchRows); ++at) {
    const Row& row = sheet.rows[rows[at]];
    if (distinct(row) * 2 <= usual || comment_mark(row).value_or("##") != "##") continue;
    if (at + 1 == rows.size() || filled_cells(row) >= usual) return rows[at];
    const Row& next = sheet.rows[rows[at + 1]];
    const bool stands_apart = numbers_in(row) > 0 || rows[at + 1] > rows[at] + 1;
    if (!stands_apart || numbers_in(next) > 0 || distinct(next) <= filled_cells(row))
      return rows[at];
  }
  return rows.front();
}

// Numbers can be names too, where they count up as levels or years do.
bool holds_values(const Row& row) {
  std::vector<double> numbers;
  for (const Cell& cell : row) {
    if (const auto number = number_in(cell)) numbers.push_back(*number);
  }
  if (numbers.size() >= 3 && numbers.size() < filled_cells(row) &&
      std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end()) {
    return false;
  }
  return numbers.size() * 2 >= filled_cells(row) || std::ranges::any_of(row, [](const Cell& cell) {
           return cell.type > io::CellType::Percentage;
         });
}

// Whether the row has words above the columns of numbers, where a record would have numbers.
bool labels_columns(const Sheet& sheet, size_t row, Rows below) {
  const Row& cells = sheet.rows[row];
  if (below.empty() || numbers_in(cells) > 0) return false;
  if (words_in(cells, kTypeWords) * 2 > filled_cells(cells)) return true;
  size_t labels = 0;
  for (size_t column = 0; column < cells.size(); ++column) {
    const Cell& cell = cells[column];
    if (cell.blank() || cell.type != io::CellType::Text || io::is_placeholder(cell.text)) continue;
    labels += std::ranges::all_of(sample(below), [&](size_t other) {
      const Cell under = cell_at(sheet, other, column);
      return is_numeric(under) || (other != below.front() && under.blank());
    });
  }
  return labels >= 2;
}

// Whether `upper` names groups of the columns that `lower` names one by one.
bool groups_columns(const Row& upper, const Row& lower) {
  return distinct(upper) >= 2 && numbers_in(upper) == 0 && distinct(upper) < filled_cells(lower) &&
         words_in(lower, kTypeWords) * 2 <= filled_cells(lower);
}

// Rows of numbers just above the first wide one are records too; only titles are skipped.
void take_no_header(const Sheet& sheet, Outline& outline) {
  size_t titles_end = outline.header;
  for (; titles_end > 0; --titles_end) {
    const Row& above = sheet.rows[titles_end - 1];
    if (filled_cells(above) > 0 && numbers_in(above) == 0) break;
  }
  for (size_t row = outline.header_end; row-- > titles_end;) {
    if (filled_cells(sheet.rows[row]) > 0) outline.records.insert(outline.records.begin(), row);
  }
  outline.skip = static_cast<int>(titles_end);
  outline.header = outline.header_end = 0;
}

void take_comments(const Sheet& sheet, Outline& outline) {
  for (const size_t row : outline.records) {
    if (!outline.comment) outline.comment = comment_mark(sheet.rows[row]);
  }
  if (!outline.comment) return;
  const auto is_marked = [&, mark = *outline.comment](size_t row) {
    return cell_at(sheet, row, 0).text.starts_with(mark);
  };
  std::ranges::copy_if(outline.records, std::back_inserter(outline.commented), is_marked);
  std::erase_if(outline.records, is_marked);
}

void take_label_rows(const Sheet& sheet, Outline& outline) {
  const Row& names = sheet.rows[outline.header];
  if (outline.header > 0 && distinct(names) < filled_cells(names) &&
      groups_columns(sheet.rows[outline.header - 1], names)) {
    --outline.header;
  }
  std::vector<size_t>& records = outline.records;
  // From the lowest, since a row of descriptions may stand above a row of types.
  for (size_t count = std::min(records.size(), kMostLabelRows); count > 0; --count) {
    const size_t last = records[count - 1];
    const Rows labels = Rows(records).first(count);
    if (last != outline.header_end + count - 1 || !std::ranges::all_of(labels, [&](size_t row) {
          return labels_columns(sheet, row, Rows(records).subspan(count));
        })) {
      continue;
    }
    if (outline.header + 1 == outline.header_end && groups_columns(names, sheet.rows[labels[0]])) {
      ++outline.header_end;
    }
    outline.skip = static_cast<int>(last + 1 - outline.header_end);
    records.erase(records.begin(), records.begin() + static_cast<ptrdiff_t>(count));
    return;
  }
}

// The reader passes over them, so they have no say in the columns' types.
void take_repeated_headers(const Sheet& sheet, Outline& outline) {
  const io::View view(sheet, {});
  const FileOptions::Rows rows{static_cast<int>(outline.header + 1),
                               static_cast<int>(outline.header_end)};
  const TableSpec spec{.options = {.header = rows}};
  const io::RowJudge judge(view, io::find_header(view, spec), spec, {});
  const auto is_other = [&](size_t row) {
    return judge.judge(sheet.rows[row]).flaw == io::Flaw::OtherHeader;
  };
  std::vector<size_t>& records = outline.records;
  if (const auto other = std::ranges::find_if(records, is_other); other != records.end()) {
    outline.next_table = *other;
    records.erase(other, records.end());
  }
  std::erase_if(records, [&](size_t row) { return judge.judge(sheet.rows[row]).repeats_header; });
}

std::vector<io::TotalsRow> totals_among(const Sheet& sheet, std::span<const size_t> records) {
  return io::find_totals([&](const io::RowVisitor& visit) {
    for (const size_t row : records) visit(row, sheet.rows[row]);
  });
}

// Reading leaves out the totals that add up, but the others need a `where`.
void take_doubtful_totals(const Sheet& sheet, Outline& outline) {
  for (const io::TotalsRow& row : totals_among(sheet, outline.records)) {
    if (row.is_in_doubt) outline.footer.push_back(static_cast<size_t>(row.origin));
  }
}

void take_footer(const Sheet& sheet, Outline& outline) {
  std::vector<size_t>& records = outline.records;
  if (records.size() < 2) return;
  const Row& first = sheet.rows[records.front()];
  const size_t label_column = std::ranges::find_if_not(first, &Cell::blank) - first.begin();
  const auto unlabelled = [&](size_t row) { return cell_at(sheet, row, label_column).blank(); };
  const std::vector<io::TotalsRow> totals = totals_among(sheet, records);
  size_t end = records.size();
  for (size_t at = end - 1; at >= 1 && records.size() - at <= kMostFooterRows; --at) {
    const Row& row = sheet.rows[records[at]];
    const Cell& opening = *std::ranges::find_if_not(row, &Cell::blank);
    const bool is_total = io::mentions_totals(opening.text) &&
                          ((filled_cells(row) < filled_cells(first) && unlabelled(records[at])) ||
                           io::is_among(totals, records[at]));
    const bool is_note =
        filled_cells(row) == 1 && filled_cells(first) > 2 && records[at] > records[at - 1] + 1;
    const bool is_summary = unlabelled(records[at]) && numbers_in(row) == filled_cells(row) &&
                            filled_cells(row) + 1 < filled_cells(first);
    if (!is_total && !is_note && !is_summary) break;
    if (!unlabelled(records[at]) || std::ranges::none_of(Rows(records).first(at), unlabelled))
      end = at;
  }
  outline.footer.assign(records.begin() + static_cast<ptrdiff_t>(end), records.end());
  records.resize(end);
  if (!outline.footer.empty())
    std::erase_if(records, [&](size_t row) { return io::is_among(totals, row); });
}

}  // namespace

Cell cell_at(const Sheet& sheet, size_t row, size_t column) {
  return column < sheet.rows[row].size() ? sheet.rows[row][column] : Cell{};
}

std::optional<Outline> outline_of(const io::FoundTable& table) {
  const Sheet& sheet = table.cells;
  Outline outline;
  for (size_t row = 0; row < sheet.rows.size(); ++row) {
    if (filled_cells(sheet.rows[row]) > 0) outline.records.push_back(row);
  }
  if (outline.records.empty()) return {};
  if (!table.has_fields) outline.header = first_wide_row(sheet, outline.records);
  outline.header_end = outline.header + 1;
  std::erase_if(outline.records, [&](size_t row) { return row < outline.header_end; });
  if (!table.has_fields) {
    outline.headerless = holds_values(sheet.rows[outline.header]);
    if (outline.headerless) take_no_header(sheet, outline);
    take_comments(sheet, outline);
    if (!outline.headerless) take_label_rows(sheet, outline);
    if (!outline.headerless) take_repeated_headers(sheet, outline);
    take_footer(sheet, outline);
  } else {
    take_doubtful_totals(sheet, outline);
  }
  return outline;
}

}  // namespace tare::init
