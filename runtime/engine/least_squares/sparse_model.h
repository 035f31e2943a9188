// A linear model for hundreds of params, of which each equation reads a few.
#pragma once

#include "runtime/engine/least_squares/linear_model.h"
#include "runtime/engine/least_squares/loss.h"
#include "runtime/engine/least_squares/slopes.h"

namespace tare::fit {

std::unique_ptr<LinearModel> sparse_model(const SparseRows& slopes, const Column& residuals,
                                          const Loss& loss, Column noise);

// Sets of `params` whose changes can cancel. To fix one of each set determines the rest.
std::vector<std::vector<size_t>> tangles(const SparseRows& slopes, Column noise,
                                         const std::vector<size_t>& params);

}  // namespace tare::fit
