// Where a cell is on a sheet, and in a workbook.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

namespace tare::io {

inline constexpr size_t kSheetRows = 1'048'576;
inline constexpr size_t kSheetColumns = 16'384;

// In an address outside a workbook, for a row or a column that is not meant or not there.
inline constexpr size_t kNoPosition = SIZE_MAX;

// Both count from 0.
struct Address {
  size_t row = 0;
  size_t column = 0;

  bool on_sheet() const { return row < kSheetRows && column < kSheetColumns; }
  auto operator<=>(const Address&) const = default;
};

struct Workbook;

// The same for the ways that rule files may spell one path.
inline std::string source_name(const std::string& path) {
  return std::filesystem::path(path).lexically_normal().generic_string();
}

// A sheet that a table or a param was read from.
struct SheetSource {
  std::string file;
  // Its place among the workbook's sheets.
  size_t sheet = 0;
  // Kept only if the sheet has formulas.
  std::shared_ptr<Workbook> book;
};

struct SourceCell {
  // Null unless the cell is in a workbook.
  std::shared_ptr<const SheetSource> source;
  Address address;
  bool holds_formula = false;
};

}  // namespace tare::io
