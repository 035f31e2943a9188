// The LLVM form of each operation. It must give the bits that `meaning.h` gives.
#include "runtime/engine/jit/lane_builder.h"

#include <llvm/IR/MDBuilder.h>

#include <bit>
#include <stdexcept>

#include "compiler/kernel/elementary.h"
#include "runtime/engine/jit/emitted_float.h"

namespace tare::jit {
namespace {

using kernel::Fold;
using kernel::Kind;
using kernel::Op;
namespace elementary = kernel::elementary;
namespace intrinsic = llvm::Intrinsic;

constexpr llvm::Align kUnaligned;

bool is_bool(Value* value) { return value->getType()->isIntOrIntVectorTy(1); }
bool is_vector(Value* value) { return value->getType()->isVectorTy(); }

}  // namespace

llvm::Type* LaneBuilder::type_of(Kind kind, bool uniform) {
  llvm::Type* const item = kind == Kind::Bool ? getInt1Ty() : stored_type(kind);
  return uniform ? item : llvm::FixedVectorType::get(item, width_);
}

llvm::Type* LaneBuilder::stored_type(Kind kind) {
  if (kind == Kind::Float) return getDoubleTy();
  return kind == Kind::Int ? getInt64Ty() : getInt8Ty();
}

llvm::Type* LaneBuilder::like(Value* shape, llvm::Type* item) {
  return is_vector(shape) ? llvm::FixedVectorType::get(item, width_) : item;
}

llvm::BasicBlock* LaneBuilder::new_block(const char* name) {
  return llvm::BasicBlock::Create(getContext(), name, GetInsertBlock()->getParent());
}

Value* LaneBuilder::spread(Value* value) {
  return is_vector(value) ? value : CreateVectorSplat(width_, value);
}

Value* LaneBuilder::lane_numbers() { return CreateStepVector(type_of(Kind::Int, false)); }

Value* LaneBuilder::any(Value* mask) {
  return CreateIsNotNull(CreateBitCast(mask, getIntNTy(width_)));
}

Value* LaneBuilder::to_word(Value* value) {
  return CreateZExtOrBitCast(value, like(value, getInt64Ty()));
}

Value* LaneBuilder::from_word(Value* word, Kind kind) {
  return kind == Kind::Float ? CreateBitCast(word, like(word, getDoubleTy()))
                             : from_stored(word, kind);
}

Value* LaneBuilder::from_stored(Value* stored, Kind kind) {
  return kind == Kind::Bool ? CreateIsNotNull(stored) : stored;
}

Value* LaneBuilder::hold(Value* value) {
  if (has_mask_registers_ || !is_vector(value) || !is_bool(value)) return value;
  // Without the fence, LLVM would narrow it again to combine it with another.
  llvm::Type* const floats = type_of(Kind::Float, false);
  Value* const wide = CreateBitCast(CreateSExt(value, type_of(Kind::Int, false)), floats);
  return CreateBitCast(CreateArithmeticFence(wide, floats), type_of(Kind::Int, false));
}

Value* LaneBuilder::spread_held(Value* held) {
  return is_vector(held) ? held
                         : spread(has_mask_registers_ ? held : CreateSExt(held, getInt64Ty()));
}

Value* LaneBuilder::select_held(Value* condition, Value* then, Value* otherwise) {
  return CreateXor(otherwise, CreateAnd(condition, CreateXor(then, otherwise)));
}

Value* LaneBuilder::release(Value* held, Kind kind) {
  return kind == Kind::Bool && !is_bool(held) ? CreateIsNeg(held) : held;
}

Value* LaneBuilder::compute(Op op, llvm::ArrayRef<Value*> operands) {
  Value* const a = operands[0];
  Value* const b = operands.size() > 1 ? operands[1] : nullptr;
  const auto number = [&](Value* value) { return EmittedFloat(*this, value); };
  // clang-format off
  switch (op) {
    case Op::Add:         return CreateFAdd(a, b);
    case Op::Subtract:    return CreateFSub(a, b);
    case Op::Multiply:    return CreateFMul(a, b);
    case Op::Divide:      return CreateFDiv(a, b);
    case Op::Min:         return CreateSelect(CreateFCmpOLT(a, b), a, b);
    case Op::Max:         return CreateSelect(CreateFCmpOGT(a, b), a, b);
    case Op::Negate:      return CreateFNeg(a);
    case Op::Abs:         return CreateUnaryIntrinsic(intrinsic::fabs, a);
    case Op::Sqrt:        return CreateUnaryIntrinsic(intrinsic::sqrt, a);
    case Op::Floor:       return CreateUnaryIntrinsic(intrinsic::floor, a);
    case Op::Ceil:        return CreateUnaryIntrinsic(intrinsic::ceil, a);
    case Op::Trunc:       return CreateUnaryIntrinsic(intrinsic::trunc, a);
    case Op::RoundEven:   return CreateUnaryIntrinsic(intrinsic::nearbyint, a);
    case Op::Float32:     return CreateFPExt(CreateFPTrunc(a, like(a, getFloatTy())), a->getType());
    case Op::Exp:         return elementary::exp(number(a)).value();
    case Op::Log:         return elementary::log(number(a)).value();
    case Op::Log2:        return elementary::scaled_log(number(a), elementary::kPerLnTwo).value();
    case Op::Log10:       return elementary::scaled_log(number(a), elementary::kPerLnTen).value();
    case Op::Power:       return elementary::power(number(a), number(b)).value();
    case Op::Less:        return CreateFCmpOLT(a, b);
    case Op::LessEqual:   return CreateFCmpOLE(a, b);
    case Op::Equal:       return CreateFCmpOEQ(a, b);
    case Op::IsNan:       return CreateFCmpUNO(a, a);
    case Op::ToInt:       return to_int(a);
    case Op::BitsOf:      return to_word(a);
    case Op::ToFloat:     return to_float(a);
    case Op::FromBits:    return from_word(a, Kind::Float);
    case Op::IntAdd:      return CreateAdd(a, b);
    case Op::IntSubtract: return CreateSub(a, b);
    case Op::IntMultiply: return CreateMul(a, b);
    case Op::ShiftRight:  return CreateLShr(a, CreateAnd(b, 63));
    case Op::BitXor:      return CreateXor(a, b);
    case Op::IntLess:     return CreateICmpSLT(a, b);
    case Op::IntEqual:    return CreateICmpEQ(a, b);
    case Op::And:         return CreateAnd(a, b);
    case Op::Or:          return CreateOr(a, b);
    case Op::Not:         return CreateNot(a);
    case Op::Select:      return CreateSelect(a, b, operands[2]);
    default:              throw std::logic_error("an operation has no vector form");
  }
  // clang-format on
}

// A conversion out of range is poison, which does no harm on the side that a select leaves out.
Value* LaneBuilder::to_int(Value* number) {
  llvm::Type* const type = like(number, getInt64Ty());
  Value* const limit = llvm::ConstantFP::get(number->getType(), 0x1p63);
  Value* const fits = CreateFCmpOLT(compute(Op::Abs, {number}), limit);
  return CreateSelect(fits, CreateFPToSI(number, type), llvm::Constant::getNullValue(type));
}

// Before AVX-512 this conversion takes one lane at a time. Instead, each half of the int becomes
// the low bits of a float; taking away the floats' offsets is exact, and their sum rounds once.
Value* LaneBuilder::to_float(Value* integer) {
  llvm::Type* const type = like(integer, getDoubleTy());
  if (has_mask_registers_ || !is_vector(integer)) return CreateSIToFP(integer, type);
  const auto with_offset = [&](Value* half, double offset) {
    return CreateBitCast(CreateXor(half, std::bit_cast<uint64_t>(offset)), type);
  };
  constexpr double kHighOffset = 0x1p84 + 0x1p63;
  constexpr double kLowOffset = 0x1p52;
  Value* const high = with_offset(CreateLShr(integer, 32), kHighOffset);
  Value* const low = with_offset(CreateAnd(integer, 0xFFFFFFFF), kLowOffset);
  return CreateFAdd(CreateFSub(high, llvm::ConstantFP::get(type, kHighOffset + kLowOffset)), low);
}

Value* LaneBuilder::combine(Fold fold, Value* total, Value* value) {
  if (fold == Fold::Sum) return CreateFAdd(total, value);
  if (fold == Fold::Product) return CreateFMul(total, value);
  Value* const extreme = compute(fold == Fold::Min ? Op::Min : Op::Max, {total, value});
  return CreateSelect(compute(Op::IsNan, {total}), total, extreme);
}

Value* LaneBuilder::item_pointer(Value* address, Value* index, Kind kind) {
  return CreateGEP(stored_type(kind), CreateIntToPtr(address, like(address, getPtrTy())), index);
}

Value* LaneBuilder::load_item(Value* pointer, Kind kind) {
  return from_stored(CreateAlignedLoad(stored_type(kind), pointer, kUnaligned), kind);
}

void LaneBuilder::prefetch_after(Value* pointer) {
  constexpr uint64_t kBytesAhead = 768;
  // For reading, into every cache, as data.
  CreateIntrinsic(intrinsic::prefetch, {getPtrTy()},
                  {CreateConstGEP1_64(getInt8Ty(), pointer, kBytesAhead), getInt32(0), getInt32(3),
                   getInt32(1)});
}

Value* LaneBuilder::load_run(Value* pointer, Kind kind, Value* mask, Value* whole) {
  llvm::Type* const type = like(mask, stored_type(kind));
  Value* const zeros = llvm::Constant::getNullValue(type);
  const auto plain = [&] { return CreateAlignedLoad(type, pointer, kUnaligned); };
  const auto masked = [&] { return CreateMaskedLoad(type, pointer, kUnaligned, mask, zeros); };
  return from_stored(whole_or_masked(whole, plain, masked), kind);
}

void LaneBuilder::store_run(Value* pointer, Value* values, Value* mask, Value* whole) {
  if (is_bool(values)) values = CreateZExt(values, like(values, getInt8Ty()));
  const auto plain = [&] { return CreateAlignedStore(values, pointer, kUnaligned); };
  const auto masked = [&] { return CreateMaskedStore(values, pointer, kUnaligned, mask); };
  whole_or_masked(whole, plain, masked);
}

// Where masked access is slow, only the last, partial vector takes the branch to it.
Value* LaneBuilder::whole_or_masked(Value* whole, llvm::function_ref<Value*()> plain,
                                    llvm::function_ref<Value*()> masked) {
  if (whole == getTrue()) return plain();
  if (has_mask_registers_ || whole == nullptr) return masked();
  llvm::BasicBlock* const usual = new_block("whole");
  llvm::BasicBlock* const rare = new_block("partial");
  llvm::BasicBlock* const after = new_block("accessed");
  CreateCondBr(whole, usual, rare, llvm::MDBuilder(getContext()).createLikelyBranchWeights());
  SetInsertPoint(usual);
  Value* const all = plain();
  CreateBr(after);
  SetInsertPoint(rare);
  Value* const some = masked();
  CreateBr(after);
  SetInsertPoint(after);
  if (all->getType()->isVoidTy()) return nullptr;
  llvm::PHINode* const either = CreatePHI(all->getType(), 2);
  either->addIncoming(all, usual);
  either->addIncoming(some, rare);
  return either;
}

}  // namespace tare::jit
