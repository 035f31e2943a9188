// Finds the memories of sims that never leave their kernel, so that the JIT may lay them out with
// the lanes side by side. A field of the same member in every lane is then one vector.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "compiler/kernel/kernel.h"

namespace tare::jit {

class RunMemories {
 public:
  explicit RunMemories(const kernel::Kernel& kernel);

  // The result of the `BorrowMemory` that this register always holds, if that is only read,
  // written and returned.
  std::optional<kernel::Register> behind(kernel::Register address) const;

 private:
  void follow(const kernel::Block& block);
  void follow(const kernel::Instruction& instruction);
  void escape(kernel::Register id);
  void expect_same(kernel::Register one, kernel::Register other);

  const kernel::Kernel& kernel_;
  std::vector<std::optional<kernel::Register>> sources_;  // by register
  std::set<kernel::Register> escaped_;
};

}  // namespace tare::jit
