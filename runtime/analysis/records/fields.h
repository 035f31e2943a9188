// The values of fields that hold a count, or that may have nothing to say.
#pragma once

#include <concepts>
#include <optional>
#include <string>

#include "support/values/value.h"

namespace tare::records {

inline Value count(std::integral auto number) { return static_cast<double>(number); }
inline Value or_missing(std::optional<double> number) { return number ? Value(*number) : Value(); }
inline Value or_missing(const std::string& text) { return text.empty() ? Value() : Value(text); }

// "gold per hp", "%", or "" for a plain number.
inline const char* measure_name(const Format& format) {
  return format.percent ? "%" : format.measure.c_str();
}

inline std::string level_name(bool warn) { return warn ? "warn" : "check"; }

template <class Items, class Convert>
List list_of(const Items& items, const Convert& convert) {
  List list;
  for (const auto& item : items) list.emplace_back(convert(item));
  return list;
}

}  // namespace tare::records
