// Reads `cells:` ranges, and maps a view's cells to its sheet's.
#include "runtime/tables/layout/sheet.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

constexpr size_t kLettersInAlphabet = 26;
constexpr size_t kMostLetters = 4;

size_t overlap(size_t size, size_t begin, size_t end) {
  return std::clamp(size, begin, end) - begin;
}

}  // namespace

[[gnu::flatten]] std::optional<Corner> parse_corner(std::string_view text) {
  Corner corner;
  text = trim(text);
  const auto pass_dollar = [&] {
    text.remove_prefix(!text.empty() && text.front() == '$' ? 1 : 0);
  };
  pass_dollar();
  for (size_t count = 0; count < kMostLetters && !text.empty(); ++count) {
    const int letter = text.front() - (text.front() >= 'a' ? 'a' : 'A');
    if (letter < 0 || letter >= static_cast<int>(kLettersInAlphabet)) break;
    corner.column = corner.column * kLettersInAlphabet + letter + 1;
    text.remove_prefix(1);
  }
  pass_dollar();
  const std::string_view digits = take_digits(text);
  std::from_chars(digits.data(), digits.data() + digits.size(), corner.row);
  const bool names_something = digits.empty() ? corner.column > 0 : corner.row > 0;
  if (!text.empty() || !names_something) return {};
  return corner;
}

std::optional<CellRange> parse_range(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) return {};
  const std::optional<Corner> first = parse_corner(text.substr(0, colon));
  const std::optional<Corner> last = parse_corner(text.substr(colon + 1));
  if (!first || !last) return {};
  const CellRange range{.top = std::max<size_t>(first->row, 1) - 1,
                        .left = std::max<size_t>(first->column, 1) - 1,
                        .bottom = last->row == 0 ? SIZE_MAX : last->row,
                        .right = last->column == 0 ? SIZE_MAX : last->column};
  if (range.top >= range.bottom || range.left >= range.right) return {};
  return range;
}

std::string column_letters(size_t column) {
  const auto letter = static_cast<char>('A' + column % kLettersInAlphabet);
  return (column < kLettersInAlphabet ? "" : column_letters(column / kLettersInAlphabet - 1)) +
         letter;
}

CellRange cell_range(const TableSpec& spec) {
  if (!spec.options.cells) return {};
  if (const auto range = parse_range(*spec.options.cells)) return *range;
  throw Error(error(fmt::format("`{}` is not a range of cells", excerpt(*spec.options.cells)))
                  .at(spec.declared)
                  .suggest("give its top left and bottom right cells, as in `cells: \"A5:F15\"`"));
}

std::string address_text(Address address) {
  return fmt::format("{}{}", column_letters(address.column), address.row + 1);
}

std::string range_text(const CellRange& range) {
  return fmt::format("{}:{}{}", address_text({range.top, range.left}),
                     range.right == SIZE_MAX ? "" : column_letters(range.right - 1),
                     range.bottom == SIZE_MAX ? "" : std::to_string(range.bottom));
}

const WrittenFormula* Sheet::formula_at(Address address) const {
  const auto found = std::ranges::lower_bound(formulas, address, {}, &FormulaCell::address);
  return found != formulas.end() && found->address == address ? found->formula.get() : nullptr;
}

View::View(const Sheet& sheet, const TableSpec& spec)
    : sheet_(sheet),
      range_(cell_range(spec)),
      transposed_(spec.options.transpose),
      lines_(overlap(sheet.rows.size(), range_.top, range_.bottom)),
      height_(transposed_ ? 0 : lines_) {
  // `A2:C` is open at its end, while `A:C` is whole columns.
  const std::string cells = spec.options.cells.value_or("");
  const Corner first = parse_corner(cells.substr(0, cells.find(':'))).value_or(Corner{});
  const bool is_open =
      first.row > 0 && first.column > 0 && (transposed_ ? range_.right : range_.bottom) == SIZE_MAX;
  if (is_open && !transposed_) end_at_empty_row();
  if (!transposed_ && !spec.options.grid) return;
  size_t longest = 0;
  size_t stored = 0;
  for (size_t line = 0; line < lines_; ++line) {
    longest = std::max(longest, cells_in_line(line));
    stored += cells_in_line(line);
  }
  if (transposed_) height_ = longest;
  // These two go through the whole rectangle, which two stray cells can make vast.
  if (lines_ * longest <= limits::kSheetCells + stored) {
    if (is_open && transposed_) end_at_empty_row();
    return;
  }
  throw Error(error(fmt::format("{} has more than {} blank cells within its {} and {}", sheet.name,
                                with_commas(limits::kSheetCells), counted(lines_, "row"),
                                counted(longest, "column")))
                  .at(spec.declared)
                  .suggest("delete any cells far from the table, or say where it is, as in "
                           "`cells: \"A1:F15\"`"));
}

// A formula that shows nothing still keeps its row in the table.
void View::end_at_empty_row() {
  const auto is_empty = [&](size_t row) {
    for (size_t column = 0; column < width(row); ++column) {
      if (!at(row, column).blank() || holds_formula(row, column)) return false;
    }
    return true;
  };
  size_t row = 0;
  while (row < height_ && is_empty(row)) ++row;
  while (row < height_ && !is_empty(row)) ++row;
  height_ = row;
  if (transposed_) {
    range_.right = range_.left + row;
  } else {
    lines_ = row;
  }
}

Address View::address_of(size_t row, size_t column) const {
  if (transposed_) std::swap(row, column);
  return {range_.top + row, range_.left + column};
}

size_t View::cells_in_line(size_t line) const {
  return line < lines_ ? overlap(sheet_.rows[range_.top + line].size(), range_.left, range_.right)
                       : 0;
}

size_t View::width(size_t row) const { return transposed_ ? lines_ : cells_in_line(row); }

Cell View::at(size_t row, size_t column) const {
  if (transposed_) std::swap(row, column);
  if (column >= cells_in_line(row)) return {};
  Cell cell = sheet_.rows[range_.top + row][range_.left + column];
  if (transposed_) {
    std::swap(cell.joins_above, cell.joins_left);
    cell.aggregates = cell.in_totals_row = false;
  }
  return cell;
}

std::vector<Cell> View::row(size_t row) const {
  if (!transposed_ && width(row) > 0) {
    const auto cells = std::span(sheet_.rows[range_.top + row]).subspan(range_.left, width(row));
    return {cells.begin(), cells.end()};
  }
  std::vector<Cell> cells(width(row));
  for (size_t column = 0; column < cells.size(); ++column) cells[column] = at(row, column);
  return cells;
}

std::optional<size_t> View::next_filled(size_t row, size_t column) const {
  for (const size_t end = width(row); column < end; ++column) {
    if (!at(row, column).blank()) return column;
  }
  return {};
}

std::optional<size_t> View::leftmost_filled(size_t row) const {
  std::optional<size_t> leftmost;
  for (; row < height_; ++row) {
    const std::optional<size_t> first = next_filled(row);
    if (first) leftmost = std::min(*first, leftmost.value_or(*first));
  }
  return leftmost;
}

SheetPlaces View::places() const {
  return [place = sheet_.place, range = range_, transposed = transposed_](
             std::optional<size_t> row, std::optional<size_t> column) {
    if (transposed) std::swap(row, column);
    if (row) *row += range.top;
    if (column) *column += range.left;
    return place(row, column);
  };
}

}  // namespace tare::io
