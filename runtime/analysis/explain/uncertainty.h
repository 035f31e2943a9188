// Carries the uncertainty of fitted params into numbers that are worked out from them.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "runtime/session/inquiry/inquiry.h"

namespace tare {

using MaybeNumbers = std::vector<std::optional<double>>;

// The standard error of each number that `measure` gives, from those of the fitted params that are
// named in `read`. Nothing where it is 0, or the number moves in jumps. The fits must be held.
MaybeNumbers standard_errors(Inquiry& inquiry, std::span<const FitResult> fits,
                             const std::set<std::string>& read,
                             const std::function<MaybeNumbers()>& measure);

}  // namespace tare
