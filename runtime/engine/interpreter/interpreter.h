// The engine that starts at once: it runs each operation over a batch of lanes at a time.
#pragma once

#include <memory>

#include "runtime/engine/core/engine.h"

namespace tare {

// Uses the widest vectors that this machine has, of at most `lanes` floats.
std::unique_ptr<Engine> make_interpreter(int lanes = 8);

}  // namespace tare
