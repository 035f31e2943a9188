// Lays a rule file out in Tare's one style.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "grammar/diagnostic.h"
#include "grammar/source.h"

namespace tare {

// The whole text, formatted, with its own kind of line end. Nothing, with the reason in
// `diagnostics`, if it has syntax errors or if its syntax tree or comments would change.
std::optional<std::string> format_source(const std::shared_ptr<const Source>& source,
                                         Diagnostics& diagnostics);

}  // namespace tare
