// What may be typed at a place.
#pragma once

#include <string_view>
#include <vector>

#include "tools/assist/site.h"

namespace tare::assist {

// `typed` is what there is so far of the word, or of the text if the place is inside quotes.
std::vector<Completion> offers_at(const Knowledge& knowledge, const Source& source,
                                  const Site& site, bool in_text, std::string_view typed);

}  // namespace tare::assist
