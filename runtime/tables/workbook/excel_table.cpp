// Reads the part that each of a sheet's tables has.
#include "runtime/tables/workbook/excel_table.h"

#include <algorithm>

#include "runtime/tables/workbook/rich_text.h"
#include "support/text/strings.h"

namespace tare::io {
namespace {

ExcelTable laid_out(const CellRange& whole, const XmlAttributes& attributes) {
  ExcelTable table{.name = std::string(attributes["displayName"]),
                   .whole = whole,
                   .data = whole,
                   .totals = whole};
  if (attributes["headerRowCount"] != "0") ++table.data.top;
  const size_t totals = parse_count(attributes["totalsRowCount"]).value_or(0);
  table.data.bottom -= std::min<size_t>(totals, 1);
  table.totals.top = table.data.bottom;
  return table;
}

}  // namespace

ExcelTables read_excel_tables(Package& package, const std::string& sheet_part) {
  ExcelTables tables;
  for (const PartLink& link : package.links_of(sheet_part)) {
    if (link.kind != "table") continue;
    ExcelTable* table = nullptr;
    size_t column = 0;
    const auto open = [&](std::string_view name, const XmlAttributes& attributes) {
      if (const auto whole = name == "table" ? parse_range(attributes["ref"]) : std::nullopt) {
        table = &(tables[fold_case(attributes["displayName"])] = laid_out(*whole, attributes));
        column = whole->left;
      } else if (name == "tableColumn" && table != nullptr) {
        table->columns.emplace(fold_case(without_escapes(attributes["name"])), column++);
      }
    };
    package.parse_if_present(link.part, {.open = open});
  }
  return tables;
}

}  // namespace tare::io
