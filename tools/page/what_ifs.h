// Sets a page's what-ifs, and finds them in an explanation.
#pragma once

#include <string>
#include <utility>

#include "runtime/analysis/explain/explain.h"
#include "support/diagnostics/diagnostic.h"
#include "tools/page/page.h"

namespace tare::page {

// The files are sound, but have no such knob, or it cannot take the value.
class RefusedWhatIf : public Error {
 public:
  RefusedWhatIf(const Error& cause, std::string knob) : Error(cause), knob_(std::move(knob)) {}

  const std::string& knob() const { return knob_; }

 private:
  std::string knob_;
};

// What an evaluation has been given so far.
struct Applied {
  WhatIfs knobs;
  // The scenario that was last worked out, with the params that had to be given, and its knobs.
  WhatIfs scenario;
  WhatIfs scenario_knobs;
};

// Goes from `applied` to `wanted`. `applied` stays true even if one cannot be set.
void apply_what_ifs(Evaluation& evaluation, WhatIfs wanted, Applied& so_far);

// Gives each part that is one of the what-ifs the place "what-if", since no file has its value.
void credit_what_ifs(Evaluation& evaluation, const WhatIfs& what_ifs, ExplainedPart& tree);

}  // namespace tare::page
