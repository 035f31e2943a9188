// `margin` of a list that no sim made, whose items are taken as a sample of many more.
#pragma once

#include "compiler/lower/items.h"

namespace tare::plan {

// `value` is 0 or 1.
Term margin_of_real_share(Lowering& context, const Items& items, Term value);
Term margin_of_real_mean(Lowering& context, const Items& items, Term value);

}  // namespace tare::plan
