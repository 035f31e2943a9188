// The ways that the draws of one step can fall, found while the step runs.
#pragma once

#include <map>
#include <random>
#include <span>
#include <vector>

#include "runtime/engine/routines/lane.h"

namespace tare::routines {

// One way that a draw can fall.
struct Way {
  double value = 0;
  double probability = 0;
};

// A path is a state and the ways that its draws have fallen so far. Paths share their beginnings.
class Paths {
 public:
  struct Path {
    // Meant only where there is an earlier path.
    Word place = 0;
    double value = 0;
    double probability = 0;
    int32_t earlier = -1;
    uint32_t state = 0;
  };

  // Forgets all paths, and queues one with no draws for each state. With `random`, each draw falls
  // just one way, at random.
  void begin(size_t states, std::mt19937_64* random = nullptr);
  // Puts up to `most` queued paths in lanes, and says how many.
  size_t fill_lanes(size_t most);
  const Path& in_lane(size_t lane) const { return paths_[lanes_[lane]]; }

  // The way that the lane's path takes at `place`. At a new place it takes the first of `ways`,
  // and the others are queued. NaN if there are none.
  double take(size_t lane, Word place, std::span<const Way> ways);
  // The totals of the dice, or none for dice that cannot be.
  std::span<const Way> totals(double count, double sides, RoutineContext& context);

  // The most paths that one state has had since `begin`.
  size_t widest() const { return widest_; }
  // Whether paths were left out for being too many.
  bool overflowed() const { return overflowed_; }

 private:
  int32_t extend(int32_t earlier, Word place, const Way& way);
  const Way& sample(std::span<const Way> ways);

  std::vector<Path> paths_;
  // First in, first out, so that a step with too many draws overflows soon.
  std::vector<int32_t> queue_;
  size_t taken_ = 0;
  // What each lane has added since the lanes were filled.
  std::vector<std::pair<size_t, int32_t>> found_;
  std::vector<int32_t> lanes_;
  std::vector<size_t> counts_;  // of each state's paths
  size_t widest_ = 1;
  bool overflowed_ = false;
  std::mt19937_64* random_ = nullptr;
  std::map<std::pair<double, double>, std::vector<Way>> totals_;
  size_t remembered_ = 0;
};

// What a sim's kernel gets as its segment. It reads it as words, which a pointer may not fill.
struct PathBatch {
  Word columns = 0;
  Word paths = 0;
  Word shared = 0;
};

}  // namespace tare::routines
