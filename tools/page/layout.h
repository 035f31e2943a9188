// What the page shows that no what-if can change: names, measures, docs and the kinds of control.
#pragma once

#include "compiler/model/model.h"
#include "runtime/engine/schedule/options.h"

namespace tare::page {

Record layout_record(const Model& model, const EvaluationOptions& options);

}  // namespace tare::page
