// Orders terms into a kernel's instructions, each in the outermost loop that it can stand in.
#pragma once

#include <functional>
#include <optional>

#include "compiler/plan/stage.h"
#include "compiler/terms/graph.h"

namespace tare::plan {

struct KernelOutput {
  Term value = nullptr;
  std::optional<kernel::Fold> fold;  // stored if there is none
};

struct KernelRequest {
  std::vector<KernelOutput> outputs;
  // Variable `lane_level` is the position, and variable 0, if that is another, the segment.
  std::optional<int> lane_level;
  // It runs once, so closed terms that are little work need no stage of their own.
  bool runs_once = false;
  // A closed loop or call that this very kernel is to compute.
  Term subject = nullptr;
};

// `source_of` plans whatever is to be computed outside of this kernel.
StageKernel emit_kernel(Graph& graph, const KernelRequest& request,
                        const std::function<Source(Term)>& source_of);

}  // namespace tare::plan
