// Looks where a reader would: left, up, further left, and then right.
#include "runtime/analysis/init/workbook/form_labels.h"

#include <algorithm>
#include <array>

#include "runtime/analysis/init/names.h"
#include "runtime/tables/cells/number_text.h"

namespace tare::init {
namespace {

constexpr size_t kFarthestLabel = 8;
constexpr size_t kFarthestSection = 30;
// As in `Damage | 10 | 18 | 25`.
constexpr size_t kValuesSharingLabel = 2;
constexpr size_t kLongestLabelInName = 40;
constexpr size_t kMostRemarks = 2;
constexpr size_t kLongestRemark = 200;

constexpr auto kPerWords =
    std::to_array<std::string_view>({"s", "sec", "second", "min", "minute", "hour", "day", "turn",
                                     "round", "tick", "level", "hit", "kill", "wave"});
// Alone they say nothing of what is measured.
constexpr auto kVagueLabels =
    std::to_array<std::string_view>({"min", "max", "low", "high", "from", "to", "base", "value"});

// "Attacks / sec" gives "attacks_per_sec".
std::string name_from_label(std::string_view words) {
  const size_t slash = words.rfind('/');
  if (slash == std::string_view::npos) return snake_case(words);
  const std::string before = snake_case(words.substr(0, slash));
  const std::string after = snake_case(words.substr(slash + 1));
  const bool is_rate = !before.empty() && std::ranges::count(kPerWords, after) > 0 &&
                       std::ranges::count(kVagueLabels, before) == 0;
  return is_rate ? before + "_per_" + after : snake_case(words);
}

}  // namespace

std::string FormLabels::words_at(CellId cell) const {
  const auto& cells = book_.sheet(cell.sheet).rows[cell.address.row];
  if (cell.address.column >= cells.size()) return {};
  while (cell.address.column > 0 && cells[cell.address.column].joins_left) --cell.address.column;
  const io::Cell& label = cells[cell.address.column];
  const bool is_label = label.type == io::CellType::Text && !io::is_numeric(label) &&
                        label.text != "TRUE" && label.text != "FALSE" &&
                        !book_.holds_formula(cell) && !usage_.pointed_at.contains(cell) &&
                        mapping_.table_with(cell) == nullptr && !snake_case(label.text).empty();
  return is_label ? std::string(label.text) : "";
}

bool FormLabels::is_labelled(CellId cell) const {
  return nearest_words(cell, kLeft, 1, 0) || nearest_words(cell, kUp, 1, 0);
}

std::optional<CellId> FormLabels::next_to(CellId cell, Step step) const {
  const auto [row, column] = cell.address;
  if ((step.rows < 0 && row == 0) || (step.columns < 0 && column == 0)) return {};
  return CellId{cell.sheet, {row + step.rows, column + step.columns}};
}

bool FormLabels::holds_value(CellId cell) const {
  const io::Cell saved = book_.saved(cell);
  return book_.holds_formula(cell) ||
         (!saved.blank() && words_at(cell).empty() && !snake_case(saved.text).empty()) ||
         saved.is_number();
}

std::optional<CellId> FormLabels::nearest_words(CellId from, Step step, size_t reach,
                                                size_t values) const {
  for (auto cell = next_to(from, step); cell && reach-- > 0; cell = next_to(*cell, step)) {
    if (!words_at(*cell).empty()) return cell;
    if (mapping_.table_with(*cell) != nullptr || (holds_value(*cell) && values-- == 0)) break;
  }
  return {};
}

bool FormLabels::labels_a_value(CellId words) const {
  return holds_value({words.sheet, {words.address.row, words.address.column + 1}});
}

std::string FormLabels::section_over(CellId label) const {
  size_t reach = kFarthestSection;
  for (auto cell = next_to(label, kUp); cell && reach-- > 0; cell = next_to(*cell, kUp)) {
    if (!words_at(*cell).empty() && !labels_a_value(*cell)) return name_from_label(words_at(*cell));
  }
  return {};
}

std::string FormLabels::remarks_after(CellId cell) const {
  std::string remarks;
  for (size_t step = 1; step <= kMostRemarks; ++step) {
    const CellId next{cell.sheet, {cell.address.row, cell.address.column + step}};
    if (holds_value(next) || labels_a_value(next)) break;
    const std::string words = book_.saved(next).joins_left ? "" : words_at(next);
    // After a gap, words are its note only in a column of notes.
    const auto above = next_to(next, kUp);
    if (step > 1 && remarks.empty() && (!above || words_at(*above).empty())) break;
    if (!words.empty() && words.size() <= kLongestRemark)
      remarks += (remarks.empty() ? "" : "; ") + words;
  }
  return remarks;
}

FormLabel FormLabels::label_of(CellId cell) const {
  const auto name_at = [&](std::optional<CellId> words) {
    return words ? name_from_label(words_at(*words)) : "";
  };
  const auto over = nearest_words(cell, kUp, 1, 0);
  auto left = nearest_words(cell, kLeft, over ? 1 : kFarthestLabel, kValuesSharingLabel);
  const auto label = left ? left : over;
  if (!label) {
    const auto right = nearest_words(cell, kRight, 1, 0);
    if (right && !labels_a_value(*right)) return {.own = name_at(right)};
    return {.borrowed =
                name_at(nearest_words(cell, kUp, kValuesSharingLabel + 1, kValuesSharingLabel))};
  }
  FormLabel found{.own = name_at(label)};
  if (const std::string words = words_at(*label);
      words.size() > kLongestLabelInName && words.size() <= kLongestRemark) {
    found.remarks = words;
  } else if (left) {
    found.remarks = remarks_after(cell);
  }
  if (!left) {
    found.heading = name_at(nearest_words(*label, kUp, 1, 0));
    return found;
  }
  const bool shares_label = holds_value(*next_to(cell, kLeft)) || labels_a_value(cell);
  found.heading = shares_label
                      ? name_at(nearest_words(cell, kUp, kFarthestSection, kFarthestSection))
                      : section_over(*left);
  if (std::ranges::count(kVagueLabels, found.own) == 0) return found;
  // As in `Damage | min | 10 | max | 18`.
  do {
    left = nearest_words(*left, kLeft, 2, 1);
  } while (left && std::ranges::count(kVagueLabels, name_at(left)) > 0);
  if (left && !labels_a_value(*left)) found.own = name_at(left) + '_' + found.own;
  return found;
}

}  // namespace tare::init
