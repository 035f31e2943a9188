// Reads the record that an analysis gave, to lay it out.
#pragma once

#include <algorithm>
#include <string_view>

#include "support/values/value.h"

namespace tare::cli {

// The record must have it.
inline const Field& field_named(const Record& record, std::string_view name) {
  return *std::ranges::find(record, name, &Field::name);
}

}  // namespace tare::cli
