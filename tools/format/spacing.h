// Which neighbours on a line have a space between them.
#pragma once

#include "grammar/parser/node.h"

namespace tare::format {

// The innermost node around a token tells `a - b` from `-b`, and `f(x)` from `x (step: 1)`.
struct OwnedToken {
  const parser::Token* token = nullptr;
  parser::NodeKind owner = parser::NodeKind::Invalid;
};

bool spaced(OwnedToken left, OwnedToken right);

}  // namespace tare::format
