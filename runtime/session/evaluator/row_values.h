// The values that knobs and fits give to the rows of one `param` in a table.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "runtime/engine/routines/interner.h"
#include "runtime/engine/storage/words.h"

namespace tare {

class RowValues {
 public:
  explicit RowValues(Interner& texts) : texts_(&texts) {}

  bool has(const std::string& key) const { return places_.contains(key); }
  double value_of(const std::string& key) const {
    return number_in(words_[2 * places_.at(key) + 1]);
  }
  // Gives its place, which lasts until a key is dropped.
  size_t put(const std::string& key, double value);
  void set(size_t place, double value);
  void drop_if(const std::function<bool(const std::string& key)>& unwanted);
  void copy_from(const RowValues& other);

  // As a list of keys and values.
  const std::vector<Word>& words() const { return words_; }
  // Since this was last asked.
  bool has_changed() { return std::exchange(has_changed_, false); }

 private:
  Interner* texts_;
  std::map<std::string, size_t> places_;
  std::vector<Word> words_;
  bool has_changed_ = true;
};

}  // namespace tare
