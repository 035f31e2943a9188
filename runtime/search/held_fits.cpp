// Sets the answer on a copy whose fits still run, and sees whether they come out the same.
#include "runtime/search/held_fits.h"

#include <algorithm>
#include <iterator>

#include "compiler/model/tolerance.h"
#include "runtime/eval/evaluator.h"

namespace tare::search {

HeldFits::HeldFits(Evaluation& evaluation) {
  evaluation.work([&](Evaluator& evaluator) {
    for (const FitResult& fit : evaluator.run_fits()) {
      for (const FittedParam& param : fit.params) {
        if (!param.pinned) held_.push_back({dial_named(evaluator, param.name), param.value});
      }
    }
  });
  if (!held_.empty()) unheld_ = evaluation.copy();
}

std::vector<Setting> HeldFits::needed_by(std::span<const Setting> changes) && {
  // A cell that is set moves no fit.
  std::vector<Setting> params;
  std::ranges::copy_if(changes, std::back_inserter(params),
                       [](const Setting& change) { return change.dial.knob.param >= 0; });
  for (const Setting& param : params)
    std::erase_if(held_, [&](const Setting& held) { return held.dial.name == param.dial.name; });
  if (params.empty() || held_.empty()) return {};
  bool any_moves = true;
  try {
    unheld_->work([&](Evaluator& evaluator) {
      for (const Setting& param : params) turn(evaluator, param.dial, param.value);
      any_moves = std::ranges::any_of(held_, [&](const Setting& held) {
        return !nearly_equal(evaluator.knob_value(held.dial.knob).as<double>(), held.value);
      });
    });
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    return held_;
  }
  return any_moves ? held_ : std::vector<Setting>();
}

}  // namespace tare::search
