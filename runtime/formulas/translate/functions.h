// The spreadsheet functions that have a translation, in a file for each family.
#pragma once

#include <span>
#include <string_view>

#include "runtime/formulas/translate/translator.h"

namespace tare::formulas {

using Arguments = std::span<const Node>;

inline constexpr size_t kAnyNumber = 255;

struct SheetFunction {
  std::string_view name;
  size_t fewest = 0;
  size_t most = 0;
  Phrase (*translate)(Translator& in, Arguments arguments) = nullptr;
};

std::span<const SheetFunction> logic_functions();
std::span<const SheetFunction> number_functions();
std::span<const SheetFunction> text_functions();
// These two take whole ranges, though a lookup's first argument is a value.
std::span<const SheetFunction> aggregate_functions();
std::span<const SheetFunction> lookup_functions();

// Null if the family has none of that name.
const SheetFunction* find_function(std::span<const SheetFunction> family, std::string_view name);

inline bool is_given(Arguments arguments, size_t at) {
  return at < arguments.size() && arguments[at].kind != NodeKind::Omitted;
}

// The one of `count` results that a number from 1 picks.
Phrase picked(Translator& in, const Node& position, size_t count,
              const std::function<Phrase(size_t)>& result);

// `LEFT(name, 4) = "Dual"` and the like, which Tare has better words for.
std::optional<Phrase> compared_ends(Translator& in, const Node& comparison);

// Whether a value meets a criterion of `COUNTIF`, such as `">5"` or `"orc*"`.
std::function<Phrase(const Phrase&)> criterion(Translator& in, const Node& written);

}  // namespace tare::formulas
