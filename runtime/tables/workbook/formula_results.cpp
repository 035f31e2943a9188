// Weighs the evidence that a formula was worked out, a column or a spill range at a time.
#include "runtime/tables/workbook/formula_results.h"

#include <fmt/format.h>

#include "support/text/strings.h"

namespace tare::io {
namespace {

// A script may supply the result of one formula by hand, and leave 0 in all the others.
constexpr size_t kResultsThatConvince = 2;

bool is_non_zero(const Cell* cell) {
  return cell != nullptr && cell->is_number() && cell->number != 0;
}

void mark_spill(SheetBuilder& sheet, const CellRange& range, const Cell& uncalculated, bool all) {
  size_t results = 0;
  sheet.for_each_address(range,
                         [&](Address at) { results += is_non_zero(sheet.find(at)) ? 1 : 0; });
  if (!all && results >= kResultsThatConvince) return;
  sheet.for_each_address(range, [&](Address at) {
    const Cell* cell = sheet.find(at);
    if (all || cell == nullptr || (cell->is_number() && cell->number == 0)) {
      sheet.put_shared(at, uncalculated);
    }
  });
}

}  // namespace

StoredResult classify_result(std::string_view type, std::optional<std::string_view> value) {
  // Only text can be the empty result of a formula.
  if (!value) return StoredResult::Absent;
  if (value->empty()) return type == "str" ? StoredResult::EmptyText : StoredResult::Absent;
  const bool number = type.empty() || type == "n";
  if (!number && type != "str") return StoredResult::Other;
  if (value->find_first_not_of("0.") == std::string_view::npos) return StoredResult::Zero;
  return number ? StoredResult::NonZero : StoredResult::Other;
}

void FormulaResults::add(Address at, std::string_view formula, StoredResult result,
                         const std::optional<CellRange>& spill) {
  if (result == StoredResult::NonZero) ++by_column_[at.column].non_zeros;
  if (result == StoredResult::Other) ++by_column_[at.column].others;
  if (!spill && (result == StoredResult::NonZero || result == StoredResult::Other)) return;
  doubts_.push_back({at, fmt::format("={}", formula.empty() ? "..." : formula), result, spill});
}

bool FormulaResults::is_believed(const Doubt& doubt) const {
  const auto column = by_column_.find(doubt.at.column);
  if (doubt.spill || column == by_column_.end()) return false;
  const auto [non_zeros, others] = column->second;
  return non_zeros + (doubt.result == StoredResult::EmptyText ? others : 0) >= kResultsThatConvince;
}

void FormulaResults::mark_uncalculated(SheetBuilder& sheet, bool awaits_calculation) const {
  for (const Doubt& doubt : doubts_) {
    const bool absent = doubt.result == StoredResult::Absent;
    if (!absent && (!awaits_calculation || is_believed(doubt))) continue;
    const Cell uncalculated{sheet.keep(trim(doubt.shown)), CellType::Uncalculated};
    if (doubt.spill) {
      mark_spill(sheet, *doubt.spill, uncalculated, absent);
    } else {
      sheet.put_shared(doubt.at, uncalculated);
    }
  }
}

}  // namespace tare::io
