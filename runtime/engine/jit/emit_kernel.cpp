// Walks a kernel's blocks: the loop over positions, and branches and loops under a mask of lanes.
#include "runtime/engine/jit/emit_kernel.h"

#include <llvm/IR/MDBuilder.h>

#include <cstddef>
#include <map>

#include "compiler/kernel/routine.h"
#include "runtime/engine/jit/call_frame.h"
#include "runtime/engine/jit/kernel_shape.h"
#include "runtime/engine/jit/lane_builder.h"
#include "runtime/engine/jit/lane_places.h"
#include "runtime/engine/jit/run_memories.h"

namespace tare::jit {
namespace {

using kernel::Block;
using kernel::Instruction;
using kernel::Kind;
using kernel::Op;
using kernel::Register;
using llvm::BasicBlock;
using llvm::PHINode;

// LLVM's time grows faster than the length of a block, so long ones are cut.
constexpr size_t kLongestBlock = 256;

class Emitter {
 public:
  Emitter(const kernel::Kernel& kernel, llvm::Function& function, int lanes, const FixedCall* fixed)
      : kernel_(kernel),
        builder_(function.getContext(), choose_width(kernel, lanes), lanes),
        frame_(function, builder_, fixed),
        places_(builder_, frame_),
        memories_(kernel),
        is_read_(registers_read(kernel)),
        values_(kernel.registers.size()) {}

  void emit() {
    emit(kernel_.setup);
    emit_positions();
    frame_.finish();
  }

  void emit_function() {
    emit(kernel_.setup);
    builder_.CreateRet(get(kernel_.body.front().operands.front()));
  }

 private:
  Kind kind(Register id) const { return kernel_.registers[id].kind; }
  bool is_uniform(Register id) const { return kernel_.registers[id].uniform; }
  Value* get(Register id) { return builder_.release(values_[id], kind(id)); }
  void set(Register id, Value* value) { values_[id] = builder_.hold(value); }
  // The setup has none.
  Value* mask() { return mask_ == nullptr ? nullptr : builder_.release(mask_, Kind::Bool); }

  // The value of `id` as it is held, in the shape of `other`.
  Value* shaped(Register id, Register other) {
    if (is_uniform(other)) return values_[id];
    return kind(id) == Kind::Bool ? builder_.spread_held(values_[id])
                                  : builder_.spread(values_[id]);
  }

  PHINode* new_phi(Value* first, BasicBlock* from) {
    PHINode* const phi = builder_.CreatePHI(first->getType(), 2);
    phi->addIncoming(first, from);
    return phi;
  }

  // Ends the present block with a jump to a new one, and gives the one that ended.
  BasicBlock* enter(BasicBlock* block) {
    BasicBlock* const before = builder_.GetInsertBlock();
    builder_.CreateBr(block);
    builder_.SetInsertPoint(block);
    return before;
  }

  void leave_unless(Value* condition, BasicBlock* exit) {
    BasicBlock* const body = builder_.new_block("body");
    builder_.CreateCondBr(condition, body, exit);
    builder_.SetInsertPoint(body);
  }

  // A uniform condition leaves the mask as it is.
  void narrow(Register condition, BasicBlock* exit) {
    if (is_uniform(condition)) return leave_unless(get(condition), exit);
    mask_ = builder_.CreateAnd(mask_, values_[condition]);
    leave_unless(builder_.any(mask()), exit);
  }

  void emit_positions() {
    Value* first = frame_.word(offsetof(KernelCall, begin));
    if (is_worth_two_copies(kernel_.body)) first = emit_vectors(first, true);
    emit_vectors(first, false);
  }

  // Loops from `first`, and gives the position at which it ends.
  Value* emit_vectors(Value* first, bool only_whole) {
    BasicBlock* const top = builder_.new_block("positions");
    BasicBlock* const done = builder_.new_block("done");
    PHINode* const position = new_phi(first, enter(top));
    Value* const left = builder_.CreateSub(frame_.word(offsetof(KernelCall, end)), position);
    Value* const width = builder_.getInt64(builder_.width());
    leave_unless(builder_.CreateICmpSGE(left, only_whole ? width : builder_.getInt64(1)), done);

    position_ = position;
    whole_ = only_whole ? builder_.getTrue() : builder_.CreateICmpSGE(left, width);
    in_range_ = builder_.hold(
        only_whole ? builder_.spread(whole_)
                   : builder_.CreateICmpSLT(builder_.lane_numbers(), builder_.spread(left)));
    mask_ = in_range_;
    emit(kernel_.body);
    Value* const next = builder_.CreateAdd(position, width);
    position->addIncoming(next, enter(top));
    builder_.SetInsertPoint(done);
    return position;
  }

