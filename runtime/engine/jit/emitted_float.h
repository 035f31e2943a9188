// A stand-in for a float: arithmetic on it emits the instructions that would compute the result.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <cstdint>

namespace tare::jit {

struct EmittedBool {
  llvm::IRBuilder<>* builder;
  llvm::Value* value;
};

// Has all that `compiler/kernel/elementary.h` asks of a float. At least one operand of each
// operation must come from the builder, since that gives a constant its shape.
class EmittedFloat {
 public:
  EmittedFloat(double constant) : constant_(constant) {}
  EmittedFloat(llvm::IRBuilder<>& builder, llvm::Value* value)
      : builder_(&builder), value_(value) {}

  llvm::Value* value() const { return value_; }

  friend EmittedFloat operator+(EmittedFloat a, EmittedFloat b) {
    return a.with(llvm::Instruction::FAdd, b);
  }
  friend EmittedFloat operator-(EmittedFloat a, EmittedFloat b) {
    return a.with(llvm::Instruction::FSub, b);
  }
  friend EmittedFloat operator*(EmittedFloat a, EmittedFloat b) {
    return a.with(llvm::Instruction::FMul, b);
  }
  friend EmittedFloat operator/(EmittedFloat a, EmittedFloat b) {
    return a.with(llvm::Instruction::FDiv, b);
  }
  friend EmittedFloat operator-(EmittedFloat a) {
    return a.beside(a.builder_->CreateFNeg(a.value_));
  }

  friend EmittedBool operator<(EmittedFloat a, EmittedFloat b) {
    return a.compared(llvm::CmpInst::FCMP_OLT, b);
  }
  friend EmittedBool operator==(EmittedFloat a, EmittedFloat b) {
    return a.compared(llvm::CmpInst::FCMP_OEQ, b);
  }
  friend EmittedBool unordered(EmittedFloat a, EmittedFloat b) {
    return a.compared(llvm::CmpInst::FCMP_UNO, b);
  }

  friend EmittedFloat fused(EmittedFloat a, EmittedFloat b, EmittedFloat c) {
    const EmittedFloat shape = a.or_else(b).or_else(c);
    return shape.intrinsic(llvm::Intrinsic::fma, {a.like(shape), b.like(shape), c.like(shape)});
  }
  friend EmittedFloat magnitude(EmittedFloat a) {
    return a.intrinsic(llvm::Intrinsic::fabs, {a.value_});
  }
  friend EmittedFloat whole_below(EmittedFloat a) {
    return a.intrinsic(llvm::Intrinsic::floor, {a.value_});
  }
  friend EmittedFloat pick(EmittedBool condition, EmittedFloat a, EmittedFloat b) {
    llvm::IRBuilder<>& builder = *condition.builder;
    llvm::Type* const type = condition.value->getType()->getWithNewType(builder.getDoubleTy());
    return {builder, builder.CreateSelect(condition.value, a.of_type(type), b.of_type(type))};
  }

  friend EmittedFloat add_bits(EmittedFloat a, uint64_t b) {
    return a.on_bits(llvm::Instruction::Add, b);
  }
  friend EmittedFloat keep_bits(EmittedFloat a, uint64_t b) {
    return a.on_bits(llvm::Instruction::And, b);
  }
  friend EmittedFloat shift_up(EmittedFloat a, int by) {
    return a.on_bits(llvm::Instruction::Shl, by);
  }
  friend EmittedFloat shift_down(EmittedFloat a, int by) {
    return a.on_bits(llvm::Instruction::LShr, by);
  }

 private:
  EmittedFloat or_else(EmittedFloat other) const { return value_ != nullptr ? *this : other; }
  EmittedFloat beside(llvm::Value* value) const { return {*builder_, value}; }
  llvm::Value* like(EmittedFloat shape) const { return of_type(shape.value_->getType()); }
  llvm::Value* of_type(llvm::Type* type) const {
    return value_ != nullptr ? value_ : llvm::ConstantFP::get(type, constant_);
  }

  EmittedFloat with(llvm::Instruction::BinaryOps op, EmittedFloat other) const {
    const EmittedFloat shape = or_else(other);
    return shape.beside(shape.builder_->CreateBinOp(op, like(shape), other.like(shape)));
  }

  EmittedBool compared(llvm::CmpInst::Predicate test, EmittedFloat other) const {
    const EmittedFloat shape = or_else(other);
    return {shape.builder_, shape.builder_->CreateFCmp(test, like(shape), other.like(shape))};
  }

  EmittedFloat intrinsic(llvm::Intrinsic::ID id, llvm::ArrayRef<llvm::Value*> operands) const {
    return beside(builder_->CreateIntrinsic(id, {value_->getType()}, operands));
  }

  EmittedFloat on_bits(llvm::Instruction::BinaryOps op, uint64_t other) const {
    llvm::Type* const words = value_->getType()->getWithNewType(builder_->getInt64Ty());
    llvm::Value* const bits = builder_->CreateBinOp(op, builder_->CreateBitCast(value_, words),
                                                    llvm::ConstantInt::get(words, other));
    return beside(builder_->CreateBitCast(bits, value_->getType()));
  }

  llvm::IRBuilder<>* builder_ = nullptr;
  llvm::Value* value_ = nullptr;
  double constant_ = 0;
};

}  // namespace tare::jit
