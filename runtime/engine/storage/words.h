// Moves values between the words that kernels use and the form that people and files see.
#pragma once

#include <bit>
#include <functional>
#include <vector>

#include "compiler/model/type.h"
#include "runtime/engine/routines/arena.h"
#include "runtime/engine/routines/interner.h"

namespace tare {

// Numbers come out in the measure that their type declares, and a row as its number.
Value decode(const Word* words, const Type& type, const Interner& texts);

struct Encoder {
  Interner& texts;
  Arena& lists;
  // The row of a table that has a key.
  std::function<Word(int table, const Value& key)> find_row;

  // Numbers go in in the measure that their type declares.
  std::vector<Word> encode(const Value& value, const Type& type) const;
};

inline double number_in(Word word) { return std::bit_cast<double>(word); }
inline Word word_of(double number) { return std::bit_cast<Word>(number); }

// Copies the lists and the memory that a value points to, so that its stage cannot take them away.
void keep_pointed_to(Word* words, const Type& type, Arena& arena);

}  // namespace tare
