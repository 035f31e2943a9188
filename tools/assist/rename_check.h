// Checks that after a renaming every name still means what it did.
#pragma once

#include <span>
#include <string>

#include "tools/assist/knowledge.h"

namespace tare::assist {

// How the edits, which give `name` to what is declared at `definition`, would change what the files
// say; empty if they would not.
std::string change_of_meaning(const Knowledge& knowledge, Span definition,
                              std::span<const Edit> edits, const std::string& name);

}  // namespace tare::assist
