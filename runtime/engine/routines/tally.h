// Distinct states in order of first sight, each with its total probability.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "compiler/kernel/ops.h"

namespace tare::routines {

// Some states, each with its probability.
struct States {
  size_t size() const { return probabilities.size(); }
  std::span<const kernel::Word> item(size_t index) const {
    return std::span(*words).subspan(numbers[index] * width, width);
  }

  size_t width = 0;
  // By number. Their tally may add to it, and so move it.
  std::shared_ptr<const std::vector<kernel::Word>> words;
  std::vector<double> probabilities;
  // The state at the start of the step from which each was first reached.
  std::vector<uint32_t> origins;
  std::vector<uint32_t> numbers;  // in the tally that they came from
};

// Floats that agree to 12 digits are the same.
class Tally {
 public:
  using Word = kernel::Word;

  // These are of the states that have been added to since the last `take`.
  size_t size() const { return reached_.size(); }
  size_t words() const { return size() * width_; }
  std::vector<double> probabilities() const;

  static uint32_t hash_of(std::span<const Word> item);
  // Each starts to fetch what `number_of` will need. The second reads what the first fetched.
  void prefetch_slot(uint32_t hash) const { __builtin_prefetch(&slot_at(hash)); }
  void prefetch_item(uint32_t hash) const {
    if (slot_at(hash).item != 0)
      __builtin_prefetch(words_->data() + ((slot_at(hash).item - 1) * width_));
  }
  // All items are of one length.
  uint32_t number_of(std::span<const Word> item, uint32_t hash);

  // Each of these states gets its share of the probability.
  void add(std::span<const uint32_t> numbers, const double* shares, double probability,
           uint32_t origin) {
    double* const totals = probabilities_.data();
    for (const uint32_t number : numbers) {
      const double added = probability * *shares++;
      if (totals[number] == 0 && added > 0) {
        reached_.push_back(number);
        origins_.push_back(origin);
      }
      totals[number] += added;
    }
  }

  // Unless it `keeps_numbers`, they are given out afresh from here on.
  States take(bool keeps_numbers);

 private:
  struct Slot {
    uint32_t hash = 0;
    uint32_t item = 0;  // its number plus one, or 0
  };

  const Slot& slot_at(size_t place) const { return slots_[place & (slots_.size() - 1)]; }
  void grow();

  size_t width_ = 0;
  std::shared_ptr<std::vector<Word>> words_ = std::make_shared<std::vector<Word>>();
  std::vector<double> probabilities_;  // by number
  std::vector<uint32_t> reached_;
  std::vector<uint32_t> origins_;  // of those
  std::vector<Slot> slots_ = std::vector<Slot>(16);
};

}  // namespace tare::routines
