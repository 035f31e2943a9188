// What the page shows that no what-if can change: names, measures, docs and the kinds of control.
#pragma once

#include "compiler/model/model.h"

namespace tare::page {

Record layout_record(const Model& model);

}  // namespace tare::page
