// Diagnostics as records, for a host that shows them in its own way.
#pragma once

#include "support/diagnostics/diagnostic.h"
#include "support/values/value.h"

namespace tare::records {

List diagnostics_list(const Diagnostics& diagnostics);

}  // namespace tare::records
