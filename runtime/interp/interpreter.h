// The engine that starts at once: it runs each operation over a batch of lanes at a time.
#pragma once

#include <memory>

#include "runtime/base/engine.h"

namespace tare {

std::unique_ptr<Engine> make_interpreter();

}  // namespace tare
