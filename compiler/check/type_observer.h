// Lets an editor learn the types that the checker finds.
#pragma once

#include <functional>

#include "compiler/model/type.h"
#include "support/diagnostics/source.h"

namespace tare {

// Told of each expression and each local name, even in a file with mistakes. Inside a function it
// is told once for each call.
using TypeObserver = std::function<void(Span, const Type&)>;

}  // namespace tare
