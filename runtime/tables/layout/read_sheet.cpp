// Hands a spreadsheet's rows to the table.
#include "runtime/tables/layout/read_sheet.h"

#include "runtime/tables/layout/sheet_rows.h"

namespace tare::io {

std::unique_ptr<TableBuilder> read_sheet(const Sheet& sheet, const FileToRead& from) {
  const std::optional<char> mark = from.spec.options.decimal;
  const RowSource source{
      .decimal = mark ? DecimalMark{*mark} : DecimalMark{'.', DecimalMark::Guessed},
      .point_if_unsure = false};
  return TableBuilder::read(from.spec, rows_of_sheet(sheet, from.spec, source), from.filter);
}

}  // namespace tare::io
