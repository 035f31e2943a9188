// Reads `KernelCall` and fills `RoutineBatch` by the offsets that this compiler gave their fields.
#include "runtime/engine/jit/call_frame.h"

#include <llvm/IR/MDBuilder.h>

#include <cstddef>

namespace tare::jit {
namespace {

constexpr size_t kAlignment = 64;

// The memory of a routine call: the batch, then the active bytes, then operands and results.
constexpr size_t kActiveOffset = kAlignment;
constexpr size_t kWordsOffset = 2 * kAlignment;
static_assert(sizeof(RoutineBatch) <= kActiveOffset);
static_assert(sizeof(std::atomic<bool>) == 1);

}  // namespace

CallFrame::CallFrame(llvm::Function& function, LaneBuilder& builder, const FixedCall* fixed)
    : builder_(builder),
      entry_(llvm::BasicBlock::Create(function.getContext(), "entry", &function)),
      fixed_(fixed),
      call_(function.getArg(fixed != nullptr ? 1 : 0)) {
  builder_.SetInsertPoint(llvm::BasicBlock::Create(function.getContext(), "setup", &function));
  entry_.SetInsertPoint(entry_.CreateBr(builder_.GetInsertBlock()));
}

Value* CallFrame::fixed_field(size_t offset, llvm::Type* type) {
  if (offset == offsetof(KernelCall, segment)) return entry_.CreatePtrToInt(call_, type);
  const auto address = offset == offsetof(KernelCall, context)
                           ? reinterpret_cast<uintptr_t>(fixed_->context)
                           : reinterpret_cast<uintptr_t>(fixed_->call_routine);
  return entry_.CreateIntToPtr(entry_.getInt64(address), type);
}

Value* CallFrame::field(size_t offset, llvm::Type* type) {
  if (fixed_ != nullptr) return fixed_field(offset, type);
  return entry_.CreateLoad(type, entry_.CreateConstGEP1_64(entry_.getInt8Ty(), call_, offset));
}

Value* CallFrame::word(size_t offset) { return field(offset, entry_.getInt64Ty()); }

Value* CallFrame::table_item(size_t table_offset, Word index) {
  llvm::Type* const type = entry_.getInt64Ty();
  Value* const table = field(table_offset, entry_.getPtrTy());
  return entry_.CreateLoad(type, entry_.CreateConstGEP1_64(type, table, index));
}

Value* CallFrame::argument(Word index) {
  if (fixed_ != nullptr) return entry_.getInt64(fixed_->arguments[index]);
  return table_item(offsetof(KernelCall, arguments), index);
}
Value* CallFrame::output(Word index) { return table_item(offsetof(KernelCall, outputs), index); }

llvm::AllocaInst* CallFrame::reserve(size_t bytes) {
  llvm::AllocaInst* const memory = entry_.CreateAlloca(entry_.getInt8Ty(), entry_.getInt64(bytes));
  memory->setAlignment(llvm::Align(kAlignment));
  return memory;
}

Value* CallFrame::at(Value* base, size_t offset) {
  return builder_.CreateConstGEP1_64(builder_.getInt8Ty(), base, offset);
}

Value* CallFrame::partials(Word index) {
  Value*& copy = partials_[index];
  if (copy == nullptr) copy = reserve(kernel::kPartials * sizeof(double));
  return copy;
}

void CallFrame::poll_stop() {
  if (fixed_ != nullptr) return;
  if (stopped_ == nullptr) {
    stopped_ = builder_.new_block("stopped");
    llvm::ReturnInst::Create(builder_.getContext(), stopped_);
  }
  // One load and a branch that is never taken cost no more than counting turns would.
  llvm::LoadInst* const flag = builder_.CreateLoad(
      builder_.getInt8Ty(), field(offsetof(KernelCall, stop), builder_.getPtrTy()));
  flag->setAtomic(llvm::AtomicOrdering::Monotonic);
  llvm::BasicBlock* const going = builder_.new_block("going");
  builder_.CreateCondBr(builder_.CreateIsNull(flag), going, stopped_,
                        llvm::MDBuilder(builder_.getContext()).createLikelyBranchWeights());
  builder_.SetInsertPoint(going);
}

std::vector<Value*> CallFrame::call_routine(Word routine, llvm::ArrayRef<Value*> operands,
                                            size_t result_count, Value* mask) {
  const bool uniform = mask == nullptr;
  const size_t lanes = uniform ? 1 : builder_.width();
  const auto offset_of = [&](size_t index) { return kWordsOffset + index * lanes * sizeof(Word); };
  call_bytes_ = std::max(call_bytes_, offset_of(operands.size() + result_count));
  if (call_memory_ == nullptr) call_memory_ = reserve(call_bytes_);
  call_memory_->setOperand(0, builder_.getInt64(call_bytes_));

  const llvm::Align aligned(sizeof(Word));
  const auto put = [&](size_t offset, Value* value) {
    builder_.CreateAlignedStore(value, at(call_memory_, offset), aligned);
  };
  put(offsetof(RoutineBatch, lanes), builder_.getInt64(lanes));
  put(offsetof(RoutineBatch, stride), builder_.getInt64(lanes));
  put(offsetof(RoutineBatch, operand_count), builder_.getInt64(operands.size()));
  put(offsetof(RoutineBatch, result_count), builder_.getInt64(result_count));
  put(offsetof(RoutineBatch, active), at(call_memory_, kActiveOffset));
  put(offsetof(RoutineBatch, operands), at(call_memory_, offset_of(0)));
  put(offsetof(RoutineBatch, results), at(call_memory_, offset_of(operands.size())));
  put(kActiveOffset, uniform ? builder_.getInt8(1)
                             : builder_.CreateZExt(mask, mask->getType()->getWithNewBitWidth(8)));
  for (size_t index = 0; index < operands.size(); ++index) {
    put(offset_of(index), builder_.to_word(operands[index]));
  }

  llvm::Type* const address = builder_.getPtrTy();
  builder_.CreateCall(
      llvm::FunctionType::get(builder_.getVoidTy(), {address, builder_.getInt64Ty(), address},
                              false),
      field(offsetof(KernelCall, call_routine), address),
      {field(offsetof(KernelCall, context), address), builder_.getInt64(routine), call_memory_});
  // A routine that failed gave zeros, which must not be taken for an address.
  poll_stop();

  std::vector<Value*> results(result_count);
  for (size_t index = 0; index < result_count; ++index) {
    Value* const place = at(call_memory_, offset_of(operands.size() + index));
    results[index] =
        builder_.CreateAlignedLoad(builder_.type_of(kernel::Kind::Int, uniform), place, aligned);
  }
  return results;
}

void CallFrame::finish() {
  llvm::Type* const type = llvm::FixedVectorType::get(entry_.getDoubleTy(), kernel::kPartials);
  const auto copy = [&](llvm::IRBuilder<>& place, Value* to, Value* from) {
    const llvm::Align aligned(sizeof(double));
    place.CreateAlignedStore(place.CreateAlignedLoad(type, from, aligned), to, aligned);
  };
  for (const auto& [index, own] : partials_) {
    Value* const shared = entry_.CreateIntToPtr(output(index), entry_.getPtrTy());
    copy(entry_, own, shared);
    copy(builder_, shared, own);
  }
  builder_.CreateRetVoid();
}

}  // namespace tare::jit
