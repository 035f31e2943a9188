// The generated function's view of its `KernelCall`, and the stack memory that goes with it.
#pragma once

#include <map>
#include <vector>

#include "runtime/engine/core/engine.h"
#include "runtime/engine/jit/lane_builder.h"

namespace tare::jit {

// Whatever is fixed for the call is read in the function's first block, wherever it is asked for.
class CallFrame {
 public:
  // Leaves `builder` in the block that follows the first. With `fixed` there is no call to read.
  CallFrame(llvm::Function& function, LaneBuilder& builder, const FixedCall* fixed);

  Value* word(size_t offset);
  Value* argument(Word index);
  Value* output(Word index);
  // A copy of the output's partial results, so that threads do not contend for a cache line.
  Value* partials(Word index);
  // Memory on the stack.
  llvm::AllocaInst* reserve(size_t bytes);

  // Returns from the function if the call has been told to stop.
  void poll_stop();
  // Operands are all scalars, or all vectors under `mask`. The results are words, likewise.
  std::vector<Value*> call_routine(Word routine, llvm::ArrayRef<Value*> operands,
                                   size_t result_count, Value* mask);
  void finish();

 private:
  Value* field(size_t offset, llvm::Type* type);
  Value* fixed_field(size_t offset, llvm::Type* type);
  Value* table_item(size_t table_offset, Word index);
  Value* at(Value* base, size_t offset);

  LaneBuilder& builder_;
  llvm::IRBuilder<> entry_;
  const FixedCall* fixed_;
  Value* call_;
  llvm::BasicBlock* stopped_ = nullptr;
  std::map<Word, Value*> partials_;
  // Shared by every routine call, and as large as the largest needs.
  llvm::AllocaInst* call_memory_ = nullptr;
  size_t call_bytes_ = 0;
};

}  // namespace tare::jit
