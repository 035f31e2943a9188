// A line of teaching for each word of the language.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tools/assist/assist.h"

namespace tare::assist {

// Where a word may be typed.
enum class WordUse : uint8_t { Declaration, Value, Operator, Type, Measure, Other };

struct WordHelp {
  WordUse use;
  std::string_view word;
  std::string_view example;
  std::string_view description;

  SymbolKind kind() const {
    if (use == WordUse::Measure) return SymbolKind::Measure;
    return use == WordUse::Type ? SymbolKind::Type : SymbolKind::Keyword;
  }
};

struct OptionHelp {
  std::string_view owners;  // as `Site::options_owner` names them, with spaces between
  std::string_view name;
  std::string_view example;
  std::string_view description;
  std::string_view values;  // as they are typed, with spaces between

  bool belongs_to(std::string_view owner) const;
  std::vector<std::string> value_list() const;
};

std::span<const WordHelp> word_help();
std::span<const OptionHelp> option_help();
// The comment at the top of a module of the standard library.
std::string module_summary(std::string_view text);

}  // namespace tare::assist
