// What a spreadsheet's number format makes of a stored number: a date, a percentage or padded
// digits.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/io/cells/cell.h"

namespace tare::io {

struct NumberFormat {
  CellType type = CellType::Number;
  // The fewest digits that are shown before and after the point.
  size_t whole_digits = 1;
  size_t decimals = 0;
  // Of a date: whether its days count from 1904 rather than 1900.
  bool from_1904 = false;
  // A `%` is shown as mere text, so that 0.5 looks like 0.5%.
  bool percent_label = false;
  // Thousands are shown apart.
  bool grouped = false;
};

// From a code such as `0.0%` or `yyyy-mm-dd`.
NumberFormat parse_number_format(std::string_view code);

struct ShownNumber {
  double value = 0;
  // It has no exponent and no float noise. A format may add zeros, but never rounds digits away.
  std::string text;
};

// Nothing unless `stored` is a finite number.
std::optional<ShownNumber> show_stored_number(std::string_view stored, const NumberFormat& format);

}  // namespace tare::io
