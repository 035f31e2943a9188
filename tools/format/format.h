// Lays a rule file out in Tare's one style.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/source.h"

namespace tare {

// The whole text, formatted, with "\n" for line ends as in any `Source`. Nothing, with the reason
// in `diagnostics`, if it has syntax errors or if its syntax tree or comments would change.
std::optional<std::string> format_source(const std::shared_ptr<const Source>& source,
                                         Diagnostics& diagnostics);

// The same for the bytes of a file, which keeps its byte-order mark, and Windows line ends if its
// first line has one.
std::optional<std::string> format_file(std::string name, std::string_view bytes,
                                       Diagnostics& diagnostics);

}  // namespace tare
