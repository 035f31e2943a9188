// Reads dice as players write them in a cell.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "support/values/dice.h"

namespace tare::io {

struct SpelledDice {
  struct Bonus {
    std::string_view text;  // of a number, if all is well
    bool subtracted = false;
  };

  DiceTerms terms;  // may be past the limits
  std::vector<Bonus> bonuses;
};

// Text with no roll in it is all bonus.
std::optional<SpelledDice> parse_dice(std::string_view text);

}  // namespace tare::io
