// Hands a spreadsheet's rows to the table.
#include "runtime/tables/layout/read_sheet.h"

#include "runtime/tables/layout/sheet_rows.h"

namespace tare::io {

namespace {

RowSource rows_with_mark(const Sheet& sheet, const TableSpec& spec) {
  const std::optional<char> mark = spec.options.decimal;
  return rows_of_sheet(
      sheet, spec,
      {.decimal = mark ? DecimalMark{*mark} : DecimalMark{'.', DecimalMark::Guessed},
       .point_if_unsure = false});
}

}  // namespace

std::unique_ptr<TableBuilder> read_sheet(const Sheet& sheet, const FileToRead& from) {
  return TableBuilder::read(from.spec, rows_with_mark(sheet, from.spec), from.filter);
}

std::unique_ptr<TableBuilder> read_sheet(const Sheet& sheet, const FileToRead& from,
                                         const TableSpec& layout, const SheetSource& origin) {
  RowSource source = rows_with_mark(sheet, layout);
  source.is_workbook = true;
  source.has_formulas = !sheet.formulas.empty();
  auto formulas = std::make_shared<std::vector<Address>>();
  for (const FormulaCell& cell : sheet.formulas) formulas->push_back(cell.address);
  source.place = [unsourced = source.place, shared = std::make_shared<const SheetSource>(origin),
                  formulas](uint64_t row, std::optional<size_t> column) {
    Place place = unsourced(row, column);
    if (place.cell.address.on_sheet()) place.cell.source = shared;
    place.cell.holds_formula = std::ranges::binary_search(*formulas, place.cell.address);
    return place;
  };
  return TableBuilder::read(from.spec, source, from.filter);
}

}  // namespace tare::io
