// Keeps each group's transitions together, in the order of their sources.
#include "runtime/engine/routines/transitions.h"

#include <algorithm>
#include <numeric>

namespace tare::routines {

void Transitions::keep(size_t passage, std::span<const uint32_t> states) {
  constexpr uint64_t kMostKept = uint64_t{1} << 23;
  constexpr uint64_t kKeptOnTrust = uint64_t{1} << 18;
  if (cost_ > kMostKept || (cost_ > kKeptOnTrust && reused_ < cost_ / 8)) {
    *this = Transitions(0, false);
    return;
  }
  if (noted_.empty()) return;
  const auto bin_of = [](const Transition& one) { return (size_t{2} * one.source) + one.side; };
  std::vector<uint32_t> starts((2 * states.size()) + 1);
  for (const Transition& transition : noted_) ++starts[bin_of(transition) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<uint32_t>& targets = targets_.emplace_back(noted_.size());
  std::vector<double> each(noted_.size());
  for (std::vector<uint32_t> places = starts; const Transition& transition : noted_) {
    const uint32_t place = places[bin_of(transition)]++;
    targets[place] = transition.target;
    each[place] = transition.probability;
  }

  std::vector<double>& shared = probabilities_.emplace_back();
  std::vector<size_t> firsts;
  for (size_t source = 0; source < states.size(); ++source) {
    const auto own =
        std::span(each).subspan(starts[2 * source], starts[(2 * source) + 2] - starts[2 * source]);
    if (own.size() > shared.size() || !std::ranges::equal(own, std::span(shared).last(own.size())))
      shared.insert(shared.end(), own.begin(), own.end());
    firsts.push_back(shared.size() - own.size());
  }
  std::vector<Fan>& fans = fans_[passage];
  for (size_t source = 0; source < states.size(); ++source) {
    if (fans.size() <= states[source]) fans.resize(states[source] + 1);
    const uint32_t* const start = &starts[2 * source];
    fans[states[source]] = {targets.data() + start[0],
                            shared.data() + firsts[source],
                            {start[1] - start[0], start[2] - start[1]}};
  }
  noted_.clear();
}

}  // namespace tare::routines
