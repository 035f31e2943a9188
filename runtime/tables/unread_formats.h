// The well-known formats that Tare does not read. Taken for CSV, one of them would give puzzling
// messages, or worse, none.
#pragma once

#include <optional>

#include "support/diagnostics/diagnostic.h"

namespace tare::io {

// Says what the file is, if its ending is that of such a format.
std::optional<Diagnostic> unread_format(const std::string& path, std::string_view ending);

// Whether it is one that holds nothing but tables.
bool is_unread_table(std::string_view ending);

}  // namespace tare::io
