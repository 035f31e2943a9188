// Distinct states in order of first sight, each with its total probability.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/kernel/ops.h"

namespace tare::routines {

// Some states, each with its probability.
struct States {
  size_t size() const { return probabilities.size(); }
  std::span<const kernel::Word> item(size_t index) const {
    return std::span(words).subspan(index * width, width);
  }

  size_t width = 0;
  std::vector<kernel::Word> words;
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

  // All items are of one length.
  uint32_t number_of(std::span<const Word> item);

  // The probability is above 0.
  void add(uint32_t number, double probability, uint32_t origin) {
    if (probabilities_[number] == 0) {
      reached_.push_back(number);
      origins_.push_back(origin);
    }
    probabilities_[number] += probability;
  }

  // Unless it `keeps_numbers`, they are given out afresh from here on.
  States take(bool keeps_numbers);

 private:
  struct Slot {
    uint32_t hash = 0;
    uint32_t item = 0;  // its number plus one, or 0
  };

  void grow();

  size_t width_ = 0;
  std::vector<Word> words_;
  std::vector<double> probabilities_;  // by number
  std::vector<uint32_t> reached_;
  std::vector<uint32_t> origins_;  // of those
  std::vector<Slot> slots_ = std::vector<Slot>(16);
};

}  // namespace tare::routines
