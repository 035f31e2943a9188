// What a model declares, as a record.
#pragma once

#include "support/values/value.h"

namespace tare {
struct Model;
}

namespace tare::records {

// `tare_model_outline` in `tare.h` lists its fields.
Record outline_record(const Model& model);

}  // namespace tare::records
