// Distinct states in order of first sight, each with its total probability.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/kernel/ops.h"

namespace tare::routines {

// Floats that agree to 12 digits are the same.
class Tally {
 public:
  using Word = kernel::Word;

  size_t size() const { return probabilities_.size(); }
  size_t words() const { return words_.size(); }
  std::span<const Word> item(size_t index) const {
    return std::span(words_).subspan(index * width_, width_);
  }
  std::span<const double> probabilities() const { return probabilities_; }
  // The state at the start of the step from which it was first reached.
  uint32_t origin(size_t index) const { return origins_[index]; }
  double total() const;

  // All items are of one length.
  void add(std::span<const Word> item, double probability, uint32_t origin);
  void clear();

 private:
  struct Slot {
    uint32_t hash = 0;
    uint32_t item = 0;  // its index plus one, or 0
  };

  void grow();

  size_t width_ = 0;
  std::vector<Word> words_;
  std::vector<double> probabilities_;
  std::vector<uint32_t> origins_;
  std::vector<Slot> slots_ = std::vector<Slot>(16);
};

}  // namespace tare::routines
