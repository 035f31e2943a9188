// Finds cells among the tables.
#include "runtime/formulas/mapping.h"

#include <algorithm>

namespace tare::formulas {

std::optional<size_t> MappedTable::record_at(size_t line) const {
  const auto found = std::ranges::lower_bound(lines, line);
  if (found == lines.end() || *found != line) return {};
  return found - lines.begin();
}

const MappedTable* Mapping::table_with(CellId cell) const {
  for (const MappedTable& table : tables) {
    if (table.sheet == cell.sheet && table.fields.contains(table.field_of(cell.address)) &&
        table.record_at(table.line_of(cell.address)))
      return &table;
  }
  return nullptr;
}

}  // namespace tare::formulas
