// Lowers the limits on depth to what fits the stack that JavaScript gives a function.
#include "support/diagnostics/limits.h"

// docs/javascript.md lists them, and tests/ports holds the two alike.
extern "C" void tare_use_small_stack() {
  tare::limits::kNesting = 100;
  tare::limits::kFormulaDepth = 500;
  tare::limits::kDefinitionDepth = 250;
  tare::limits::kInlinedDepth = 500;
}
