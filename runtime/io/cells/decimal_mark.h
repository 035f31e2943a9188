// Settles one decimal mark for a whole file from what its number cells show.
#pragma once

#include <cstdint>
#include <optional>

namespace tare::io {

struct DecimalMark {
  enum Standing : uint8_t {
    Guessed,  // a cell that fits only the other mark is read with that
    Settled,  // such a cell is bad
    Unknown,  // a cell that fits both is bad
  };

  char mark = '.';
  Standing standing = Settled;
};

// Counts of cells that were read with a guessed mark.
struct DecimalEvidence {
  uint64_t agree = 0;     // fit only the guess
  uint64_t disagree = 0;  // fit only the other mark
  uint64_t unsure = 0;    // are a different number with each
  uint64_t swayed = 0;    // lists that the guess has split, though they need no question

  void add(const DecimalEvidence& more) {
    agree += more.agree;
    disagree += more.disagree;
    unsure += more.unsure;
    swayed += more.swayed;
  }
};

// The mark to read the cells again with, or nothing if reading them with `guess` gave their values.
// Where cells disagree the greater number wins, so that the odd ones are those reported.
std::optional<DecimalMark> corrected_mark(DecimalMark guess, const DecimalEvidence& evidence,
                                          bool point_if_unsure);

}  // namespace tare::io
