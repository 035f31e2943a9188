// Each kind of table takes its cells before the next kind is looked for. What is left is read cell
// by cell, so a table that is missed costs only elegance.
#include "runtime/analysis/init/workbook/blocks.h"

#include <algorithm>
#include <map>

#include "runtime/analysis/init/workbook/sheet_scan.h"
#include "runtime/analysis/init/workbook/table_body.h"

namespace tare::init {
namespace {

// How far down a column without a header is looked at, for whether it belongs to the table.
constexpr size_t kRowsLookedAt = 4;

class BlockFinder {
 public:
  BlockFinder(Book& book, size_t sheet, const Usage& usage)
      : book_(book), scan_(book, sheet), usage_(usage) {
    for (const io::DefinedName& name : book.file().names) {
      const auto area = name.name.starts_with("_xlnm")
                            ? std::nullopt
                            : book.area_named(name.formula, {sheet, name.origin});
      if (area && area->sheet == sheet && area->height() > 1) named_.emplace(*area, name.name);
    }
  }

  std::vector<Block> run() {
    for (const auto& [name, table] : book_.file().tables_of(book_.file().sheets[scan_.sheet()])) {
      const io::CellRange& whole = table.whole;
      add({.area = book_.used_part(area_at(whole.top, whole.left, whole.bottom, whole.right)),
           .has_header = table.data.top > whole.top,
           .excel_table = table.name});
    }
    for_each_label([&](size_t row, size_t column) { return try_header(row, column); });
    join_across_gaps();
    for_each_label([&](size_t row, size_t column) { return try_labelled_rows(row, column, true); });
    for (const auto& [area, name] : named_) try_range(area);
    for (const Area& area : usage_.ranges) {
      if (area.sheet == scan_.sheet() && area.width() > 1) try_range(area);
    }
    for_each_label(
        [&](size_t row, size_t column) { return try_labelled_rows(row, column, false); });
    for (const Area& area : usage_.ranges) {
      if (area.sheet == scan_.sheet() && area.height() > kRowsLookedAt) try_range(area);
    }
    std::ranges::sort(blocks_, {}, &Block::area);
    return std::move(blocks_);
  }

 private:
  using enum SheetScan::Content;

  // The ends are not included.
  Area area_at(size_t top, size_t left, size_t bottom, size_t right) const {
    return {scan_.sheet(), {top, left}, {bottom - 1, right - 1}};
  }

  // `visit` gives the column to go on from.
  void for_each_label(const auto& visit) {
    for (size_t row = 0; row < scan_.height(); ++row) {
      for (size_t column = 0; column < scan_.width(row);)
        column = scan_.is_label(row, column) ? visit(row, column) : column + 1;
    }
  }

  void add(Block block) {
    block.title = scan_.title_above(block.area);
    for (const auto& [area, name] : named_) {
      const Area used = book_.used_part(area);
      if (used.first.column == block.area.first.column &&
          used.last.column == block.area.last.column &&
          used.first.row - block.area.first.row <= 1 && used.last.row + 1 >= block.area.last.row)
        block.title = name;
    }
    scan_.take(block.area);
    blocks_.push_back(std::move(block));
  }

  bool is_pointed_at(size_t row, size_t column) const {
    return usage_.pointed_at.contains({scan_.sheet(), {row, column}});
  }

  size_t filled_under(size_t row, size_t column) const {
    size_t found = 0;
    for (size_t below = row + 1; below <= row + kRowsLookedAt; ++below)
      found += scan_.at(below, column) != Empty ? 1 : 0;
    return found;
  }

  // One column of values by itself, which makes sense only with the table to its left.
  bool is_last_column(size_t row, size_t column) const {
    bool has_value = false;
    for (size_t below = row + 1; below <= row + kRowsLookedAt; ++below)
      has_value = has_value || (scan_.at(below, column) == Value && !is_pointed_at(below, column));
    return has_value && scan_.at(row, column) == Word && scan_.at(row, column + 1) == Empty &&
           filled_under(row, column + 1) == 0 && filled_under(row, column - 2) > 0;
  }

