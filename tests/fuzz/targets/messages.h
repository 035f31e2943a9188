// What every diagnostic must be, whatever it quotes.
#pragma once

#include <string>

#include "support/diagnostics/diagnostic.h"

namespace tare::fuzz {

// Renders them, and gives "place: message" for each, a line each.
std::string checked_messages(const Diagnostics& diagnostics);

}  // namespace tare::fuzz
