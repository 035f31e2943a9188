// Spells each value so that it is read back as the same.
#include "runtime/tables/write/spelling.h"

#include <algorithm>
#include <cmath>

#include "runtime/tables/cells/list_text.h"
#include "runtime/tables/cells/number_text.h"
#include "runtime/tables/write_table.h"
#include "support/text/strings.h"
#include "support/values/value_text.h"

namespace tare::io {
namespace {

// Whether the item would be read back the same from between separators.
bool can_stand_bare(const Value& item) {
  if (!item.is<std::string>()) return !item.is<Missing>() && !item.is<List>() && !item.is<Record>();
  const auto& text = item.as<std::string>();
  return !text.empty() && !text.starts_with('[') && trim(text).size() == text.size() &&
         text.find_first_of(kListSeparators) == std::string::npos;
}

// Moves the point, since multiplying by 100 could change the last digit.
std::string exact_percentage(double number) {
  const std::string sign = number < 0 ? "-" : "";
  std::string digits = exact_number(number).substr(sign.size());
  const size_t exponent = digits.find('e');
  if (exponent != std::string::npos) {
    const int power = std::stoi(digits.substr(exponent + 1));
    return sign + digits.substr(0, exponent + 1) + std::to_string(power + 2) + '%';
  }
  const size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  if (digits.size() > point + 2) {
    digits.insert(point + 2, ".");
  } else {
    digits.resize(point + 2, '0');
  }
  return sign + digits.substr(std::min(digits.find_first_not_of('0'), point + 1)) + '%';
}

}  // namespace

std::string spell(const Value& value, const NumberSpelling& spell_number) {
  if (value.is<double>()) return spell_number(value.as<double>());
  if (value.is<std::string>()) return value.as<std::string>();
  if (value.is<Dice>()) return exact_dice(value.as<Dice>());
  if (value.is<Missing>()) return "";
  if (!value.is<List>() || !std::ranges::all_of(value.as<List>(), can_stand_bare)) {
    return to_json(value);
  }
  std::string items;
  for (const Value& item : value.as<List>()) {
    items += (items.empty() ? "" : ";") + spell(item, spell_number);
  }
  return items;
}

std::string readable_number(double number, const Format& format) {
  return format.percent && std::isfinite(number) ? exact_percentage(number) : exact_number(number);
}

std::string with_clear_point(std::string number) {
  if (reads_both_ways(number)) number.insert(number.find_last_not_of('%') + 1, "0");
  return number;
}

}  // namespace tare::io
