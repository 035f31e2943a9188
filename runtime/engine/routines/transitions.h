// Where each state of a sim leads. A fight comes to the same state after different numbers of
// steps, and its passages need then be run for it only once.
#pragma once

#include <algorithm>
#include <array>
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

// All those from one state, side after side. States whose probabilities are the same share them.
struct Fan {
  size_t size() const { return size_t{counts[0]} + counts[1]; }

  const uint32_t* targets = nullptr;
  const double* probabilities = nullptr;
  std::array<uint32_t, 2> counts{};
};

inline constexpr Fan kNoFan;

class Transitions {
 public:
  Transitions(size_t passages, bool are_kept) : fans_(passages), are_kept_(are_kept) {}

  // It gives up for good once they are too many, or have proved of little use.
  bool are_kept() const { return are_kept_; }

  // Of the first of `states`, or none if they are not known. It starts to fetch those that follow.
  const Fan& from(size_t passage, std::span<const uint32_t> states) {
    constexpr size_t kAhead = 8;
    const std::vector<Fan>& fans = fans_[passage];
    if (states.size() > 2 * kAhead && std::max(states[kAhead], states[2 * kAhead]) < fans.size()) {
      __builtin_prefetch(&fans[states[2 * kAhead]]);
      const Fan& soon = fans[states[kAhead]];
      __builtin_prefetch(soon.targets);
      __builtin_prefetch(soon.targets + soon.size());
    }
    const Fan& fan = states[0] < fans.size() ? fans[states[0]] : kNoFan;
    reused_ += fan.size();
    return fan;
  }

  // For paths that were run, each of which may have met a new state of that many words.
  void count(size_t paths, size_t words) { cost_ += paths * (1 + (words / 8)); }
  void note(double probability, uint32_t target, uint16_t side, uint16_t source) {
    noted_.emplace_back() = {probability, target, side, source};
  }
  // Keeps those noted, whose sources have these numbers.
  void keep(size_t passage, std::span<const uint32_t> states);

 private:
  std::vector<Transition> noted_;
  std::vector<std::vector<uint32_t>> targets_;      // by group
  std::vector<std::vector<double>> probabilities_;  // by group
  std::vector<std::vector<Fan>> fans_;              // by passage and state
  uint64_t cost_ = 0;
  uint64_t reused_ = 0;
  bool are_kept_;
};

}  // namespace tare::routines
