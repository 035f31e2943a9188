// Spells readings as formulas. The search is given what those very formulas come to.
#include "runtime/analysis/suggest/readings.h"

#include <fmt/format.h>

#include <sstream>

#include "support/values/value_text.h"

namespace tare::suggest {

std::string Reading::stem() const {
  std::string name = (way == Way::Present ? "has_" : "") + path;
  std::ranges::replace(name, '.', '_');
  return name;
}

std::string Reading::spelled(const std::string& row) const {
  std::string text = row.empty() ? path : row + '.' + path;
  if (way == Way::Present) return fmt::format("present({})", text);
  if (way == Way::AsText && !is_list && !row.empty()) return item_key(text);
  if (way == Way::Mean) text = fmt::format("mean({})", text);
  if (way == Way::Sum) text = fmt::format("sum({})", text);
  if (way == Way::Count) text = fmt::format("count({})", text);
  if (blank.is<Missing>()) return text;
  const bool needs_measure = blank.is<double>() && blank != Value(0.0) && !row.empty();
  return fmt::format(
      "({} ?? {})", text,
      needs_measure ? amount_text(blank.as<double>(), measure) : show_value(blank, {}));
}

std::string Reading::item_key(const std::string& item) const {
  return way == Way::AsText ? fmt::format("\"{{{}}}\"", item) : item;
}

Measure Readings::measure_of(const Quantity& quantity) const {
  if (quantity.is_sum) return stats[quantity.over.front()].measure;
  Measure measure;
  for (const int stat : quantity.over) measure = measure * stats[stat].measure;
  for (const int stat : quantity.under) measure = measure / stats[stat].measure;
  return measure;
}

std::string amount_text(double number, const Measure& measure) {
  const std::string spelling = measure.spelling();
  if (spelling.empty()) return exact_number(number);
  if (spelling.find_first_of("*^") == std::string::npos)
    return exact_number(number) + ' ' + spelling;
  // A number cannot be followed by a product or a power of measures.
  std::string text = '(' + exact_number(number);
  std::istringstream words(spelling);
  const char* sign = "*";
  for (std::string word; words >> word;) {
    const size_t power = word.find('^');
    if (word == "per") {
      sign = "/";
    } else if (power != std::string::npos) {
      text += fmt::format(" {} (1 {}) ^ {}", sign, word.substr(0, power), word.substr(power + 1));
    } else if (word != "*") {
      text += fmt::format(" {} 1 {}", sign, word);
    }
  }
  return text + ')';
}

}  // namespace tare::suggest
