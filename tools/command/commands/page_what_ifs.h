// The what-ifs of a command line, as a page holds them.
#pragma once

#include "tools/command/commands/evaluating.h"
#include "tools/page/page.h"

namespace tare::cli {

// The first scenario goes by its name, and the rest as the knobs that they set. `evaluation` must
// have nothing set, and is left so.
inline page::WhatIfs page_what_ifs(const WhatIfsGiven& given, Evaluation& evaluation) {
  page::WhatIfs what_ifs;
  for (const auto& [knob, value] : given.apply(evaluation)) what_ifs[knob] = value;
  if (!given.scenarios.empty()) {
    for (const auto& [knob, value] :
         evaluation.stored()->choose_scenario(given.scenarios.front())) {
      if (what_ifs[knob] == value) what_ifs.erase(knob);
    }
    what_ifs[page::kScenarioKey] = given.scenarios.front();
  }
  evaluation.unset_all();
  return what_ifs;
}

}  // namespace tare::cli