  void emit(const Block& block) {
    for (const Instruction& instruction : block) {
      // LLVM would join blocks again that only a jump divides.
      if (++emitted_ % kLongestBlock == 0) frame_.poll_stop();
      emit(instruction);
    }
  }

  void emit(const Instruction& instruction) {
    switch (instruction.op) {
      case Op::Call:
        return emit_call(instruction);
      case Op::If:
        return emit_if(instruction);
      case Op::Loop:
        return emit_loop(instruction);
      case Op::Scatter:
        return emit_scatter(instruction);
      case Op::Store:
        return emit_store(instruction);
      case Op::Accumulate:
        return emit_accumulate(instruction);
      case Op::And:
      case Op::Or:
      case Op::Not:
      case Op::Select:
        if (is_varying_bool(instruction.results[0])) return emit_logic(instruction);
        [[fallthrough]];
      default:
        return set(instruction.results[0], value_of(instruction, instruction.results[0]));
    }
  }

  bool is_varying_bool(Register id) const { return kind(id) == Kind::Bool && !is_uniform(id); }

  void emit_logic(const Instruction& logic) {
    std::vector<Value*> held;
    for (const Register id : logic.operands) held.push_back(builder_.spread_held(values_[id]));
    values_[logic.results[0]] = logic.op == Op::Select
                                    ? builder_.select_held(held[0], held[1], held[2])
                                    : builder_.compute(logic.op, held);
  }

  Value* value_of(const Instruction& instruction, Register result) {
    switch (instruction.op) {
      case Op::Constant:
        return builder_.from_word(builder_.getInt64(instruction.immediate), kind(result));
      case Op::Argument:
        return builder_.from_word(frame_.argument(instruction.immediate), kind(result));
      case Op::Segment:
        return frame_.word(offsetof(KernelCall, segment));
      case Op::Position:
        return builder_.CreateAdd(builder_.spread(position_), builder_.lane_numbers());
      case Op::Load:
        return load(instruction, result);
      case Op::LoadRow:
        return load_row(instruction, result);
      default:
        return builder_.compute(instruction.op, shaped_operands(instruction, is_uniform(result)));
    }
  }

  std::vector<Value*> shaped_operands(const Instruction& instruction, bool uniform) {
    std::vector<Value*> operands;
    operands.reserve(instruction.operands.size());
    for (const Register id : instruction.operands) {
      operands.push_back(uniform ? get(id) : builder_.spread(get(id)));
    }
    return operands;
  }

  Value* load_row(const Instruction& load, Register result) {
    Value* const first = builder_.item_pointer(get(load.operands[0]), position_, kind(result));
    // A short body over many columns waits on memory, which the processor asks for too late.
    if (whole_ == builder_.getTrue() && kind(result) != Kind::Bool) builder_.prefetch_after(first);
    return builder_.load_run(first, kind(result), mask(), mask_ == in_range_ ? whole_ : nullptr);
  }

  LanePlaces::Access access_of(const Instruction& access, Kind item) {
    const std::optional<Register> memory = memories_.behind(access.operands[0]);
    return {memory ? blocks_.at(*memory) : get(access.operands[0]), get(access.operands[1]), item,
            memory.has_value(), mask()};
  }

  // Where a uniform index leads in a run's memory, the lanes' items are one vector. Otherwise null.
  Value* vector_at(const LanePlaces::Access& access) {
    if (!access.is_in_run_memory || access.index->getType()->isVectorTy()) return nullptr;
    return builder_.item_pointer(
        access.address, builder_.CreateMul(access.index, builder_.getInt64(builder_.width())),
        access.kind);
  }

  Value* load(const Instruction& load, Register result) {
    const LanePlaces::Access access = access_of(load, kind(result));
    if (Value* const vector = vector_at(access))
      return builder_.load_run(vector, access.kind, access.mask, builder_.getTrue());
    if (!is_uniform(result)) return places_.gather(access);
    return builder_.load_item(builder_.item_pointer(access.address, access.index, access.kind),
                              access.kind);
  }

