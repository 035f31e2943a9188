// A stage: kernels that run over a range of positions, and what is done with their outputs.
#pragma once

#include <string>
#include <vector>

#include "compiler/kernel/kernel.h"
#include "compiler/kernel/routine.h"
#include "compiler/terms/term.h"

namespace tare::plan {

struct Stage;

// Where a word comes from: an input, a result of another stage, or else `value` itself.
struct Source {
  const Input* input = nullptr;
  const Stage* stage = nullptr;
  Word value = 0;  // the input's number, the stage's result, or the constant
};

// About how many operations a kernel takes for one position.
struct Work {
  double operations = 0;
  struct Loop;
  std::vector<Loop> loops;
};

struct Work::Loop {
  Source turns;
  Work body;
};

struct StageKernel {
  kernel::Kernel kernel;
  std::vector<Source> arguments;
  std::vector<Kind> outputs;
  Source count;
  Work work;
};

// `Form` says what each kind of stage computes. Its kernel's outputs are the values in that order.
struct Stage {
  size_t number = 0;
  Form form = Form::Scalar;
  std::string name;
  // One, but for a cycle, which has one for each column and runs it with the row as its segment,
  // and an explorer, which has one for each passage.
  std::vector<StageKernel> kernels;
  bool holds_lists = false;

  Word limit = 0;                   // Collect, Concatenate
  Word stride = 0;                  // Collect, Concatenate
  bool may_drop_repeats = false;    // Collect, Concatenate
  std::vector<kernel::Fold> folds;  // Reduce: one for each output
  Source segments;                  // Reduce
  bool count_per_segment = false;   // Reduce: `count` is the address of the counts
  bool simulates = false;           // Reduce
  int cycle = -1;
  kernel::Routes routes;  // Explore
};

}  // namespace tare::plan
