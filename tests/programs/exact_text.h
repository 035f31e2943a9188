// A result as text, with the shortest digits that give each number back: equal text, equal bits.
#pragma once

#include <fmt/format.h>

#include <string>

#include "support/values/value.h"

namespace tare::test {

inline std::string exact_text(const Value& value) {
  if (value.is<double>()) return fmt::format("{}", value.as<double>());
  if (value.is<bool>()) return value.as<bool>() ? "true" : "false";
  if (value.is<std::string>()) return '"' + value.as<std::string>() + '"';
  if (value.is<Missing>()) return "none";
  std::string text;
  for (const Value& item : value.as<List>())
    text += item.is<List>() ? "[" + exact_text(item) + "] " : exact_text(item) + " ";
  return text;
}

}  // namespace tare::test
