// A comparison as records: what `tare diff --format json` prints.
#pragma once

#include <functional>
#include <span>

#include "runtime/analysis/diff/diff.h"
#include "runtime/analysis/diff/margins.h"

namespace tare::diff {

// The items of `changed`, one at a time, since there may be millions.
void each_change_record(const Diff& diff, const std::function<void(Record)>& take);
// Every other field.
Record summary_record(const Diff& diff, std::span<const Margin> margins);

}  // namespace tare::diff
