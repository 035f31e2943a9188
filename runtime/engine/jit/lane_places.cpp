// A branch for each lane would be slow, so those outside the mask go to a harmless place instead.
#include "runtime/engine/jit/lane_places.h"

#include <llvm/IR/PatternMatch.h>

namespace tare::jit {

std::vector<Value*> LanePlaces::pointers(const Access& access) {
  namespace pattern = llvm::PatternMatch;
  constexpr uint64_t kMostFields = 16;
  const uint64_t width = builder_.width();
  Value* index = builder_.spread(access.index);
  uint64_t offset = 0;
  if (access.is_in_run_memory) {
    Value* member = nullptr;
    const llvm::APInt* field = nullptr;
    if (pattern::match(index, pattern::m_Add(pattern::m_Value(member), pattern::m_APInt(field))) &&
        field->ult(kMostFields)) {
      index = member;
      offset = field->getZExtValue() * width;
    }
    index = builder_.CreateAdd(
        builder_.CreateMul(index, llvm::ConstantInt::get(index->getType(), width)),
        builder_.lane_numbers());
  }
  if (scrap_ == nullptr) scrap_ = frame_.reserve(kMostFields * width * sizeof(Word));
  Value* const places =
      builder_.CreateSelect(access.mask, builder_.item_pointer(access.address, index, access.kind),
                            builder_.spread(scrap_));
  std::vector<Value*> each(width);
  for (uint64_t lane = 0; lane < width; ++lane) {
    each[lane] = builder_.CreateExtractElement(places, lane);
    if (offset != 0)
      each[lane] =
          builder_.CreateConstGEP1_64(builder_.stored_type(access.kind), each[lane], offset);
  }
  return each;
}

Value* LanePlaces::gather(const Access& access) {
  llvm::Type* const item = builder_.stored_type(access.kind);
  std::vector<Value*> each;
  if (access.is_in_run_memory || access.address->getType()->isVectorTy()) {
    each = pointers(access);
  } else {
    // Some lane reads this array, so it has a first item.
    Value* const index = builder_.spread(access.index);
    Value* const safe =
        builder_.CreateSelect(access.mask, index, llvm::Constant::getNullValue(index->getType()));
    for (uint64_t lane = 0; lane < builder_.width(); ++lane)
      each.push_back(builder_.item_pointer(access.address,
                                           builder_.CreateExtractElement(safe, lane), access.kind));
  }
  Value* items = llvm::PoisonValue::get(llvm::FixedVectorType::get(item, builder_.width()));
  for (const auto [lane, pointer] : llvm::enumerate(each))
    items = builder_.CreateInsertElement(
        items, builder_.CreateAlignedLoad(item, pointer, llvm::Align()), lane);
  return builder_.from_stored(items, access.kind);
}

void LanePlaces::scatter(const Access& access, Value* values) {
  const std::vector<Value*> each = pointers(access);
  for (const auto [lane, pointer] : llvm::enumerate(each))
    builder_.CreateAlignedStore(builder_.CreateExtractElement(values, lane), pointer,
                                llvm::Align(sizeof(Word)));
}

}  // namespace tare::jit
