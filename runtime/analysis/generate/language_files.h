// The descriptions of the languages, and the helpers, as they are built into the program.
#pragma once

#include <span>

#include "support/platform/embedded_file.h"

namespace tare {

std::span<const EmbeddedFile> language_files();

}  // namespace tare
