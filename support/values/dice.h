// Dice as players write them: `2d6 + 1d4`, `4d6kh3`, `3d6!`. Those that are not plain are kept once
// for the whole process and known by a number, so that all dice are three words.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/values/value.h"

namespace tare {

// Dice of one kind. At most one of `kept`, `explodes` and `target` is set.
struct DiceTerm {
  bool subtracted = false;
  int64_t sides = 0;
  int64_t kept = 0;  // that many of the highest, or below 0 of the lowest
  bool explodes = false;
  int64_t target = 0;  // each die is worth 1 if it reaches this, and otherwise 0
  int64_t count = 0;

  bool operator==(const DiceTerm&) const = default;
};

using DiceTerms = std::vector<DiceTerm>;

inline bool is_compound(const Dice& dice) { return dice.sides < 0; }

// The same dice in any order are equal. None if they are more than one roll may have.
std::optional<Dice> dice_of(DiceTerms terms, double bonus = 0);
// None for what is not dice.
DiceTerms terms_of(const Dice& dice);
std::optional<Dice> dice_sum(const Dice& left, const Dice& right, bool subtracts);

// "2d6+1d4", without a bonus.
std::string terms_text(const DiceTerms& terms);

}  // namespace tare
