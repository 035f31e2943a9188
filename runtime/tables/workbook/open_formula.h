// Respells the formulas of an `.ods` file, so that one parser serves both kinds of workbook.
#pragma once

#include <string>
#include <string_view>

namespace tare::io {

// `of:=SUM([$Units.B2:.B7];1)` gives `SUM(Units!B2:B7,1)`.
std::string in_excel_notation(std::string_view formula);

// The same for a reference without its brackets.
std::string excel_reference(std::string_view reference);

}  // namespace tare::io
