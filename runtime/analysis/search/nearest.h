// Mends failing checks by the least move along each dial, for any number of rows at once.
#pragma once

#include "runtime/analysis/search/pace.h"
#include "runtime/analysis/search/panel.h"
#include "runtime/analysis/search/saved_fits.h"

namespace tare::search {

// Starts from the panel's settings, and leaves the best that it found there, even if it is
// cancelled.
void mend_by_nearest(Inquiry& inquiry, SavedFits& fits, Panel& panel, Pace& pace);

}  // namespace tare::search
