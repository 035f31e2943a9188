// Keeps each group's transitions together, in the order of their sources.
#include "runtime/engine/routines/transitions.h"

#include <algorithm>
#include <numeric>

namespace tare::routines {

std::span<const Transition> Transitions::from(size_t passage, uint32_t state) {
  if (!are_kept_ || state >= spans_[passage].size()) return {};
  reused_ += spans_[passage][state].size();
  return spans_[passage][state];
}

void Transitions::prefetch(size_t passage, std::span<const uint32_t> states) const {
  constexpr size_t kAhead = 8;
  constexpr size_t kInCacheLine = 64 / sizeof(Transition);
  const std::vector<std::span<const Transition>>& spans = spans_[passage];
  if (states.size() <= 2 * kAhead || std::max(states[kAhead], states[2 * kAhead]) >= spans.size())
    return;
  __builtin_prefetch(&spans[states[2 * kAhead]]);
  const std::span<const Transition> soon = spans[states[kAhead]];
  for (size_t at = 0; at < soon.size(); at += kInCacheLine) __builtin_prefetch(&soon[at]);
}

void Transitions::keep(size_t passage, std::span<const uint32_t> states) {
  constexpr uint64_t kMostKept = uint64_t{1} << 23;
  constexpr uint64_t kKeptOnTrust = uint64_t{1} << 18;
  if (cost_ > kMostKept || (cost_ > kKeptOnTrust && reused_ < cost_ / 8)) {
    *this = Transitions(0, false);
    return;
  }
  if (noted_.empty()) return;
  std::vector<size_t> starts(states.size() + 1);
  for (const Transition& transition : noted_) ++starts[transition.source + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Transition>& group = groups_.emplace_back(noted_.size());
  std::vector<std::span<const Transition>>& spans = spans_[passage];
  for (size_t source = 0; source < states.size(); ++source) {
    if (spans.size() <= states[source]) spans.resize(states[source] + 1);
    spans[states[source]] =
        std::span(group).subspan(starts[source], starts[source + 1] - starts[source]);
  }
  for (const Transition& transition : noted_) group[starts[transition.source]++] = transition;
  noted_.clear();
}

}  // namespace tare::routines
