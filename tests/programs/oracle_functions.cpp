// The oracle's comparisons, and the built-in functions that need only their arguments' values.
#include "oracle_functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <optional>
#include <set>
#include <stdexcept>

#include "oracle_numbers.h"

namespace tare::test::oracle {
namespace {

Numbers numbers_in(const Data& items) {
  Numbers numbers;
  for (const Datum& item : items)
    if (!item.is_missing()) numbers.push_back(item.number);
  return numbers;
}

Data without_missing(const Data& all) {
  Data items;
  std::ranges::remove_copy_if(all, std::back_inserter(items), &Datum::is_missing);
  return items;
}

Datum distinct(const Data& items) {
  std::set<std::string> seen;
  Data kept;
  for (const Datum& item : items)
    if (seen.insert(key_text(item)).second) kept.push_back(item);
  return of_list(kept);
}

Datum in_order(Data items) {
  if (items.empty() || items.front().kind != Kind::Number) {
    std::ranges::stable_sort(items, [](const Datum& a, const Datum& b) { return order(a, b) < 0; });
  } else {
    std::ranges::transform(sorted(numbers_in(items)), items.begin(), of_number);
  }
  return of_list(items);
}

std::optional<Datum> list_function(std::string_view name, const Data& all, const Datum& last) {
  if (name == "length") return of_count(all.size());
  const Data items = without_missing(all);
  const auto trues = static_cast<size_t>(std::ranges::count_if(items, &Datum::is_true));
  if (name == "count") return of_count(items.size());
  if (name == "any") return of_bool(trues > 0);
  if (name == "all") return of_bool(trues == items.size());
  if (name == "distinct") return distinct(items);
  if (name == "sort") return in_order(items);
  if (name == "percentile") return of_number(percentile(numbers_in(items), exactly(last.number)));
  if (name == "share" && !items.empty())
    return of_number(divide(of_count(trues).number, of_count(items.size()).number));
  if (const auto total = number_aggregate(name, numbers_in(items))) return of_number(*total);
  return std::nullopt;
}

// Random programs change the case of ASCII letters only.
std::optional<Datum> text_function(std::string_view name, std::string text,
                                   const std::string& part) {
  if (name == "contains") return of_bool(text.find(part) != std::string::npos);
  if (name == "starts_with") return of_bool(text.starts_with(part));
  if (name == "ends_with") return of_bool(text.ends_with(part));
  if (name == "split") return of_list(split(text, part));
  if (name == "length")
    return of_count(std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
  if (name == "trim") {
    text.erase(text.find_last_not_of(' ') + 1);
    return of_text(text.erase(0, text.find_first_not_of(' ')));
  }
  if (name != "lower" && name != "upper") return std::nullopt;
  for (char& letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    letter = static_cast<char>(name == "lower" ? std::tolower(byte) : std::toupper(byte));
  }
  return of_text(text);
}

}  // namespace

int order(const Datum& a, const Datum& b) {
  if (a.kind == Kind::Number) return compare(a.number, b.number);
  if (a.kind == Kind::Bool) return static_cast<int>(a.truth) - static_cast<int>(b.truth);
  if (a.kind == Kind::Row) return static_cast<int>(a.row) - static_cast<int>(b.row);
  const auto* choices = a.choices != nullptr ? a.choices : b.choices;
  if (choices == nullptr) return a.text.compare(b.text);
  return static_cast<int>(std::ranges::find(*choices, a.text, &syntax::Name::text) -
                          std::ranges::find(*choices, b.text, &syntax::Name::text));
}

std::string key_text(const Datum& datum) {
  if (datum.kind == Kind::Number) return fmt::format("{}", to_twelve_digits(datum.number));
  if (datum.kind == Kind::Bool) return datum.truth ? "true" : "false";
  return datum.kind == Kind::Row ? std::to_string(datum.row) : datum.text;
}

Data split(std::string_view text, std::string_view separator) {
  Data pieces;
  if (text.empty()) return pieces;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    pieces.push_back(of_text(std::string(text.substr(0, end))));
    text.remove_prefix(end + separator.size());
  }
  pieces.push_back(of_text(std::string(text)));
  return pieces;
}

Datum built_in(std::string_view name, const Data& arguments) {
  const Datum& first = arguments.front();
  const Datum& last = arguments.back();
  if (name == "present") return of_bool(!first.is_missing());
  if (std::ranges::any_of(arguments, &Datum::is_missing)) return {};
  if (name == "position") return of_count(first.row + 1);
  if (name == "rank") {
    const auto is_ahead = [&](Number other) { return compare(other, first.number) > 0; };
    return of_count(1 + std::ranges::count_if(numbers_in(*last.items), is_ahead));
  }
  std::optional<Datum> result;
  if (first.kind == Kind::List) {
    result = list_function(name, *first.items, last);
  } else if (first.kind == Kind::Text) {
    result = text_function(name, first.text, last.text);
  } else if (const auto number = number_function(name, numbers_in(arguments))) {
    result = of_number(*number);
  }
  if (!result) throw std::logic_error(fmt::format("the oracle does not know `{}`", name));
  return *result;
}

}  // namespace tare::test::oracle
