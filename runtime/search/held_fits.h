// Tells whether a search's answer depends on the fitted params having been held still.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/eval/evaluation.h"
#include "runtime/search/dial.h"

namespace tare::search {

class HeldFits {
 public:
  // Make it before the search. Throws `Error` if a fit fails.
  explicit HeldFits(Evaluation& evaluation);

  // The other fitted params as they were held, if setting `changes` would move any; otherwise none.
  std::vector<Setting> needed_by(std::span<const Setting> changes) &&;

 private:
  std::unique_ptr<Evaluation> unheld_;
  std::vector<Setting> held_;
};

}  // namespace tare::search
