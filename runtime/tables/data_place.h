// Takes apart a place in a data file, for the tools that link to it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tare::io {

struct FileLine {
  std::string file;
  uint32_t line = 0;  // 0 for the file as a whole, as in a workbook
};

// From "units.csv:14", "units.json:3:7", "units.json:3, record a:b" or "units.xlsx, Units!C14".
// Nothing if no such file is there.
std::optional<FileLine> file_line_of(std::string_view place);

}  // namespace tare::io
