// Declares `fit`: what each fit found.
#include "runtime/analysis/records/reports.h"
#include "runtime/analysis/registry/request.h"
#include "runtime/session/evaluation.h"

namespace tare::registry {
namespace {

Record run_fit(Evaluation& evaluation, const Request& /*request*/) {
  return records::fits_record(evaluation.fits());
}

}  // namespace

extern constexpr Analysis kFit = {
    .name = "fit",
    .summary = "Print the params that each `fit` finds, and how well they fit",
    .run = run_fit,
};

}  // namespace tare::registry
