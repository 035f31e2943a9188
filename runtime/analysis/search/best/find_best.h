// Searches all the dials together for the least cost, or the least change, that passes the checks.
#pragma once

#include "runtime/analysis/search/best/judge.h"

namespace tare::search {

// Starts from the panel's settings, and leaves the best that it found there, even if it is
// cancelled. Says whether it proved that nothing is better.
bool find_best(Inquiry& inquiry, SavedFits& fits, Panel& panel, Pace& pace, const Aim& aim);

}  // namespace tare::search
