// Runs a stage's kernel over its positions, in the way that its form asks for.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "compiler/plan/stage.h"
#include "runtime/engine/routines/routines.h"

namespace tare {

// What a stage's results point into.
struct StageMemory {
  std::vector<Buffer<Word>> arrays;
  Arena lists;
};

// One run of one stage, with its arguments in place.
class StageRun {
 public:
  using Task = std::function<void(size_t task, int worker)>;

  virtual ~StageRun() = default;
  // Calls kernel `part`, filling in its arguments and what routines need.
  virtual void call(size_t part, KernelCall call, int worker) = 0;
  // On all threads if the work is worth it.
  virtual void for_each_task(size_t count, const Task& task) = 0;
  // For work that cannot be cut into tasks; may be called as often as is convenient.
  virtual void report_progress(double fraction) = 0;
  virtual RoutineContext& context(int worker) = 0;
  Word count_in(Word segment) const;

  const plan::Stage* stage = nullptr;
  StageMemory* memory = nullptr;
  std::vector<Word> counts;  // for each kernel
  Word segments = 1;
  std::vector<bool> skipped;  // by segment; empty if none is
  double operations_per_position = 0;
};

// Each returns the stage's results.
std::vector<Word> run_scalar(StageRun& run);
std::vector<Word> run_tabulate(StageRun& run);
std::vector<Word> run_reduce(StageRun& run);

inline Word blocks_in(Word count, Word block) { return (count + block - 1) / block; }
// How many positions make a task, where that cannot change a result.
Word block_by_work(const StageRun& run);
void forget_scratch_lists(StageRun& run, int worker);
// Throws `Error` if `items` are too many to hold.
void check_stored_items(Word items, const plan::Stage& stage);

}  // namespace tare
