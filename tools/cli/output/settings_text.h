// The answers of `solve` and `tune`, as `--set` arguments or as JSON.
#pragma once

#include <span>
#include <string>

#include "runtime/search/dial.h"

namespace tare::cli {

// "--set units.grunt.cost=210", quoted where a shell needs it.
std::string set_argument(const search::Setting& setting);

std::string settings_report(std::span<const search::Setting> settings, bool json);

// Empty if the answer needs no fitted param held still.
std::string held_fits_note(std::span<const search::Setting> held);

}  // namespace tare::cli