  // A label with a value beside it, as `Tick rate | 20`, is a constant that stands next to the
  // header.
  size_t end_of_header(size_t row, size_t left) const {
    size_t end = left + 1;
    for (;; ++end) {
      const SheetScan::Content next = scan_.at(row, end);
      if (next == Empty && filled_under(row, end) == 0 && !is_last_column(row, end + 1)) return end;
      if (next != Value) continue;
      const bool heads_column = end > left + 1 && !is_pointed_at(row, end) &&
                                filled_under(row, end) >= filled_under(row, left);
      if (!heads_column) return scan_.is_label(row, end - 1) ? end - 1 : end;
    }
  }

  // Names with one value each, which formulas point at one by one and never look up.
  bool is_list_of_constants(const Area& body) const {
    size_t with_values = 0;
    bool is_pointed = false;
    for (size_t column = body.first.column; column <= body.last.column; ++column) {
      bool has_value = false;
      for (size_t row = body.first.row; row <= body.last.row; ++row) {
        has_value = has_value || scan_.at(row, column) == Value;
        is_pointed =
            is_pointed || (is_pointed_at(row, column) && !scan_.cell(row, column).aggregates);
      }
      with_values += has_value ? 1 : 0;
    }
    Area labels = body;
    labels.last.column = labels.first.column;
    return with_values <= 1 && is_pointed && !usage_.overlaps_range(labels);
  }

  // Labels with their values under them, as on a page of settings.
  bool is_form(const Area& area) const {
    const size_t top = area.first.row;
    const size_t left = area.first.column;
    const size_t end = area.last.column + 1;
    const size_t third = area.height() > 2 ? scan_.filled(top + 2, left, end) : 0;
    if (scan_.count(top + 1, left, end, Word) == 0 && third > 0 &&
        scan_.count(top + 2, left, end, Word) == third &&
        scan_.own_labels(top + 2, left, end) * 2 > scan_.own_labels(top, left, end))
      return true;
    size_t cells = 0;
    size_t pointed = 0;
    for (size_t row = top; row <= area.last.row; ++row) {
      for (size_t column = left; column < end; ++column) {
        cells += scan_.at(row, column) != Empty && !scan_.cell(row, column).joins_left ? 1 : 0;
        pointed += is_pointed_at(row, column) && scan_.at(row - 1, column) == Word &&
                           !is_pointed_at(row - 1, column)
                       ? 1
                       : 0;
      }
    }
    return pointed * 4 >= cells && !usage_.overlaps_range(area);
  }

  // Units and notes, after the values of a list of constants.
  bool is_remarks(const Area& area) const {
    const size_t left = area.first.column;
    if (left == 0 || scan_.at(area.first.row, left - 1) != Value || usage_.overlaps_range(area))
      return false;
    for (size_t row = area.first.row; row <= area.last.row; ++row) {
      if (scan_.count(row, left, area.last.column + 1, Value) > 0) return false;
    }
    return true;
  }

  size_t try_header(size_t row, size_t first) {
    const size_t end = end_of_header(row, first);
    if (end <= first) return first + 1;
    size_t left = first;
    while (left > 0 && first - left < 2 && scan_.at(row, left - 1) == Empty &&
           filled_under(row, left - 1) > 1)
      --left;
    const size_t labels = scan_.own_labels(row, left, end);
    // A title, or the names of groups of columns, over the real header.
    if (scan_.own_labels(row + 1, left, end) > labels &&
        scan_.count(row + 1, left, end, Value) == 0 &&
        (labels == 1 || labels * 3 <= (end - left) * 2))
      return end;
    if (labels * 2 < end - left && !(labels > 1 && scan_.count(row, left, end, Value) > 0))
      return end;
    Block block{area_at(row, left, end_of_body(scan_, row + 1, left, end), end)};
    Area body = block.area;
    ++body.first.row;
    const size_t records = block.area.height() - 1;
    if (records == 0 ||
        (records == 1 &&
         (end - left < 2 || scan_.count(row + 1, left, end, Value) == 0 ||
          scan_.filled(row + 2, left, end) > 0 || is_pointed_at(row + 1, end - 1))) ||
        (end - left == 1 && records < 3) || is_list_of_constants(body) || is_form(block.area) ||
        is_remarks(block.area))
      return end;
    block.transposed = scan_.runs_across(block.area) && scan_.is_label(row + 1, left) &&
                       scan_.at(block.area.last.row, left) != Value;
    if (!block.transposed) block.skip = describing_rows(scan_, block.area);
    add(std::move(block));
    return end;
  }

