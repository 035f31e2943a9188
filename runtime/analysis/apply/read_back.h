// Reads the new files before any is written, and compares.
#pragma once

#include "runtime/analysis/apply/apply.h"

namespace tare::apply {

// But for the noise in a number's last digits, which is not written.
bool same_value(const Value& one, const Value& other);

// Throws `Error` unless the rules, with those files, have each knob's value and every other cell as
// it is now.
void read_back(Evaluation& evaluation, std::span<const SetKnob> knobs,
               std::span<const NewFile> files);

}  // namespace tare::apply
