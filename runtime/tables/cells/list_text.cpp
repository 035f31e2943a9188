// Splits lists on their separators, or reads them as JSON.
#include "runtime/tables/cells/list_text.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/text/strings.h"

namespace tare::io {
namespace {

bool is_comma_between_digits(std::string_view text, size_t at) {
  return at > 0 && at < text.size() - 1 && text[at] == ',' && is_digit(text[at - 1]) &&
         is_digit(text[at + 1]);
}

bool starts_with_spare_zero(std::string_view text) {
  return text.size() > 1 && text[0] == '0' && is_digit(text[1]);
}

bool is_enclosed(std::string_view text, char open, char close) {
  return text.starts_with(open) && text.ends_with(close);
}

std::string_view inside(std::string_view text) { return trim(text.substr(1, text.size() - 2)); }

// Respells what JSON lacks: a last comma, Unreal's `\'`, and `none`.
std::string as_json_array(std::string_view items, bool optional_items) {
  if (items.size() > 1 && items.ends_with(',')) items.remove_suffix(1);
  std::string json = "[";
  bool quoted = false;
  while (!items.empty()) {
    if (take(items, "\\'")) {
      json += '\'';
    } else if (!quoted && optional_items && take(items, "none")) {
      json += "null";
    } else {
      const std::string_view next = items.substr(0, items.front() == '\\' ? 2 : 1);
      quoted ^= next == "\"";
      json += next;
      items.remove_prefix(next.size());
    }
  }
  return json + ']';
}

}  // namespace

std::optional<std::vector<std::string>> parse_text_array(std::string_view text,
                                                         bool optional_items) {
  const bool from_unreal = is_enclosed(text, '(', ')') && inside(text).starts_with('"');
  if (!from_unreal && !is_enclosed(text, '[', ']')) return {};
  const auto array = nlohmann::json::parse(as_json_array(inside(text), optional_items), nullptr,
                                           /*allow_exceptions=*/false);
  if (!array.is_array()) return {};
  std::vector<std::string> items;
  for (const auto& item : array) {
    if (!item.is_string() && !item.is_null()) return {};
    items.push_back(item.is_null() ? "" : item.get<std::string>());
  }
  return items;
}

bool is_unreal_array(std::string_view text) {
  if (!is_enclosed(text, '(', ')')) return false;
  const std::string_view items = inside(text);
  const auto has = [&](std::string_view letters) {
    return items.find_first_of(letters) != std::string_view::npos;
  };
  // `(X=1,Y=2)` is a struct.
  return !has("()\"=") && (has(",") || !has(" "));
}

std::vector<std::string_view> split_list(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> items;
  split_list(text, separators, items);
  return items;
}

void split_list(std::string_view text, std::string_view separators,
                std::vector<std::string_view>& items) {
  items.clear();
  while (!text.empty()) {
    const size_t end = std::ranges::find_first_of(text, separators) - text.begin();
    items.push_back(trim(text.substr(0, end)));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

ListCommas commas_in_list(std::string_view text) {
  if (!is_comma_between_digits(text, text.find(','))) return ListCommas::Separators;
  if (text.find_first_of(";|") != std::string_view::npos) return ListCommas::Mixed;
  return std::ranges::count(text, ',') == 1 ? ListCommas::Lone : ListCommas::Separators;
}

bool has_unclear_comma(std::string_view text) {
  bool between_digits = false;
  bool other_kind = false;
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    if (is_comma_between_digits(text, at)) {
      if (starts_with_spare_zero(text.substr(at + 1)) && !starts_with_spare_zero(text)) return true;
      between_digits = true;
    } else {
      other_kind |= text[at] == ';' || text[at] == '|' || text.substr(at).starts_with(", ");
    }
  }
  return between_digits && other_kind;
}

bool has_unclear_space(std::string_view text) {
  if (std::ranges::find_first_of(text, kListSeparators) != text.end()) return false;
  bool between_digits = false;
  for (size_t at = 1; at + 1 < text.size(); ++at) {
    if (text[at] != ' ' || !is_digit(text[at - 1]) || !is_digit(text[at + 1])) continue;
    if (starts_with_spare_zero(text.substr(at + 1))) return false;
    between_digits = true;
  }
  return between_digits;
}

}  // namespace tare::io
