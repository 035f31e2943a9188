// The answers of `solve` and `tune`, as `--set` arguments.
#pragma once

#include <span>
#include <string>

#include "runtime/analysis/search/dial.h"

namespace tare::cli {

// "--set units.grunt.cost=210", quoted where a shell needs it.
std::string set_argument(const search::Setting& setting);

// One on each line.
std::string set_arguments(std::span<const search::Setting> settings);
// Says which of them are fitted params, and so are not to be saved. Empty if there are none.
std::string pinned_note(std::span<const search::Setting> pinned);
// "`rate` and `fee`"
std::string names_text(std::span<const search::Setting> settings);
// As `--set` takes it.
std::string setting_text(double value, const Format& format);

}  // namespace tare::cli
