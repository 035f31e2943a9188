// Reduces a tall least-squares problem to a small triangle that has the same answers.
#pragma once

#include "runtime/engine/least_squares/loss.h"

namespace tare::fit {

// R of the QR factors of the slopes with the residuals as a last column, stored column by column.
Column reduce_to_triangle(Workers& workers, const std::vector<Column>& slopes,
                          const Column& residuals, const Loss& loss);

}  // namespace tare::fit
