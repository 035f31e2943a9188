// Tells the results of a sheet's formulas from what programs that cannot calculate store for them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/tables/layout/sheet_builder.h"

namespace tare::io {

enum class StoredResult : uint8_t { Absent, Zero, EmptyText, NonZero, Other };

// From a cell's `t` and its `v`, if it has one.
StoredResult classify_result(std::string_view type, std::optional<std::string_view> value);

class FormulaResults {
 public:
  // `spill` is the range that an array formula fills.
  void add(Address at, std::string_view formula, StoredResult result,
           const std::optional<CellRange>& spill);
  // Makes each cell that was never worked out an `Uncalculated` one. Where the file asks to be
  // calculated, a zero or an empty text is believed only among other results.
  void mark_uncalculated(SheetBuilder& sheet, bool awaits_calculation) const;

 private:
  struct Doubt {
    Address at;
    std::string shown;
    StoredResult result = StoredResult::Absent;
    std::optional<CellRange> spill;
  };
  struct Tally {
    size_t non_zeros = 0;
    size_t others = 0;
  };

  bool is_believed(const Doubt& doubt) const;

  std::vector<Doubt> doubts_;
  std::map<size_t, Tally> by_column_;
};

}  // namespace tare::io
