// What a spreadsheet's number format makes of a stored number: a date, a percentage or padded
// digits.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/tables/cells/cell.h"

namespace tare::io {

struct NumberFormat {
  CellType type = CellType::Number;
  // The fewest digits that are shown before and after the point.
  size_t whole_digits = 1;
  size_t decimals = 0;
  // A `%` is shown as mere text, so that 0.5 looks like 0.5%.
  bool percent_label = false;
  // Thousands are shown apart.
  bool grouped = false;
};

// A code such as `0.0%`, `yyyy-mm-dd` or `[=0]"-";0%`, whose sections suit different values.
struct FormatCode {
  struct Section {
    NumberFormat format;
    // The values that it is for: those that compare with `bound` in one of these ways.
    bool below = true;
    bool equal = true;
    bool above = true;
    double bound = 0;
  };

  // The first that suits a value applies. With none, it is a plain number.
  std::vector<Section> sections;
  // Whether the days of a date count from 1904 rather than 1900.
  bool from_1904 = false;
};

FormatCode parse_format_code(std::string_view code);

struct ShownNumber {
  double value = 0;
  // It has no exponent and no float noise. A format may add zeros, but never rounds digits away.
  std::string_view text;
  NumberFormat format;
};

// Nothing unless `stored` is a finite number. The text lies in that or in `scratch`.
std::optional<ShownNumber> show_stored_number(std::string_view stored, const FormatCode& code,
                                              std::string& scratch);

}  // namespace tare::io
