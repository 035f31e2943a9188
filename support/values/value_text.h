// Values as text. None of it depends on the machine's locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "support/values/value.h"

namespace tare {

// For a person: whole numbers in full, others to about six digits with no trailing zeros, or to
// `decimals` places. "inf", "-inf", and never "-0".
std::string show_number(double number, std::optional<int> decimals = {});

// For a file: every digit, but 470.4 for 470.40000000000003. Whole numbers up to 2^53 are in full.
std::string exact_number(double number);

// "2d6+3", "1d4", "1d6-1", or "7" where there is nothing to roll.
std::string show_dice(const Dice& dice);
// The same for a file, with every digit of the bonus.
std::string exact_dice(const Dice& dice);

// As `run` shows it: "135 gold", "15%", "none", "[1, 2] gold", "{hp: 3 hp, won: true}". Text is
// bare on its own and quoted inside a list or record. A table's cell leaves the measure to its
// header.
std::string show_value(const Value& value, const Format& format, bool with_measure = true);

// The same for numbers that are the same as keys: whole ones exactly, others to 12 digits.
int64_t key_bits(double number);

}  // namespace tare
