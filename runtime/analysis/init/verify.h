// Makes sure that a draft runs on all of the data, of which only the first rows were sampled.
#pragma once

#include <string>

#include "runtime/analysis/init/draft.h"
#include "support/platform/file_access.h"

namespace tare::init {

// Loosens the draft until it runs as the file `rule_path`. Throws the reader's `Error` if the data
// has a mistake that no choice of columns gets round.
void make_it_run(Draft& draft, const std::string& rule_path, const FileAccess& files);

}  // namespace tare::init
