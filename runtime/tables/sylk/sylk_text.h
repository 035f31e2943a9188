// Reads the fields and the escapes of SYLK's records.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tare::io {

// The first is the record's kind. A doubled `;` is part of a field.
// `starts` gains where each starts in the line, at its `;`.
std::vector<std::string> split_record(std::string_view line, std::vector<size_t>* starts = nullptr);

// The text that a field's value stands for, without its quotes and escapes.
std::string sylk_text(std::string_view value);

}  // namespace tare::io
