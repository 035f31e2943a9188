// Builds LLVM instructions on a kernel's values: scalars where uniform, and otherwise vectors.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/kernel/ops.h"

namespace tare::jit {

using llvm::Value;

// A bool is an `i1` here.
class LaneBuilder : public llvm::IRBuilder<> {
 public:
  // `width` lanes run together, in one or more of the processor's vectors of `vector_lanes`.
  LaneBuilder(llvm::LLVMContext& context, unsigned width, int vector_lanes)
      : IRBuilder(context), width_(width), has_mask_registers_(vector_lanes == 8) {}

  unsigned width() const { return width_; }
  llvm::Type* type_of(kernel::Kind kind, bool uniform);
  llvm::BasicBlock* new_block(const char* name);

  Value* spread(Value* value);
  Value* lane_numbers();
  Value* any(Value* mask);
  Value* to_word(Value* value);
  Value* from_word(Value* word, kernel::Kind kind);

  // Without mask registers, LLVM packs and unpacks bools that pass from block to block. These keep
  // them as wide as the numbers they select among. Other values pass through both unchanged.
  Value* hold(Value* value);
  Value* release(Value* held, kernel::Kind kind);
  // For bools in that form, on which `And`, `Or` and `Not` also work.
  Value* spread_held(Value* held);
  Value* select_held(Value* condition, Value* then, Value* otherwise);

  // A pure operation or `Select`, on operands that are all scalars or all vectors.
  Value* compute(kernel::Op op, llvm::ArrayRef<Value*> operands);
  Value* combine(kernel::Fold fold, Value* total, Value* value);

  // In memory, a bool is a byte.
  llvm::Type* stored_type(kernel::Kind kind);
  Value* from_stored(Value* stored, kernel::Kind kind);
  // `address` is an int. Arrays need not be aligned.
  Value* item_pointer(Value* address, Value* index, kernel::Kind kind);
  Value* load_item(Value* pointer, kernel::Kind kind);
  void prefetch_after(Value* pointer);
  // Where the scalar `whole` is given and true, `mask` is known to have every lane.
  Value* load_run(Value* pointer, kernel::Kind kind, Value* mask, Value* whole);
  void store_run(Value* pointer, Value* values, Value* mask, Value* whole);

 private:
  llvm::Type* like(Value* shape, llvm::Type* item);

  Value* to_int(Value* number);
  Value* to_float(Value* integer);
  Value* whole_or_masked(Value* whole, llvm::function_ref<Value*()> plain,
                         llvm::function_ref<Value*()> masked);

  unsigned width_;
  bool has_mask_registers_;
};

}  // namespace tare::jit
