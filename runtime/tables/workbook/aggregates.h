// Finds the formulas that do nothing but sum up the cells above them, as totals and averages do.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/tables/layout/sheet_builder.h"
#include "runtime/tables/workbook/excel_table.h"

namespace tare::io {

class AggregateFinder {
 public:
  explicit AggregateFinder(const ExcelTables& tables) : tables_(tables) {}

  // Takes formulas from the top down. The cells that share one have the same `shared_id`, and
  // only the first has its text.
  void add(Address at, std::string_view formula, const std::string& shared_id);
  // Marks the cells found, and those in the totals rows of tables.
  void mark(SheetBuilder& sheet) const;

 private:
  // A corner of a range. A part with a `$` stays put when its formula is shared.
  struct Reference {
    Address address;
    bool fixed_row = false;
    bool fixed_column = false;

    static std::optional<Reference> parse(std::string_view text);
    Address moved(Address from, Address to) const;
  };
  struct Aggregate {
    Address origin;
    std::vector<std::pair<Reference, Reference>> ranges;
    // As `SUBTOTAL` does, it passes over the totals within its range.
    bool skips_totals = false;
  };

  Aggregate parse(Address at, std::string_view formula) const;
  bool take_aggregate(std::string_view& formula, Aggregate& into, int depth) const;
  void add_range(std::string_view argument, Aggregate& into) const;
  void add_table_column(std::string_view argument, Aggregate& into) const;
  void consider(Address at, const Aggregate& aggregate);

  const ExcelTables& tables_;
  std::map<std::string, Aggregate> shared_;
  // False for a step of a series, each of which sums up those before it.
  std::map<Address, bool> found_;
};

}  // namespace tare::io
