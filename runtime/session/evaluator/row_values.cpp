// Keeps the keys and values side by side, as a kernel reads a list of records.
#include "runtime/session/evaluator/row_values.h"

namespace tare {

size_t RowValues::put(const std::string& key, double value) {
  const auto [entry, is_new] = places_.emplace(key, places_.size());
  if (is_new) {
    words_.insert(words_.end(), {texts_->intern(key), 0});
    has_changed_ = true;
  }
  set(entry->second, value);
  return entry->second;
}

void RowValues::set(size_t place, double value) {
  if (std::exchange(words_[2 * place + 1], word_of(value)) != word_of(value)) has_changed_ = true;
}

void RowValues::drop_if(const std::function<bool(const std::string& key)>& unwanted) {
  RowValues kept(*texts_);
  for (const auto& [key, place] : places_) {
    if (!unwanted(key)) kept.put(key, value_of(key));
  }
  *this = std::move(kept);
}

void RowValues::copy_from(const RowValues& other) {
  *this = RowValues(*texts_);
  for (const auto& [key, place] : other.places_) put(key, other.value_of(key));
}

}  // namespace tare
