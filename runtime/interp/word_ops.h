// The pure operations as functions of words, which is how the interpreter holds every value.
#pragma once

#include <bit>
#include <type_traits>

#include "compiler/kernel/meaning.h"

namespace tare::interp {

using kernel::Word;

template <class Value>
Value from_word(Word word) {
  if constexpr (std::is_same_v<Value, bool>) {
    return word != 0;
  } else {
    return std::bit_cast<Value>(word);
  }
}

inline Word to_word(double value) { return std::bit_cast<Word>(value); }
inline Word to_word(Word value) { return value; }
inline Word to_word(bool value) { return value ? 1 : 0; }

// Takes three words whatever the operation, and ignores those that it has no use for.
template <auto kMeaning, class Operand, int kOperands>
Word on_words(Word a, Word b, Word /*c*/) {
  if constexpr (kOperands == 1) {
    return to_word(kMeaning(from_word<Operand>(a)));
  } else {
    return to_word(kMeaning(from_word<Operand>(a), from_word<Operand>(b)));
  }
}

#define TARE_ON_WORDS(name, operand, count) \
  on_words<kernel::meaning::name, kernel::meaning::operand, count>

inline Word select_word(Word condition, Word a, Word b) { return condition != 0 ? a : b; }

}  // namespace tare::interp
