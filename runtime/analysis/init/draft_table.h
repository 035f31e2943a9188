// Drafts the declaration of one sampled table.
#pragma once

#include <string>

#include "runtime/analysis/init/draft.h"
#include "runtime/analysis/init/outline.h"

namespace tare::init {

// The draft points into `found`.
Draft draft_table(const io::FoundTable& found, const Outline& outline, const std::string& name);

}  // namespace tare::init
