// Keeps a table's keys in a hash map, and words the error for one that is not there.
#include "runtime/data/key_index.h"

#include "compiler/model/value_text.h"
#include "grammar/wording.h"
#include "runtime/data/words.h"

namespace tare {
namespace {

// Past this, looking for the nearest key would take longer than the mistake deserves.
constexpr size_t kKeysToSuggestFrom = 100'000;
constexpr size_t kKeysToList = 5;

}  // namespace

Word comparable_key(Word key, const Type& type) {
  return type.is(TypeKind::Number) ? key_bits(number_in(key)) : key;
}

KeyIndex::KeyIndex(std::string table, Type type, std::span<const Word> pairs, const Interner& texts)
    : table_(std::move(table)), type_(std::move(type)), texts_(texts) {
  rows_.reserve(pairs.size() / 2);
  for (size_t at = 0; at < pairs.size(); at += 2) {
    rows_.emplace(comparable_key(pairs[at + 1], type_), pairs[at]);
    if (keys_.size() < kKeysToSuggestFrom) keys_.push_back(pairs[at + 1]);
  }
}

std::optional<Word> KeyIndex::find(Word key) const {
  const auto found = rows_.find(comparable_key(key, type_));
  return found == rows_.end() ? std::nullopt : std::optional(found->second);
}

Diagnostic KeyIndex::unknown(Word key) const {
  std::vector<std::string> keys;
  keys.reserve(keys_.size());
  for (const Word known : keys_) keys.push_back(text_of(known));
  const std::string typed = text_of(key);
  return error(fmt::format("`{}` has no row `{}`", table_, typed)).suggest(key_help(typed, keys));
}

std::string KeyIndex::text_of(Word key) const {
  const Value value = decode(&key, type_, texts_);
  return value.is<double>() ? exact_number(value.as<double>()) : show_value(value, {});
}

std::string key_help(std::string_view typed, std::span<const std::string> keys) {
  if (keys.empty()) return "the table has no rows";
  const bool is_number = typed.find_first_not_of("0123456789.-") == std::string_view::npos;
  if (const auto nearest = is_number ? std::nullopt : nearest_name(typed, keys)) {
    return fmt::format("did you mean `{}`?", *nearest);
  }
  return "its keys are " + list_names(keys, "and", kKeysToList);
}

}  // namespace tare
