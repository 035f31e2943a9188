// Checks a `show` or a `plot` of dice or of runs, which draws how likely each value is.
#pragma once

#include "compiler/check/context.h"

namespace tare::check {

bool has_distribution(const Operand& subject);
// Adds the plot, after the `show`s that there are so far.
void add_distribution(Context& context, Model& model, const Operand& subject,
                      const syntax::Show& written);

}  // namespace tare::check
