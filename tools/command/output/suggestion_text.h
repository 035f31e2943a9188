// What `suggest` found, as a person reads it.
#pragma once

#include <string>

#include "support/values/value.h"
#include "tools/command/output/style.h"

namespace tare::cli {

std::string suggestion_text(const Record& found, Style style);

}  // namespace tare::cli
