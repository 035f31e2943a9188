// Works out columns that read themselves in other rows: cell by cell, each after those it reads.
#pragma once

#include <vector>

#include "compiler/model/model.h"
#include "runtime/engine/schedule/stage_passes.h"

namespace tare {

class CyclePass {
 public:
  // Makes the arrays, which the kernels need as arguments.
  CyclePass(StageRun& run, const Model& model);

  // For `CycleCells` and `CycleDone`.
  Word address_of(const plan::Input& input) const;
  std::vector<Word> run();

 private:
  struct Member {
    std::vector<kernel::Kind> kinds;
    std::vector<Word*> arrays;
    uint8_t* done = nullptr;
    // It has been tried, and waits for other cells.
    std::vector<bool> waiting;
  };

  void settle(AwaitedCell first);
  void attempt(AwaitedCell cell);

  StageRun& run_;
  const std::vector<ColumnId>& ids_;
  std::vector<Member> members_;
  std::vector<AwaitedCell> pending_;
  std::vector<void*> outputs_;
  Word attempts_ = 0;
  Word settled_ = 0;
  Word cells_ = 0;
};

}  // namespace tare
