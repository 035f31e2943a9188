// Goes through every reference of every formula.
#include "runtime/analysis/init/workbook/usage.h"

#include <algorithm>

namespace tare::init {
namespace {

void note_references(const formulas::Node& node, CellId cell, bool is_repeated, Usage& usage) {
  for (const formulas::Node& operand : node.operands)
    note_references(operand, cell, is_repeated, usage);
  if (node.kind != formulas::NodeKind::Reference) return;
  const Area area = formulas::area_of(node.reference, cell.address);
  if (!area.is_cell()) {
    usage.ranges.insert(area);
    return;
  }
  const CellId target{area.sheet, area.first};
  usage.cells.insert(target);
  const bool is_own_row = target.address.row == cell.address.row;
  if (node.reference.top.fixed || (!is_repeated && !is_own_row)) usage.pointed_at.insert(target);
}

}  // namespace

bool Usage::overlaps_range(const Area& area) const {
  return std::ranges::any_of(ranges, [&](const Area& range) {
    return range.sheet == area.sheet && range.height() > 1 && range.first.row <= area.last.row &&
           range.last.row >= area.first.row && range.first.column <= area.last.column &&
           range.last.column >= area.first.column;
  });
}

std::vector<CellId> formula_cells(Book& book, size_t sheet) {
  std::vector<CellId> cells;
  for (const io::FormulaCell& cell : book.sheet(sheet).formulas)
    cells.push_back({sheet, cell.address});
  return cells;
}

Usage survey_usage(Book& book) {
  Usage usage;
  for (size_t sheet = 0; sheet < book.sheet_count(); ++sheet) {
    for (const CellId cell : formula_cells(book, sheet)) {
      const formulas::ResolvedFormula& formula = *book.formula(cell);
      const auto is_copied_to = [&](size_t row) {
        const formulas::ResolvedFormula* other = book.formula({sheet, {row, cell.address.column}});
        return other != nullptr && other->shape == formula.shape;
      };
      note_references(formula.tree, cell,
                      is_copied_to(cell.address.row - 1) || is_copied_to(cell.address.row + 1),
                      usage);
    }
  }
  return usage;
}

}  // namespace tare::init
