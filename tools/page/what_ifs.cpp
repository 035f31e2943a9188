// Changes only the knobs that differ, so that the evaluation keeps the rest of its work.
#include "tools/page/what_ifs.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runtime/session/evaluation.h"
#include "runtime/session/knobs.h"

namespace tare::page {
namespace {

bool names_cell(const std::string& knob) { return knob.find('.') != std::string::npos; }

void drop_what_ifs(Evaluation& evaluation, const WhatIfs& wanted, WhatIfs& applied) {
  // Without a param, a `where` may leave out a cell's row. So every cell goes, to be set afresh.
  const bool drops_param = std::ranges::any_of(applied, [&](const auto& what_if) {
    return !names_cell(what_if.first) && !wanted.contains(what_if.first);
  });
  for (const bool cells : {true, false}) {
    std::erase_if(applied, [&](const auto& what_if) {
      const bool stays = wanted.contains(what_if.first) && !(cells && drops_param);
      if (names_cell(what_if.first) != cells || stays) return false;
      evaluation.unset(what_if.first);
      return true;
    });
  }
}

void expand_scenario(Evaluation& evaluation, WhatIfs& wanted, Applied& applied) {
  WhatIfs scenario = wanted;
  std::erase_if(scenario, [&](const auto& one) {
    return one.first != kScenarioKey && !must_be_given(evaluation.model(), one.first);
  });
  if (wanted.erase(kScenarioKey) == 0) return;
  if (scenario != applied.scenario) {
    applied.scenario.clear();
    applied.scenario_knobs.clear();
    const std::unique_ptr<Evaluation> stored = evaluation.stored();
    for (const auto& [knob, value] : scenario) {
      try {
        if (knob != kScenarioKey) stored->set(knob, value);
      } catch (const Error& problem) {
        throw RefusedWhatIf(problem, knob);
      }
    }
    const std::string& name = scenario[kScenarioKey];
    if (std::ranges::count(evaluation.model().scenarios, name, &Scenario::name) == 0)
      throw RefusedWhatIf(Error(error(fmt::format("there is no scenario `{}`", name))),
                          kScenarioKey);
    for (const auto& [knob, value] : stored->choose_scenario(name))
      applied.scenario_knobs[knob] = value;
    applied.scenario = std::move(scenario);
  }
  wanted.insert(applied.scenario_knobs.begin(), applied.scenario_knobs.end());
}

// How a knob appears in an explanation, which names a cell of the row in hand by its column alone.
struct KnobInTree {
  std::string name;
  std::string short_name;
  std::string place;
  Value value;

  bool is(const ExplainedPart& part) const {
    if (part.place != place || part.value != value) return false;
    return part.about.empty() ? part.formula.find(short_name) != std::string::npos
                              : part.about == name;
  }
};

KnobInTree knob_in_tree(Evaluation& evaluation, const std::string& name) {
  const Model& model = evaluation.model();
  const Knob knob = parse_knob(model, name);
  KnobSource source = evaluation.source_of(name);
  return {.name = std::move(source.name),
          .short_name = knob.param >= 0 ? name : model[knob.cell.column].name,
          .place = std::move(source.place),
          .value = evaluation.get(name).value};
}

void credit_knob(const KnobInTree& knob, ExplainedPart& part) {
  if (knob.is(part)) part.place = "what-if";
  for (ExplainedPart& inner : part.parts) credit_knob(knob, inner);
}

}  // namespace

void apply_what_ifs(Evaluation& evaluation, WhatIfs wanted, Applied& so_far) {
  const WhatIfs asked = wanted;
  expand_scenario(evaluation, wanted, so_far);
  WhatIfs& applied = so_far.knobs;
  // A param may decide which rows there are, so cells go first and come last.
  drop_what_ifs(evaluation, wanted, applied);
  for (const bool cells : {false, true}) {
    for (const auto& [knob, value] : wanted) {
      const auto known = applied.find(knob);
      if (names_cell(knob) != cells || (known != applied.end() && known->second == value)) continue;
      try {
        evaluation.set(knob, value);
      } catch (const Error& problem) {
        if (!asked.contains(knob)) throw;  // the scenario's
        if (cells) evaluation.load();      // throws if the data is to blame
        throw RefusedWhatIf(problem, knob);
      }
      applied[knob] = value;
    }
  }
}

void credit_what_ifs(Evaluation& evaluation, const WhatIfs& what_ifs, ExplainedPart& tree) {
  for (const auto& [knob, value] : what_ifs) credit_knob(knob_in_tree(evaluation, knob), tree);
}

}  // namespace tare::page