  // An empty column may only space a table out: then what is right of it reads the same rows.
  void join_across_gaps() {
    for (size_t at = 0; at + 1 < blocks_.size();) {
      Block& left = blocks_[at];
      const Block& right = blocks_[at + 1];
      const bool is_beside = left.excel_table.empty() && right.excel_table.empty() &&
                             !left.transposed && !right.transposed &&
                             right.area.first.row == left.area.first.row &&
                             right.area.first.column == left.area.last.column + 2 &&
                             right.area.last.row <= left.area.last.row;
      if (is_beside && reads_same_row(right.area, left.area)) {
        left.area.last.column = right.area.last.column;
        blocks_.erase(blocks_.begin() + static_cast<ptrdiff_t>(at) + 1);
      } else {
        ++at;
      }
    }
  }

  static bool reads_row_in(const formulas::Node& node, CellId cell, const Area& other) {
    const formulas::Reference& cells = node.reference;
    if (node.kind == formulas::NodeKind::Reference && !cells.top.fixed && cells.top.value == 0)
      return other.contains({cells.sheet, formulas::area_of(cells, cell.address).first});
    return std::ranges::any_of(node.operands, [&](const formulas::Node& operand) {
      return reads_row_in(operand, cell, other);
    });
  }

  bool reads_same_row(const Area& readers, const Area& other) const {
    for (size_t column = readers.first.column; column <= readers.last.column; ++column) {
      const CellId cell{readers.sheet, {std::min(readers.first.row + 2, readers.last.row), column}};
      const formulas::ResolvedFormula* formula = book_.formula(cell);
      if (formula != nullptr && reads_row_in(formula->tree, cell, other)) return true;
    }
    return false;
  }

  // A range that formulas read, or that has a name, with no header over it.
  void try_range(const Area& range) {
    Area area = book_.used_part(range);
    const size_t left = area.first.column;
    const size_t end = area.last.column + 1;
    size_t bottom = area.first.row;
    while (bottom <= area.last.row && scan_.at(bottom, left) != Empty) ++bottom;
    if (bottom < area.first.row + 2 || scan_.at(area.first.row, end - 1) == Empty) return;
    area.last.row = bottom - 1;
    if (area.width() > area.height() * 2 || is_list_of_constants(area)) return;
    add({.area = area, .has_header = false});
  }

  // Rows that each start with a label: a transposed table, or one without a header.
  size_t try_labelled_rows(size_t row, size_t left, bool only_transposed) {
    size_t end = left + 1;
    while (scan_.at(row, end) == Value) ++end;
    size_t bottom = row + 1;
    while (end > left + 2 && scan_.at(row, left) == Word && scan_.at(bottom, left) == Word &&
           scan_.filled(bottom, left + 1, end) * 2 > end - left - 1)
      ++bottom;
    if (bottom == row + 1) return left + 1;
    const Area area = area_at(row, left, bottom, end);
    bool counts_up = end - left > 3;
    for (size_t column = left + 2; column < end; ++column)
      counts_up = counts_up && scan_.cell(row, column).number > scan_.cell(row, column - 1).number;
    const bool transposed = counts_up || scan_.runs_across(area);
    if (transposed || !only_transposed)
      add({.area = area, .has_header = transposed, .transposed = transposed});
    return end;
  }

  Book& book_;
  SheetScan scan_;
  const Usage& usage_;
  std::map<Area, std::string> named_;
  std::vector<Block> blocks_;
};

}  // namespace

std::vector<Block> find_blocks(Book& book, size_t sheet, const Usage& usage) {
  return BlockFinder(book, sheet, usage).run();
}

}  // namespace tare::init
