// Runs the fits as they would run once a search's trial values were saved into the files.
#pragma once

#include <vector>

#include "runtime/analysis/search/dial.h"
#include "runtime/analysis/search/reads.h"
#include "runtime/session/inquiry/inquiry.h"

namespace tare::search {

class SavedFits {
 public:
  // From now on the evaluation's fitted params move only through this. Throws `Error` if a fit
  // fails.
  explicit SavedFits(Inquiry& inquiry);

  // No fit moves it any more.
  void pin(const Knob& knob);
  bool depend_on(const Knob& knob) const { return reads_.includes(knob); }
  bool feed(const Reads& reader) const;
  // How many rows the fits go over.
  int64_t rows() const { return rows_; }

  // Fits again, seeing the cells that are set. Throws `Error` if a fit fails.
  void refit();
  // Puts the fitted params back as they were at the start.
  void restore();
  // The params of each fit that has moved, as they are now.
  std::vector<Setting> moved();
  // Every fitted param, as it was at the start.
  const std::vector<Setting>& at_start() const { return at_start_; }

 private:
  Inquiry& inquiry_;
  Refitter fits_;
  Reads reads_;
  std::vector<Setting> at_start_;
  int64_t rows_ = 0;
};

}  // namespace tare::search
