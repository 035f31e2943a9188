// A formula as a tree of the parts that a person wrote, each with its value.
#pragma once

#include "runtime/analysis/explain/explain.h"
#include "runtime/analysis/explain/walk.h"
#include "runtime/session/inquiry/inquiry.h"

namespace tare {

// Throws `Error` if `root` is a fault.
ExplainedPart tree_of(Inquiry& inquiry, const Part& root, std::string name);

}  // namespace tare
