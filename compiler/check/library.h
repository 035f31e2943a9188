// The standard library's modules.
#pragma once

#include <string>

#include "support/platform/embedded_file.h"

namespace tare {

// The files of `stdlib/`, such as "combat.tare".
std::span<const EmbeddedFile> library_files();

// "combat"
inline std::string module_name(const EmbeddedFile& file) {
  return std::string(file.path.substr(0, file.path.find('.')));
}

}  // namespace tare
