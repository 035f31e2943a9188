// libxlsxwriter writes 16 digits of a number, and some numbers need 17. This puts them back.
// The library has no setting for it, and only the packed sheet shows that a full disk cut it short.
#pragma once

#include <string>

#include "runtime/tables/workbook/xlsx_module.h"

namespace tare::xlsx {

inline constexpr const char* kIncomplete = "its temporary file could not be completed";

// `path` is the workbook whose sheet of that number, from 1, was made of `sheet`.
// Throws `std::runtime_error`.
void restore_digits(const std::string& path, const Sheet& sheet, size_t number);

}  // namespace tare::xlsx
