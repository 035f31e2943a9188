// Counts the ways to choose some items of a list, and finds any one of them by its index.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tare {

// As the routine `Choose`. It is the nearest float while the answer fits 64 bits.
double ways_to_choose(double n, double k);

// Choices are in the order of a dictionary. Asking for one soon after the last is quick.
class Chooser {
 public:
  // Rising, from 0. None if there is no such choice.
  std::span<const int64_t> positions(int64_t n, int64_t k, int64_t index);

 private:
  void advance();
  void seek(int64_t index);

  int64_t n_ = -1;
  int64_t k_ = -1;
  double ways_ = 0;
  int64_t index_ = -1;
  std::vector<int64_t> positions_;
};

}  // namespace tare
