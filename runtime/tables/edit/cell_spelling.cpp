// Takes each choice of spelling from the old cell, where that shows one.
#include "runtime/tables/edit/cell_spelling.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/tables/cells/list_text.h"
#include "runtime/tables/cells/number_text.h"
#include "runtime/tables/write/spelling.h"
#include "support/json/json.h"
#include "support/text/strings.h"
#include "support/values/value_text.h"

namespace tare::io {
namespace {

constexpr std::string_view kAllDigits = "0123456789";

// What stands between the thousands of a number, if anything does.
std::string_view thousands_mark_of(std::string_view number, char mark) {
  number.remove_prefix(std::min(number.find_first_of(kAllDigits), number.size()));
  take_digits(number);
  const std::string_view between = number.substr(0, number.find_first_of(kAllDigits));
  const bool is_other =
      between.find_first_of(std::string{mark, '/', 'e', 'E'}) != std::string_view::npos;
  return is_other || between.size() == number.size() ? std::string_view() : between;
}

std::string with_thousands(std::string number, std::string_view between) {
  if (number.find('e') != std::string::npos) return number;
  const size_t first = std::min(number.find_first_of(kAllDigits), number.size());
  for (size_t at = std::min(number.find_first_not_of(kAllDigits, first), number.size());
       at > first + 3;)
    number.insert(at -= 3, between);
  return number;
}

std::string number_like(std::string_view old, double number, const CellEdit& edit) {
  const ColumnSpec& column = edit.column;
  const char mark = edit.place.site.mark;
  // The `%` or the measure, with any space before it.
  std::string_view ending;
  const std::string_view sign = old.ends_with('%') ? "%" : std::string_view(column.measure);
  if (!sign.empty() && old.ends_with(sign)) {
    const std::string_view digits = trim(old.substr(0, old.size() - sign.size()));
    if (parse_number(digits, mark)) ending = old.substr(digits.size());
  }
  // A bare 1.5 in a percent column is refused, as it may have meant 1.5%.
  if (column.kind == CellKind::Percent && std::fabs(number) > 1 && ending.empty()) ending = "%";
  if (column.scale || !std::isfinite(number)) ending = {};
  const bool percent = ending.ends_with('%');
  std::string text = readable_number(stored_amount(number, column), {.percent = percent});
  if (percent) text.pop_back();
  if (edit.shows_mark) text = with_clear_point(text);
  std::ranges::replace(text, '.', mark);
  const bool keeps_groups = !edit.shows_mark && !column.list &&
                            parse_number(old.substr(0, old.find_last_of(kAllDigits) + 1), mark);
  if (keeps_groups) text = with_thousands(text, thousands_mark_of(old, mark));
  return text.append(ending);
}

std::string flag_like(std::string_view old, bool flag) {
  constexpr auto kWords = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"yes", "no"}, {"y", "n"}, {"1", "0"}, {"on", "off"}});
  const std::string folded = fold_case(old);
  std::string word = flag ? "true" : "false";
  for (const auto& [yes, no] : kWords) {
    if (folded == yes || folded == no) word = flag ? yes : no;
  }
  const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  for (size_t at = 0; at < word.size() && !old.empty(); ++at) {
    if (is_capital(at == 0 ? old.front() : old.back()))
      word[at] = static_cast<char>(word[at] - 'a' + 'A');
  }
  return word;
}

std::string list_like(std::string_view old, const List& items, const CellEdit& edit) {
  const bool in_round = old.starts_with('(') && (is_unreal_array(old) || parse_text_array(old));
  const bool in_square = old.starts_with('[') && old.ends_with(']');
  const bool has_commas = edit.place.site.mark == ',' && is_amount(edit.column.kind) &&
                          (!(in_round || in_square) || old.find(';') != std::string_view::npos);
  const std::string_view inside = in_round || in_square ? old.substr(1, old.size() - 2) : old;
  const std::string_view separators = has_commas ? ";|" : kListSeparators;
  const size_t first = inside.find_first_of(separators);
  std::string separator = (in_round || in_square) && !has_commas ? "," : ";";
  if (first != std::string_view::npos && !inside.starts_with('"'))
    separator = inside.substr(first, inside.substr(first + 1).starts_with(' ') ? 2 : 1);
  std::vector<std::string> texts;
  for (const Value& item : items)
    texts.push_back(item.is<Missing>() ? ""
                                       : spelled_like(trim(inside.substr(0, first)), item, edit));
  const bool quotes =
      inside.starts_with('"') || (in_square && edit.column.kind == CellKind::Text) ||
      std::ranges::any_of(texts, [&](const std::string& text) {
        return text.empty() || text.find_first_of(separators) != std::string::npos ||
               text.front() == '[' || text.front() == '(' ||
               (in_round && text.find(' ') != std::string::npos);
      });
  if (quotes) separator = inside.find("\", \"") == std::string_view::npos ? "," : ", ";
  std::string list;
  for (size_t at = 0; at < texts.size(); ++at) {
    if (at > 0) list += separator;
    list += !quotes ? texts[at] : items[at].is<Missing>() ? "null" : to_json(texts[at]);
  }
  if (in_round) return '(' + list + ')';
  return in_square || quotes ? '[' + list + ']' : list;
}

}  // namespace

double stored_amount(double number, const ColumnSpec& column) {
  return number / column.scale.value_or(1);
}

std::string spelled_like(std::string_view old, const Value& value, const CellEdit& edit) {
  if (value.is<double>()) return number_like(old, value.as<double>(), edit);
  if (value.is<bool>()) return flag_like(old, value.as<bool>());
  if (value.is<std::string>()) return value.as<std::string>();
  if (value.is<List>()) return list_like(old, value.as<List>(), edit);
  if (value.is<Dice>()) {
    Dice dice = value.as<Dice>();
    dice.bonus = stored_amount(dice.bonus, edit.column);
    std::string text = exact_dice(dice);
    std::ranges::replace(text, '.', edit.place.site.mark);
    return text;
  }
  const std::vector<std::string>& placeholders = edit.table->options.missing;
  return placeholders.empty() ? "" : placeholders.front();
}

std::string guarded_like(std::string_view old, const CellEdit& edit) {
  const std::string text = spelled_like(old, edit.value, edit);
  const bool is_text = !edit.value.is<Missing>() &&
                       (edit.column.kind == CellKind::Text || edit.column.kind == CellKind::Choice);
  return is_text && needs_guard(text) ? '\'' + text : text;
}

}  // namespace tare::io