  void emit_scatter(const Instruction& scatter) {
    const Register word = scatter.operands[2];
    const LanePlaces::Access access = access_of(scatter, kind(word));
    if (Value* const vector = vector_at(access)) {
      Value* const before = builder_.load_run(vector, access.kind, access.mask, builder_.getTrue());
      builder_.store_run(vector,
                         builder_.CreateSelect(access.mask, builder_.spread(get(word)), before),
                         access.mask, builder_.getTrue());
    } else if (llvm::all_of(scatter.operands, [&](Register id) { return is_uniform(id); })) {
      builder_.CreateAlignedStore(get(word),
                                  builder_.item_pointer(access.address, access.index, access.kind),
                                  llvm::Align(sizeof(Word)));
    } else {
      places_.scatter(access, builder_.spread(get(word)));
    }
  }

  void emit_store(const Instruction& store) {
    const Register source = store.operands[0];
    Value* const index = builder_.CreateSub(position_, frame_.word(offsetof(KernelCall, origin)));
    Value* const place = builder_.item_pointer(frame_.output(store.immediate), index, kind(source));
    builder_.store_run(place, builder_.spread(get(source)), mask(), whole_);
  }

  void emit_accumulate(const Instruction& accumulate) {
    // Positions go up by the width from a multiple of `kPartials`.
    Value* const first = builder_.CreateAnd(position_, kernel::kPartials - builder_.width());
    Value* const place =
        builder_.CreateGEP(builder_.getDoubleTy(), frame_.partials(accumulate.immediate), first);
    const llvm::Align aligned(sizeof(double));
    Value* const before =
        builder_.CreateAlignedLoad(builder_.type_of(Kind::Float, false), place, aligned);
    Value* const after =
        builder_.combine(accumulate.fold, before, builder_.spread(get(accumulate.operands[0])));
    builder_.CreateAlignedStore(builder_.CreateSelect(mask(), after, before), place, aligned);
  }

  // One block serves all lanes, and is as large as the largest needs.
  void borrow_block(const Instruction& call) {
    std::vector<Value*> sizes;
    for (const Register size : {call.operands[0], call.operands[1]}) {
      Value* const wanted = builder_.CreateSelect(mask(), builder_.spread(get(size)),
                                                  builder_.spread(builder_.getInt64(0)));
      sizes.push_back(builder_.CreateMul(builder_.CreateIntMaxReduce(wanted),
                                         builder_.getInt64(builder_.width())));
    }
    blocks_[call.results[0]] = frame_.call_routine(call.immediate, sizes, 1, nullptr).front();
    set(call.results[0], builder_.spread(builder_.getInt64(0)));
  }

  void emit_call(const Instruction& call) {
    if (call.results.size() == 1 && memories_.behind(call.results[0])) return borrow_block(call);
    if (call.immediate == static_cast<Word>(kernel::Routine::ReturnMemory)) {
      if (const std::optional<Register> memory = memories_.behind(call.operands[0])) {
        Value* const done =
            frame_.call_routine(call.immediate, {blocks_.at(*memory)}, 1, nullptr).front();
        return set(call.results[0], builder_.spread(done));
      }
    }
    const bool uniform = llvm::all_of(call.operands, [&](Register id) { return is_uniform(id); });
    const std::vector<Value*> words =
        frame_.call_routine(call.immediate, shaped_operands(call, uniform), call.results.size(),
                            uniform ? nullptr : mask());
    for (const auto [id, word] : llvm::zip(call.results, words)) {
      set(id, builder_.from_word(word, kind(id)));
    }
  }

  // What a region gives to `target`: `yield`, but `otherwise` in the lanes that it leaves out.
  Value* merged(Register condition, Register yield, Register target, Value* otherwise) {
    Value* const value = shaped(yield, target);
    if (is_uniform(condition) || is_uniform(target)) return value;
    return kind(target) == Kind::Bool ? builder_.select_held(mask_, value, otherwise)
                                      : builder_.CreateSelect(mask(), value, otherwise);
  }

