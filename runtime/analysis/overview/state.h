// What a page is told and what it asks for.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "support/json/json.h"

namespace tare::overview {

// Pieces of JSON by name, such as "checks" or "cells/units/price". Each is sent only if it changed.
using State = std::map<std::string, JsonText>;

// How a reader has arranged one table.
struct View {
  std::string sort;  // a column
  bool descending = false;
  std::string filter;
  std::string heatmap;  // a column
};
using Views = std::map<std::string, View>;

struct Sizes {
  int64_t whole_table = 0;  // a table with more rows is sampled
  int64_t sample = 0;
  int64_t failures = 0;  // of each check
  int64_t points = 0;    // of each plot
  bool every_heatmap = false;
};

inline constexpr Sizes kReportSizes = {2000, 1000, 200, 2000, true};
// All of it is worked out again for each move of a slider.
inline constexpr Sizes kLiveSizes = {500, 40, 10, 500, false};

}  // namespace tare::overview
