// Drafts the declaration of one surveyed table.
#pragma once

#include <string>

#include "runtime/init/draft.h"
#include "runtime/init/outline.h"

namespace tare::init {

// The draft points into `found`.
Draft draft_table(const io::FoundTable& found, const Outline& outline, const std::string& name);

}  // namespace tare::init
