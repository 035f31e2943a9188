// A piece of text as a template argument, so that a rule can say `Is<"then">`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace tare::parser {

template <size_t Size>
struct Spelling {
  // Implicit, so that a literal can stand for it.
  constexpr Spelling(const char (&text)[Size]) { std::copy_n(text, Size, letters); }
  constexpr std::string_view view() const { return {letters, Size - 1}; }

  char letters[Size] = {};
};

}  // namespace tare::parser
