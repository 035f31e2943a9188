// What kind of value belongs at a place, so that its choices or keys can be offered.
#pragma once

#include "tools/assist/site.h"

namespace tare::assist {

// The type that the words before the place ask for; an error if they ask for none.
Type expected_type(const Knowledge& knowledge, const Site& site);

}  // namespace tare::assist
