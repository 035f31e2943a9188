// Walks from formula to formula, visiting each once.
#include "runtime/formulas/dependencies.h"

#include <algorithm>
#include <set>
#include <utility>

namespace tare::formulas {
namespace {

Area whole_sheet(size_t sheet) { return {sheet, {}, {io::kSheetRows - 1, io::kSheetColumns - 1}}; }

// `INDIRECT` of a cell reads what that cell's text names, until the cell itself changes.
std::optional<Area> indirect_target(Book& book, const Node& call, CellId cell) {
  if (call.operands.size() != 1) return {};
  const Node& name = call.operands.front();
  if (name.kind == NodeKind::Text) return book.area_named(name.text, cell);
  if (name.kind != NodeKind::Reference) return {};
  const Area area = area_of(name.reference, cell.address);
  return book.area_named(book.saved({area.sheet, area.first}).text, cell);
}

void add_precedents(Book& book, const Node& node, CellId cell, std::vector<Area>& areas) {
  if (node.kind == NodeKind::Reference)
    return areas.push_back(area_of(node.reference, cell.address));
  // These read only where cells are.
  if (node.is_call("ROW") || node.is_call("COLUMN") || node.is_call("ROWS") ||
      node.is_call("COLUMNS"))
    return;
  const size_t first = areas.size();
  for (const Node& operand : node.operands) add_precedents(book, operand, cell, areas);
  const std::optional<Area> target =
      node.is_call("INDIRECT") ? indirect_target(book, node, cell) : std::nullopt;
  if (target) {
    areas.push_back(*target);
  } else if (node.kind == NodeKind::Unreadable || node.is_call("INDIRECT")) {
    for (size_t sheet = 0; sheet < book.sheet_count(); ++sheet) areas.push_back(whole_sheet(sheet));
  } else if (node.is_call("OFFSET") || (node.kind == NodeKind::Operator && node.text == ":")) {
    areas.push_back(whole_sheet(first < areas.size() ? areas[first].sheet : cell.sheet));
  }
}

// The formula cells that a walk has yet to reach.
class Unvisited {
 public:
  explicit Unvisited(Book& book) : book_(book) {}

  void take(const Area& area, std::vector<CellId>& into) {
    const auto [entry, is_new] = by_sheet_.try_emplace(area.sheet);
    Cells& cells = entry->second;
    if (is_new) {
      for (const io::FormulaCell& one : book_.sheet(area.sheet).formulas)
        cells.emplace(one.address.column, one.address.row);
    }
    auto at = cells.lower_bound({area.first.column, area.first.row});
    while (at != cells.end() && at->first <= area.last.column) {
      const auto [column, row] = *at;
      if (row < area.first.row || row > area.last.row) {
        at = cells.lower_bound({row < area.first.row ? column : column + 1, area.first.row});
      } else {
        into.push_back({area.sheet, {row, column}});
        at = cells.erase(at);
      }
    }
  }

 private:
  using Cells = std::set<std::pair<size_t, size_t>>;  // column, row

  Book& book_;
  std::map<size_t, Cells> by_sheet_;
};

}  // namespace

std::vector<Area> precedents(Book& book, CellId cell) {
  std::vector<Area> areas;
  const ResolvedFormula* formula = book.formula(cell);
  if (formula == nullptr) return areas;
  if (formula->written->fills_several) cell.address = formula->written->origin;
  add_precedents(book, formula->tree, cell, areas);
  return areas;
}

Precedents::Precedents(Book& book, const std::vector<CellId>& results) {
  Unvisited unvisited(book);
  for (size_t result = 0; result < results.size(); ++result) {
    std::vector<CellId> left;
    unvisited.take({results[result].sheet, results[result].address, results[result].address}, left);
    while (!left.empty()) {
      const CellId cell = left.back();
      left.pop_back();
      for (const Area& area : precedents(book, cell)) {
        const bool is_new = area.is_cell()
                                ? cells_.emplace(CellId{area.sheet, area.first}, result).second
                                : ranges_.emplace(area, result).second;
        if (is_new) unvisited.take(area, left);
      }
    }
  }
}

std::optional<size_t> Precedents::first_resting_on(CellId cell) const {
  std::optional<size_t> first;
  if (const auto found = cells_.find(cell); found != cells_.end()) first = found->second;
  for (const auto& [range, result] : ranges_) {
    if (range.contains(cell)) first = std::min(result, first.value_or(result));
  }
  return first;
}

}  // namespace tare::formulas
