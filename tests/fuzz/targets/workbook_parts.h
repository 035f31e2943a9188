// Zips the XML of a workbook, since hardly any mutation of a zip file gets past its checksums.
#pragma once

#include <string>
#include <string_view>

namespace tare::fuzz {

// The text is what the first sheet's `sheetData` holds. Each form feed starts a part: its name, a
// line end and its XML. Plain ones stand in for the parts that are left out. Text that starts as a
// zip file does is taken to be one.
std::string workbook_of(std::string_view text);

// The text is what an `.ods` file's `spreadsheet` element holds.
std::string open_document_of(std::string_view text);

}  // namespace tare::fuzz
