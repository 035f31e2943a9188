// Declares `apply`: the values that are set, written into their files.
#include "runtime/analysis/apply/apply.h"

#include <array>

#include "runtime/analysis/registry/request.h"

namespace tare::registry {
namespace {

Record run_apply(Evaluation& evaluation, const Request& request) {
  return apply::apply_settings(evaluation, request.has("dry_run"));
}

constexpr auto kApplyOptions = std::to_array<Option>({
    {.name = "dry_run",
     .kind = OptionKind::Flag,
     .help = "Only say what would change",
     .example = "true"},
});

}  // namespace

extern constexpr Analysis kApply = {
    .name = "apply",
    .summary = "Write the values that are set into the files that they came from",
    .options = kApplyOptions,
    .writes_files = true,
    .run = run_apply,
};

}  // namespace tare::registry
