// Splits lists on their separators, or reads them as JSON.
#include "runtime/io/cells/list_text.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "runtime/io/cells/text.h"

namespace tare::io {

std::optional<std::vector<std::string>> parse_text_array(std::string_view text) {
  if (!text.starts_with('[') || !text.ends_with(']')) return {};
  const auto array = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!array.is_array()) return {};
  std::vector<std::string> items;
  for (const auto& item : array) {
    if (!item.is_string()) return {};
    items.push_back(item.get<std::string>());
  }
  return items;
}

std::vector<std::string_view> split_list(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> items;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(separators), text.size());
    items.push_back(trim(text.substr(0, end)));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return items;
}

ListCommas commas_in_list(std::string_view text) {
  const size_t comma = text.find(',');
  if (comma == std::string_view::npos || comma == 0 || comma + 1 == text.size() ||
      !is_digit(text[comma - 1]) || !is_digit(text[comma + 1])) {
    return ListCommas::Separators;
  }
  if (text.find_first_of(";|") != std::string_view::npos) return ListCommas::Mixed;
  return std::ranges::count(text, ',') == 1 ? ListCommas::Lone : ListCommas::Separators;
}

}  // namespace tare::io
