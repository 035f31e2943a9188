// `tare init`, for the page.
#pragma once

#include "runtime/analysis/init/starter.h"
#include "support/values/value.h"

namespace tare::page {

// The rules, and an account of what was carried over. Throws `Error`.
Record starter_record(const init::Request& request);

}  // namespace tare::page
