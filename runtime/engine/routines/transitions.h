// Where each state of a sim leads. A fight comes to the same state after different numbers of
// steps, and its passages need then be run for it only once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace tare::routines {

struct Transition {
  double probability = 0;
  uint32_t target = 0;  // its number among the states that wait on that side
  uint16_t side = 0;
  uint16_t source = 0;  // its place in its group, until that is kept
};

class Transitions {
 public:
  Transitions(size_t passages, bool are_kept) : spans_(passages), are_kept_(are_kept) {}

  // It gives up for good once they are too many, or have proved of little use.
  bool are_kept() const { return are_kept_; }

  // None if they are not known.
  std::span<const Transition> from(size_t passage, uint32_t state);

  // Starts to fetch what will be asked for some of these states on.
  void prefetch(size_t passage, std::span<const uint32_t> states) const;

  // For paths that were run, each of which may have met a new state of that many words.
  void count(size_t paths, size_t words) { cost_ += paths * (1 + (words / 8)); }
  void note(const Transition& transition) { noted_.push_back(transition); }
  // Keeps those noted, whose sources have these numbers.
  void keep(size_t passage, std::span<const uint32_t> states);

 private:
  std::vector<Transition> noted_;
  std::vector<std::vector<Transition>> groups_;
  std::vector<std::vector<std::span<const Transition>>> spans_;  // by passage and state
  uint64_t cost_ = 0;
  uint64_t reused_ = 0;
  bool are_kept_;
};

}  // namespace tare::routines
