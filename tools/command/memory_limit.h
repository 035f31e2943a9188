// `--max-memory`: ends the process once it has used more.
#pragma once

#include <optional>
#include <string>

#include "support/platform/memory.h"

namespace tare::cli {

// In force for as long as it lives.
class MemoryLimit {
 public:
  // Throws `Error` unless `size` is such as "500MB".
  explicit MemoryLimit(const std::string& size);

 private:
  std::optional<MemoryWatch> watch_;
};

}  // namespace tare::cli
