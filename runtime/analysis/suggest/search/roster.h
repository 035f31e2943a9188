// A table as the search sees it: a cost for each row, and what the cost may be made of.
#pragma once

#include <cmath>
#include <functional>
#include <span>
#include <vector>

namespace tare::suggest {

// A number for every row, in base measures.
struct Stat {
  int column = 0;  // several stats may be readings of one column
  std::vector<double> values;
  bool is_flag = false;
  // These two cover every row of the table, so that no formula fails on one that was not fitted.
  double lowest = 0;
  double typical = 1;  // a round number above 0
};

// A category, or a list of keywords.
struct Grouping {
  int column = 0;
  bool is_list = false;
  size_t levels = 0;
  std::vector<std::vector<int>> of_row;
};

// A product of stats over a product of stats, or else a sum of stats.
struct Quantity {
  std::vector<int> over;
  std::vector<int> under;
  bool is_sum = false;

  size_t size() const { return over.size() + under.size(); }
  std::vector<int> stats() const {
    std::vector<int> all = over;
    all.insert(all.end(), under.begin(), under.end());
    return all;
  }
  auto operator<=>(const Quantity&) const = default;
};

struct Roster {
  std::vector<double> costs;  // NaN for a row that is only to be priced
  // Errors are the logarithms of ratios. Otherwise they are differences, and there are no factors.
  bool by_ratio = true;
  std::vector<Stat> stats;
  std::vector<Grouping> groupings;
  // Asked of a quantity of several stats, from any thread. Empty if all do.
  std::function<bool(const Quantity&)> makes_sense;

  std::vector<size_t> rows_with_costs() const;
  // With only these rows.
  Roster part(std::span<const size_t> rows) const;

  double value(const Quantity& quantity, size_t row) const;
  // Of a quantity whose stats are none of them below 0.
  bool may_be_zero(const Quantity& quantity) const;
  double typical(const Quantity& quantity) const;
};

// Those that enough of the rows have, the commonest first. A category's commonest value is left
// out, as what the others are measured against, unless its blanks can be that.
std::vector<int> levels_with_params(const Grouping& grouping, std::span<const size_t> rows);
// Fills in `lowest` and `typical`.
void size_up(Stat& stat);
double with_digits(double value, int significant);
// There is at least one.
double median_of(std::vector<double> values);

}  // namespace tare::suggest
