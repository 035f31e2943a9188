// Searches dials that bear on the same checks for the smallest change that passes them.
#pragma once

#include <optional>
#include <vector>

#include "runtime/analysis/search/line_search.h"
#include "runtime/analysis/search/steps.h"

namespace tare::search {

class GroupSearch {
 public:
  // The search starts from each setting's value, and moves it to what it wants tried.
  explicit GroupSearch(std::vector<Setting*> settings) : settings_(std::move(settings)) {}

  // At each pause the caller tries the settings and fills in `reading`. They end at the point where
  // the fewest conditions fail, and among those the one that changes least.
  Steps run();
  // The same where each trial is dear: it also gives back what it can of settings that pass
  // already.
  Steps polish(size_t most_trials);
  // Goes to the best point so far, for a search that is cut short.
  void settle() { go_to(best_.values); }
  Reading reading;

 private:
  struct Point {
    std::vector<double> values;
    double failing = 0;
    double change = 0;
  };

  Steps measure();
  Steps move_along(Setting* setting, double may_fail);
  Steps descend();
  Steps pull_back();
  Steps trade();
  Steps shrink();
  Steps scan();

  std::vector<double> values() const;
  void go_to(const std::vector<double>& values);
  double change() const;
  bool may_go_on() const;

  std::vector<Setting*> settings_;
  Point best_;
  size_t trials_ = 0;
  std::optional<size_t> last_trial_;  // only where trials are dear
};

}  // namespace tare::search
