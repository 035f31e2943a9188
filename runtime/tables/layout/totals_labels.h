// The words that call a row a total, an average or the like, in many languages.
#pragma once

#include <cstdint>
#include <string_view>

namespace tare::io {

enum Figure : uint8_t { kSum = 1, kMean = 2, kMedian = 4, kLeast = 8, kGreatest = 16, kCount = 32 };

// Every `Figure` that a word in the label may name.
int figures_named(std::string_view label);

// The `Figure` that the whole label names, if hardly any record would be called that; otherwise 0.
int figure_plainly_named(std::string_view label);

}  // namespace tare::io
