// The pure operations as functions of words, which is how the interpreter holds every value.
#pragma once

#include <type_traits>

#include "compiler/kernel/meaning.h"

namespace tare::interp {

using kernel::from_word;
using kernel::to_word;
using kernel::Word;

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
