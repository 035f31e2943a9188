// Finds a table's rows by the cell that names one.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "compiler/model/type.h"
#include "runtime/engine/routines/dictionary.h"
#include "runtime/engine/routines/interner.h"
#include "support/diagnostics/diagnostic.h"

namespace tare {

// The word by which two keys of a type are the same or not.
Word comparable_key(Word key, const Type& type);

class KeyIndex {
 public:
  // `pairs` are a row and its key of type `type`, for each row.
  KeyIndex(std::string table, Type type, std::span<const Word> pairs, const Interner& texts);
  // Keys that are joined from parts with commas of their own can be alike. Then neither is found.
  void forget_repeats(std::span<const Word> pairs);

  const Type& type() const { return type_; }
  // Replaces each key by its row, or by -1.
  void find(std::span<Word> keys) const;
  // That there is no row with this key, and the nearest one.
  Diagnostic unknown(Word key) const;

 private:
  std::string text_of(Word key) const;

  std::string table_;
  Type type_;
  const Interner& texts_;
  std::vector<Word> keys_;
  routines::KeyPositions positions_;
  // Empty where each row's number is its position.
  std::vector<Word> rows_;
  std::set<Word> repeats_;
};

Diagnostic ambiguous_key(std::string_view table, std::string_view key);

// Past this, looking for the nearest key would take longer than the mistake deserves.
inline constexpr size_t kKeysToSuggestFrom = 100'000;

// "did you mean `footman`?", or what some of the keys are.
std::string key_help(std::string_view typed, std::span<const std::string> keys);

}  // namespace tare
