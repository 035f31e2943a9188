// Notes the mistakes in a batch, keeping the text only of those that may be shown.
#include "runtime/tables/table/batch.h"

#include <algorithm>
#include <utility>

namespace tare::io {
namespace {

// More than any excerpt shows.
constexpr size_t kKeptBytes = 256;

}  // namespace

Batch::Batch(const TableSpec& spec, DecimalMark decimal, bool filtered, bool notes_signs)
    : filtered_(filtered), notes_signs_(notes_signs), firm_in_column_(spec.columns.size()) {
  columns_.reserve(spec.columns.size());
  for (const ColumnSpec& column : spec.columns) {
    columns_.emplace_back(column, spec.options.missing, decimal);
  }
}

void Batch::clear() {
  for (ColumnReader& column : columns_) column.clear();
  origins_ = {};
  mistakes_ = {};
  signs_.clear();
  std::ranges::fill(firm_in_column_, 0);
  firm_rows_ = 0;
}

void Batch::note_sign(size_t column, size_t row) {
  const DecimalEvidence evidence = std::exchange(columns_[column].evidence, {});
  if (evidence != DecimalEvidence{}) signs_.push_back({row, column, evidence});
}

void Batch::refuse_row(uint64_t origin, Flaw flaw, std::string_view text) {
  if (!mistakes_.has_room(flaw, false, firm_rows_)) return;
  mistakes_.listed.push_back(
      {.origin = origin, .flaw = flaw, .text = std::string(text.substr(0, kKeptBytes))});
}

void Batch::refuse_cell(size_t column, size_t row, Flaw flaw, std::string_view text) {
  const ColumnSpec& spec = columns_[column].spec();
  if (spec.key) mistakes_.keyless_rows.push_back(row);

  // The `where` sees such a key as "" or as missing.
  const bool readable = flaw == Flaw::BlankKey && (spec.kind == CellKind::Text || spec.optional);
  const bool excusable = filtered_ && (!spec.filters || readable);
  if (!mistakes_.has_room(flaw, excusable, firm_in_column_[column])) return;
  mistakes_.listed.push_back({.origin = origins_[row],
                              .row = row,
                              .column = column,
                              .flaw = flaw,
                              .excusable = excusable,
                              .text = std::string(text.substr(0, kKeptBytes))});
}

}  // namespace tare::io
