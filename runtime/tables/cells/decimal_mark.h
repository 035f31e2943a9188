// Settles one decimal mark for a whole file from what its number cells show.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace tare::io {

struct DecimalMark {
  enum Standing : uint8_t {
    Guessed,  // a cell that fits only the other mark is read with that
    Settled,  // such a cell is bad
    Doubted,  // likewise, though no cell speaks for this mark: too few speak for the other
    Unknown,  // a cell that fits both is bad
  };

  char mark = '.';
  Standing standing = Settled;
};

// Counts of a column's cells that were read with a guessed mark.
struct DecimalEvidence {
  uint64_t agree = 0;     // fit only the guess
  uint64_t disagree = 0;  // fit only the other mark
  uint64_t unsure = 0;    // are a different number with each
  uint64_t grouped = 0;   // of the unsure, those in which the guess sees thousands
  uint64_t swayed = 0;    // lists that the guess has split, though they need no question

  void add(const DecimalEvidence& more) {
    agree += more.agree;
    disagree += more.disagree;
    unsure += more.unsure;
    grouped += more.grouped;
    swayed += more.swayed;
  }

  bool operator==(const DecimalEvidence&) const = default;
};

// What the declared columns show. Where `usually_point`, a point needs no evidence.
class DecimalBallot {
 public:
  DecimalBallot(char guess, bool usually_point, std::span<const DecimalEvidence> columns);

  // Where cells disagree the greater number wins, so that the odd ones are those reported.
  DecimalMark winner() const;
  // Whether reading the cells with the guess gave the values and the mistakes that `mark` would.
  bool guess_stands_for(DecimalMark mark) const;
  // Whether the winner might be another without some of the rows.
  bool is_open() const;
  // The winner among these rows, unless all the rows would read a comma in them another way.
  DecimalMark winner_within(const DecimalBallot& all_rows) const;

 private:
  bool has_enough_for(char mark) const;

  char guess_;
  bool usually_point_;
  std::span<const DecimalEvidence> columns_;
  DecimalEvidence all_;
};

}  // namespace tare::io
