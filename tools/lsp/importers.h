// Finds the rule files that may import a file. It only reads their text, so some may not.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "support/platform/file_access.h"

namespace tare::lsp {

// As `files` gives it, or else as it is saved. Empty if it cannot be read.
std::string current_text(const std::string& path, const FileAccess& files);

// Adds those in the folder of `file` and the one above it.
void add_rule_files_near(const std::string& file, std::set<std::string>& found);
// Adds those at any depth, except in hidden folders.
void add_rule_files_under(const std::string& folder, std::set<std::string>& found);

// Those that name `file`, or name one that does, nearest first.
std::vector<std::string> possible_importers(const std::string& file,
                                            const std::set<std::string>& candidates,
                                            const FileAccess& files);

}  // namespace tare::lsp