  void emit_if(const Instruction& branch) {
    const Register condition = branch.operands[0];
    Value* const outer_mask = mask_;
    BasicBlock* const before = builder_.GetInsertBlock();
    BasicBlock* const after = builder_.new_block("end_if");
    narrow(condition, after);
    if (is_seldom_taken(branch))
      before->getTerminator()->setMetadata(
          llvm::LLVMContext::MD_prof,
          llvm::MDBuilder(builder_.getContext()).createUnlikelyBranchWeights());
    emit(branch.body);
    for (const auto [result, yield] : llvm::zip(branch.results, branch.yields)) {
      llvm::Type* const type = shaped(yield, result)->getType();
      values_[result] = merged(condition, yield, result, llvm::Constant::getNullValue(type));
    }
    BasicBlock* const taken = enter(after);
    for (const Register result : branch.results) {
      PHINode* const phi = new_phi(values_[result], taken);
      phi->addIncoming(llvm::Constant::getNullValue(phi->getType()), before);
      values_[result] = phi;
    }
    mask_ = outer_mask;
  }

  void emit_loop(const Instruction& loop) {
    for (const auto [carried, initial] : llvm::zip(loop.carried, loop.operands)) {
      values_[carried] = shaped(initial, carried);
    }
    Value* const outer_mask = mask_;
    BasicBlock* const top = builder_.new_block("loop");
    BasicBlock* const after = builder_.new_block("end_loop");
    BasicBlock* const before = enter(top);
    for (const Register id : loop.carried) values_[id] = new_phi(values_[id], before);
    PHINode* const counter = new_phi(builder_.getInt64(0), before);
    values_[loop.counter] = counter;
    PHINode* const staying = is_uniform(loop.condition) ? nullptr : new_phi(mask_, before);
    if (staying != nullptr) mask_ = staying;

    emit(loop.test);
    narrow(loop.condition, after);
    emit(loop.body);
    frame_.poll_stop();

    BasicBlock* const last = builder_.GetInsertBlock();
    for (const auto [carried, yield, result] : llvm::zip(loop.carried, loop.yields, loop.results)) {
      // None of the passes that are run would take a dead cycle out.
      const bool is_dead = !is_read_[carried] && !is_read_[result];
      Value* const next =
          is_dead ? values_[carried] : merged(loop.condition, yield, carried, values_[carried]);
      llvm::cast<PHINode>(values_[carried])->addIncoming(next, last);
      values_[result] = values_[carried];
    }
    counter->addIncoming(builder_.CreateAdd(counter, builder_.getInt64(1)), last);
    if (staying != nullptr) staying->addIncoming(mask_, last);
    builder_.CreateBr(top);
    builder_.SetInsertPoint(after);
    mask_ = outer_mask;
  }

  const kernel::Kernel& kernel_;
  LaneBuilder builder_;
  CallFrame frame_;
  LanePlaces places_;
  RunMemories memories_;
  std::map<Register, Value*> blocks_;  // the address of each one's words for all lanes
  std::vector<bool> is_read_;          // by register
  size_t emitted_ = 0;

  Value* position_ = nullptr;  // of lane 0
  Value* whole_ = nullptr;     // whether every lane is before the end
  // These are in the form that `LaneBuilder::hold` gives.
  std::vector<Value*> values_;  // by register
  Value* in_range_ = nullptr;
  Value* mask_ = nullptr;
};

}  // namespace

void emit_kernel(const kernel::Kernel& kernel, const std::string& name, int lanes,
                 const FixedCall* fixed, llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  llvm::Type* const pointer = llvm::PointerType::getUnqual(context);
  auto* const type =
      fixed != nullptr
          ? llvm::FunctionType::get(llvm::Type::getDoubleTy(context), {pointer, pointer}, false)
          : llvm::FunctionType::get(llvm::Type::getVoidTy(context), {pointer}, false);
  auto* const function =
      llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, module);
  const std::string bits = std::to_string(64 * lanes);
  function->addFnAttr("prefer-vector-width", bits);
  function->addFnAttr("min-legal-vector-width", bits);
  // A large frame must meet the stack's guard page, not step over it.
  function->addFnAttr("probe-stack", "inline-asm");
  function->setDoesNotThrow();
  Emitter emitter(kernel, *function, lanes, fixed);
  if (fixed != nullptr) return emitter.emit_function();
  emitter.emit();
}

}  // namespace tare::jit
