// Lays the table of operations out as an array.
#include "compiler/model/operations.h"

#include <array>

namespace tare {
namespace {

#define TARE_OP(op, ...) Op::op,
#define TARE_FAMILY(family, OPS) OPS(TARE_OP)
constexpr size_t kOperationCount = std::array{TARE_FAMILIES(TARE_FAMILY)}.size();
#undef TARE_FAMILY
#undef TARE_OP

// An entry does not repeat its family, so each family's are made in a block that names it.
#define TARE_OP(op, name, operands, trait, help) \
  Operation{Op::op, kFamily, name, operands, Trait::trait, help},
#define TARE_FAMILY(family, OPS)                                                        \
  {                                                                                     \
    constexpr Family kFamily = Family::family;                                          \
    for (const Operation& one : {OPS(TARE_OP)}) all[static_cast<size_t>(one.op)] = one; \
  }

constexpr auto kOperations = [] {
  std::array<Operation, kOperationCount> all{};
  TARE_FAMILIES(TARE_FAMILY)
  return all;
}();

#undef TARE_FAMILY
#undef TARE_OP

}  // namespace

std::span<const Operation> operations() { return kOperations; }

}  // namespace tare
