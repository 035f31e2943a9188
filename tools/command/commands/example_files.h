// The worked examples that `tare init --example` copies out.
#pragma once

#include "support/platform/embedded_file.h"

namespace tare {

// The files of `examples/`, such as "arena/balance.tare".
std::span<const EmbeddedFile> example_files();

}  // namespace tare
