// Changes that go by what a knob holds, such as `units.*.hp*=1.25`, and scenarios as lists of them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/session/knobs.h"
#include "runtime/tables/read_table.h"

namespace tare {

// What stands left of a what-if's `=`: "units.*.hp*" is "units.*.hp", multiplied.
struct Adjusted {
  std::string_view knob;
  Adjustment adjustment = Adjustment::Set;
};
Adjusted parse_adjusted(std::string_view text);

// The key that stands for every row.
inline constexpr std::string_view kEveryKey = "*";

struct KnobEdit {
  Knob knob;
  Adjustment adjustment = Adjustment::Set;
  Value amount;  // in the knob's declared measure
  // Where it was asked for: in a scenario, or else as it was typed.
  Span span;
  std::string place;
  // It is one of a whole column's, so a missing cell is passed over.
  bool skips_missing = false;
};

// "units.elf.hp"
std::string name_of(const Model& model, const Knob& knob);

// How what stands right of the `=` is read. Throws `Error` if the knob cannot be adjusted so.
ColumnSpec amount_spec(const Model& model, const Knob& knob, Adjustment adjustment,
                       std::string_view typed, const std::string& place);

// What the edit makes of `value`. Throws `Error`.
Value adjusted_value(const Model& model, const KnobEdit& edit, const Value& value);
// Throws `Error` unless the knob can hold it. `edit` is the last that led to it.
Value accepted_value(const Model& model, const KnobEdit& edit, const Value& value);

// As `--set` reads it, with every digit.
std::string knob_text(const Value& value, const Type& type);

// Throws `Error` if there is none.
const Scenario& scenario_named(const Model& model, std::string_view name);
// `effects` is the value of the scenario's formula.
std::vector<KnobEdit> edits_of(const Scenario& scenario, const Value& effects);

}  // namespace tare
