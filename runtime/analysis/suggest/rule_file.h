// The rules that `suggest` writes.
#pragma once

#include <string>

#include "runtime/analysis/suggest/readings.h"
#include "runtime/analysis/suggest/search/form.h"

namespace tare::suggest {

// As `tare fmt` would leave them. They import the model's file, as seen from a file at `path`, or
// from beside it if that is empty. `about` is a sentence for their first comment.
std::string rule_file_text(const Model& model, const Readings& readings, const Pricing& pricing,
                           const std::string& about, const std::string& path);

// Throws `Error` unless the path is free, or holds what an earlier `suggest` wrote.
void require_replaceable(const std::string& path);

}  // namespace tare::suggest
