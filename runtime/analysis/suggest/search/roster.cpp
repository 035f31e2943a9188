// Works out quantities of a roster's stats.
#include "runtime/analysis/suggest/search/roster.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace tare::suggest {
namespace {

// A rarer level would only be told its own rows' noise.
constexpr size_t kLeastRowsOfLevel = 3;
constexpr size_t kMostLevels = 64;

template <class Read>
double combined(const Quantity& quantity, const Read& read) {
  double result = quantity.is_sum ? 0 : 1;
  for (const int stat : quantity.over)
    result = quantity.is_sum ? result + read(stat) : result * read(stat);
  for (const int stat : quantity.under) result /= read(stat);
  return result;
}

template <class Item>
std::vector<Item> picked(const std::vector<Item>& items, std::span<const size_t> rows) {
  std::vector<Item> some;
  some.reserve(rows.size());
  for (const size_t row : rows) some.push_back(items[row]);
  return some;
}

}  // namespace

std::vector<size_t> Roster::rows_with_costs() const {
  std::vector<size_t> rows;
  for (size_t row = 0; row < costs.size(); ++row) {
    if (!std::isnan(costs[row])) rows.push_back(row);
  }
  return rows;
}

Roster Roster::part(std::span<const size_t> rows) const {
  Roster some{.costs = picked(costs, rows), .by_ratio = by_ratio, .makes_sense = makes_sense};
  for (const Stat& stat : stats)
    some.stats.push_back(
        {stat.column, picked(stat.values, rows), stat.is_flag, stat.lowest, stat.typical});
  for (const Grouping& grouping : groupings)
    some.groupings.push_back(
        {grouping.column, grouping.is_list, grouping.levels, picked(grouping.of_row, rows)});
  return some;
}

double Roster::value(const Quantity& quantity, size_t row) const {
  return combined(quantity, [&](int stat) { return stats[stat].values[row]; });
}

bool Roster::may_be_zero(const Quantity& quantity) const {
  const auto is_zero = [&](int stat) { return stats[stat].lowest == 0; };
  return quantity.is_sum ? std::ranges::all_of(quantity.over, is_zero)
                         : std::ranges::any_of(quantity.over, is_zero);
}

double Roster::typical(const Quantity& quantity) const {
  return with_digits(combined(quantity, [&](int stat) { return stats[stat].typical; }), 1);
}

std::vector<int> levels_with_params(const Grouping& grouping, std::span<const size_t> rows) {
  std::vector<size_t> counts(grouping.levels);
  size_t blanks = 0;
  for (const size_t row : rows) {
    for (const int level : grouping.of_row[row]) ++counts[level];
    if (grouping.of_row[row].empty()) ++blanks;
  }
  std::vector<int> levels(counts.size());
  std::iota(levels.begin(), levels.end(), 0);
  std::erase_if(levels, [&](int level) { return counts[level] < kLeastRowsOfLevel; });
  std::ranges::stable_sort(levels, std::greater(), [&](int level) { return counts[level]; });
  if (!grouping.is_list && blanks < kLeastRowsOfLevel && !levels.empty())
    levels.erase(levels.begin());
  levels.resize(std::min(levels.size(), kMostLevels));
  return levels;
}

void size_up(Stat& stat) {
  std::vector<double> sizes;
  for (const double value : stat.values) {
    if (value != 0) sizes.push_back(std::fabs(value));
  }
  stat.lowest = std::ranges::min(stat.values);
  stat.typical = sizes.empty() ? 1 : with_digits(median_of(std::move(sizes)), 1);
}

double with_digits(double value, int significant) {
  const std::string digits = fmt::format("{:.{}e}", value, significant - 1);
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace tare::suggest
