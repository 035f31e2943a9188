// Keeps a table's keys in a dictionary, and words the error for one that is not there.
#include "runtime/engine/storage/key_index.h"

#include <fmt/format.h>

#include "runtime/engine/storage/words.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare {
namespace {

constexpr size_t kKeysToList = 5;

Buffer<Word> comparable_keys(std::span<const Word> pairs, const Type& type) {
  Buffer<Word> keys(pairs.size() / 2);
  for (size_t at = 0; at < keys.size(); ++at) keys[at] = comparable_key(pairs[(2 * at) + 1], type);
  return keys;
}

}  // namespace

Word comparable_key(Word key, const Type& type) {
  return type.is(TypeKind::Number) ? key_bits(number_in(key)) : key;
}

KeyIndex::KeyIndex(std::string table, Type type, std::span<const Word> pairs, const Interner& texts)
    : table_(std::move(table)),
      type_(std::move(type)),
      texts_(texts),
      positions_(comparable_keys(pairs, type_).span()) {
  const size_t count = pairs.size() / 2;
  for (size_t at = 0; at < std::min(count, kKeysToSuggestFrom); ++at)
    keys_.push_back(pairs[(2 * at) + 1]);
  // Rows are in rising order, so the last shows whether there are gaps.
  if (count == 0 || pairs[pairs.size() - 2] + 1 == static_cast<Word>(count)) return;
  for (size_t at = 0; at < count; ++at) rows_.push_back(pairs[2 * at]);
}

void KeyIndex::forget_repeats(std::span<const Word> pairs) {
  Buffer<Word> rows = comparable_keys(pairs, type_);
  find(rows.span());
  for (size_t at = 0; at < rows.size(); ++at) {
    if (rows[at] != pairs[2 * at]) repeats_.insert(pairs[(2 * at) + 1]);
  }
  if (repeats_.empty()) return;
  rows_.clear();
  for (size_t at = 0; at < pairs.size(); at += 2)
    rows_.push_back(repeats_.contains(pairs[at + 1]) ? -1 : pairs[at]);
}

void KeyIndex::find(std::span<Word> keys) const {
  for (Word& key : keys) key = comparable_key(key, type_);
  positions_.find(keys);
  if (rows_.empty()) return;
  for (Word& position : keys) position = position < 0 ? position : rows_[position];
}

Diagnostic ambiguous_key(std::string_view table, std::string_view key) {
  return error(fmt::format("`{}` could name more than one row of `{}`", printable(key), table))
      .suggest("commas join the parts of a key, so take them out of the parts themselves");
}

Diagnostic KeyIndex::unknown(Word key) const {
  if (repeats_.contains(key)) return ambiguous_key(table_, text_of(key));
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
