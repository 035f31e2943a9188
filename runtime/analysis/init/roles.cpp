// Ranks columns by their names and their cells.
#include "runtime/analysis/init/roles.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "runtime/analysis/init/cell_types.h"
#include "runtime/analysis/init/names.h"

namespace tare::init {
namespace {

constexpr size_t kLongestKeyBytes = 80;
constexpr size_t kPairCandidates = 6;
constexpr std::array kOutlierFactors = {3, 5, 10};
constexpr ptrdiff_t kFewOutliers = 10;
// With fewer different values, a column is more likely a code or a tier than an amount.
constexpr size_t kVariedValues = 5;
// What games most often balance, in order.
constexpr auto kStatWords =
    std::to_array<std::string_view>({"hp", "health", "hit_points", "dps", "damage", "dmg", "cost",
                                     "price", "attack", "power", "speed"});

// Amounts can differ in every row by chance, so a number must look like an id or come first.
bool can_be_key(const DraftColumn& column, const Draft& draft) {
  if (column.spec.optional) return false;
  if (column.is_text()) {
    return std::ranges::all_of(
               column.cells,
               [](const io::Cell& cell) { return cell.text.size() <= kLongestKeyBytes; }) &&
           values_of(column, draft).size() == draft.rows;
  }
  return column.is_number() && (names_an_id(column.spec.name) || &column == draft.columns.data()) &&
         reads_as(CellKind::Int, column, draft);
}

bool never_repeat(const DraftColumn& first, const DraftColumn& second) {
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (size_t row = 0; row < first.cells.size(); ++row) {
    if (!seen.emplace(first.cells[row].text, second.cells[row].text).second) return false;
  }
  return true;
}

void make_key(DraftColumn& column) {
  column.spec.kind = column.is_text() ? CellKind::Text : CellKind::Int;
  column.spec.choices.clear();
  column.spec.key = true;
}

int key_rank(const DraftColumn* column) {
  const std::string& name = column->spec.name;
  if (names_an_id(name)) return 0;
  if (has_word(name, "name")) return 1;
  return has_word(name, "description") || has_word(name, "notes") ? 3 : 2;
}

}  // namespace

void choose_key(Draft& draft) {
  if (draft.rows == 0) return;
  std::vector<DraftColumn*> candidates;
  for (DraftColumn& column : draft.columns) {
    if (can_be_key(column, draft)) candidates.push_back(&column);
  }
  std::ranges::stable_sort(candidates, {}, key_rank);
  for (DraftColumn* column : candidates) {
    if (never_repeat(*column, *column)) return make_key(*column);
  }
  for (size_t second = 1; second < std::min(candidates.size(), kPairCandidates); ++second) {
    for (size_t first = 0; first < second; ++first) {
      if (!never_repeat(*candidates[first], *candidates[second])) continue;
      make_key(*candidates[first]);
      return make_key(*candidates[second]);
    }
  }
}

std::vector<const DraftColumn*> ranked_stats(const Draft& draft) {
  using Rank = std::tuple<bool, bool, ptrdiff_t, size_t>;
  std::vector<std::pair<Rank, const DraftColumn*>> ranked;
  for (const DraftColumn& column : draft.columns) {
    const std::string& name = column.spec.name;
    if (!column.is_number() || column.spec.key || names_an_id(name)) continue;
    const std::vector<io::Cell> values = values_of(column, draft);
    std::set<std::string_view> different;
    size_t above_zero = 0;
    for (const io::Cell& cell : values) {
      different.insert(cell.text);
      above_zero += number_in(cell).value_or(1) > 0;
    }
    if (above_zero * 2 <= values.size()) continue;
    // Games run words together and number them, as in `avgdmg1`.
    const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    const auto* word = std::ranges::find_if(kStatWords, [&](std::string_view stat) {
      return has_word(name, stat) || (stat.size() > 2 && stem.ends_with(stat));
    });
    const bool is_known = word != kStatWords.end();
    ranked.emplace_back(
        Rank{different.size() < std::min(kVariedValues, draft.rows / 2),
             values.size() * 2 < draft.rows, word - kStatWords.begin(), is_known ? name.size() : 0},
        &column);
  }
  std::ranges::sort(ranked);
  std::vector<const DraftColumn*> stats(ranked.size());
  std::ranges::transform(ranked, stats.begin(), [](const auto& entry) { return entry.second; });
  return stats;
}

int outlier_factor(const DraftColumn& stat, const Draft& draft) {
  std::vector<double> numbers;
  for (const io::Cell& cell : values_of(stat, draft)) {
    if (const auto number = number_in(cell, draft.decimal_mark)) numbers.push_back(*number);
  }
  if (numbers.empty()) return kOutlierFactors.front();
  std::ranges::sort(numbers);
  for (const int factor : kOutlierFactors) {
    const auto beyond = std::ranges::upper_bound(numbers, factor * numbers[numbers.size() / 2]);
    if (numbers.end() - beyond <= kFewOutliers) return factor;
  }
  return kOutlierFactors.back();
}

}  // namespace tare::init
