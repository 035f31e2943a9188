// What `libtare_xlsx.so` offers: it packs sheets, laid out by its caller, as a workbook.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace tare::xlsx {

// Numbers are finite, and text is as the workbook stores it.
using CellValue = std::variant<std::monostate, double, bool, std::string>;

struct Column {
  std::string name;
  std::string number_format;  // empty for the usual one
  double width = 0;           // in characters
  bool numeric = false;
};

struct Row {
  std::vector<CellValue> cells;
  uint32_t fill = 0;  // 0xRRGGBB, or 0 for none
};

struct Sheet {
  std::string name;
  std::vector<Column> columns;
  std::vector<Row> rows;
  // By row and column: the cells whose number format is not their column's.
  std::map<std::pair<size_t, size_t>, std::string> own_formats;
};

// The module's only symbol. Gives the workbook's bytes, or else `problem` says why not. It leaves
// its own files in `folder`.
extern "C" [[gnu::visibility("default")]] void tare_xlsx_pack(const std::vector<Sheet>& sheets,
                                                              const std::string& folder,
                                                              std::string& bytes,
                                                              std::string& problem) noexcept;

}  // namespace tare::xlsx
