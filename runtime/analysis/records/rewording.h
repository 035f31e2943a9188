// Diagnostics name the command's options. This rewords them for those who have other controls.
#pragma once

#include <span>
#include <string_view>

#include "support/diagnostics/diagnostic.h"

namespace tare::records {

struct Rewording {
  std::string_view said;
  std::string_view meant;
};

// Each in turn, wherever it occurs. Source lines and labels are left alone.
Diagnostics reworded(Diagnostics diagnostics, std::span<const Rewording> rewordings);

}  // namespace tare::records
