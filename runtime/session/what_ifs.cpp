// The part of an evaluation that turns relative what-ifs and scenarios into ordinary settings.
#include <fmt/format.h>

#include <algorithm>

#include "runtime/session/adjustments.h"
#include "runtime/session/evaluation.h"
#include "runtime/session/evaluator/evaluator.h"

namespace tare {

std::vector<Knob> Evaluation::knobs_named(std::string_view name) {
  const Knob named = parse_knob(model(), name);
  if (named.param >= 0 || named.cell.key != kEveryKey) return {named};
  std::vector<std::string> keys;
  work([&](Evaluator& evaluator) { keys = evaluator.keys_of(named.cell.column.table); });
  if (std::ranges::count(keys, kEveryKey) > 0) return {named};
  std::vector<Knob> knobs;
  knobs.reserve(keys.size());
  for (std::string& key : keys) knobs.push_back({.cell = {named.cell.column, std::move(key)}});
  return knobs;
}

Settings Evaluation::change(std::string_view left, std::string_view right) {
  const auto [name, adjustment] = parse_adjusted(left);
  const Knob named = parse_knob(model(), name);
  const bool is_column = named.cell.key == kEveryKey;
  if (adjustment == Adjustment::Set && !is_column) {
    set(name, right);
    return {{std::string(name), std::string(right)}};
  }
  const std::string place =
      set_argument(options().controls,
                   adjustment == Adjustment::Set ? std::string(name) : fmt::format("{}=", left));
  const Value amount =
      read_value(amount_spec(model(), named, adjustment, right, place), right, place);
  std::vector<KnobEdit> edits;
  for (Knob& knob : knobs_named(name))
    edits.push_back({std::move(knob), adjustment, amount, {}, place, is_column});
  return apply_edits(edits);
}

Settings Evaluation::choose_scenario(std::string_view name) {
  const Scenario& scenario = scenario_named(model(), name);
  const bool is_stored = std::ranges::all_of(
      settings_, [&](const auto& one) { return must_be_given(model(), one.first); });
  const std::string stage = "scenario " + scenario.name;
  // The copy must not be the only one to see standard input.
  if (!is_stored) load();
  return apply_edits(
      edits_of(scenario, (is_stored ? this : stored().get())->value_of(scenario.effects, stage)));
}

std::unique_ptr<Evaluation> Evaluation::stored() const {
  std::unique_ptr<Evaluation> plain = copy();
  plain->batch([&] {
    for (const bool cells : {true, false}) {
      for (const auto& [knob, value] : settings_) {
        if ((knob.find('.') != knob.npos) == cells && !must_be_given(model(), knob))
          plain->unset(knob);
      }
    }
  });
  return plain;
}

std::unique_ptr<Evaluation> Evaluation::over_scenario(std::string_view name) {
  load();
  std::unique_ptr<Evaluation> made = stored();
  made->batch([&] {
    made->choose_scenario(name);
    std::vector<KnobEdit> edits;
    for (const auto& [knob, value] : settings_) {
      if (const auto relative = relative_.find(knob); relative != relative_.end()) {
        edits.insert(edits.end(), relative->second->begin(), relative->second->end());
      } else {
        edits.push_back({.knob = parse_knob(model(), knob),
                         .amount = get(knob).value,
                         .place = set_argument(options().controls, knob)});
      }
    }
    made->apply_edits(edits);
  });
  return made;
}

// Every value is read before any is set, since a `unit`'s cell may follow another that changes.
Settings Evaluation::apply_edits(std::span<const KnobEdit> edits) {
  struct Pending {
    std::string name;
    Value value;
    std::vector<KnobEdit> edits;
  };
  Settings made;
  work([&](Evaluator& evaluator) {
    std::vector<Pending> pending;
    std::map<std::string, size_t> places;
    for (const KnobEdit& edit : edits) {
      const auto [place, fresh] = places.emplace(name_of(model(), edit.knob), pending.size());
      if (fresh) {
        pending.push_back({place->first, edit.adjustment == Adjustment::Set
                                             ? Value()
                                             : evaluator.knob_value(edit.knob)});
      }
      Pending& knob = pending[place->second];
      knob.value = adjusted_value(model(), edit, knob.value);
      knob.edits.push_back(edit);
    }
    for (Pending& knob : pending)
      knob.value = accepted_value(model(), knob.edits.back(), knob.value);
    // Params first, since they may decide which rows there are.
    std::ranges::stable_partition(
        pending, [](const Pending& knob) { return knob.edits[0].knob.param >= 0; });

    size_t done = 0;
    try {
      for (; done < pending.size(); ++done) {
        const KnobEdit& last = pending[done].edits.back();
        evaluator.set(last.knob, pending[done].value, last.place);
      }
    } catch (const Error&) {
      while (done-- > 0) put_back(pending[done].name);
      throw;
    }
    for (Pending& knob : pending) {
      made.push_back({knob.name, knob_text(knob.value, type_of(model(), knob.edits[0].knob))});
      const auto earlier = relative_.find(knob.name);
      if (earlier != relative_.end())
        knob.edits.insert(knob.edits.begin(), earlier->second->begin(), earlier->second->end());
      if (earlier != relative_.end() || !settings_.contains(knob.name))
        relative_[knob.name] = std::make_shared<const std::vector<KnobEdit>>(std::move(knob.edits));
      settings_[knob.name] = made.back().value;
    }
  });
  return made;
}

// As it was before the evaluator was last told to set it.
void Evaluation::put_back(const std::string& knob) {
  const auto earlier = settings_.find(knob);
  if (earlier == settings_.end()) return unset(knob);
  auto relative = relative_.extract(knob);
  put(knob, earlier->second);
  relative_.insert(std::move(relative));
}

}  // namespace tare
