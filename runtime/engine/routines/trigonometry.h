// Sines, cosines and arctangents within 1 ULP, with the same bits on every processor.
#pragma once

#include "runtime/engine/core/engine.h"

namespace tare::routines {

// Runs `Sin`, `Cos` or `Atan2`. Without `vectors`, it uses only what every processor has.
void run_trigonometry(kernel::Routine routine, const RoutineBatch& batch, bool vectors = true);

}  // namespace tare::routines
