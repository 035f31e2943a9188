// The processor that code is made for, and LLVM's passes for it.
#pragma once

#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace tare::jit {

inline void check(llvm::Error error) {
  if (error) throw std::runtime_error(llvm::toString(std::move(error)));
}

template <class Value>
Value check(llvm::Expected<Value> value) {
  check(value.takeError());
  return std::move(*value);
}

// Beyond this size, the time that good register allocation takes grows with the square of the size.
// Such a module gets the quick kind, whose code may need megabytes of stack.
bool is_huge(const llvm::Module& module);

enum class Product : uint8_t { Llvm, Assembly, Object };

// For one thread at a time.
class Target {
 public:
  // The host, without its vectors of more than `lanes` floats; 0 keeps them all.
  explicit Target(int lanes);

  int lanes() const { return lanes_; }
  const llvm::orc::JITTargetMachineBuilder& description() const { return description_; }

  std::unique_ptr<llvm::Module> new_module(llvm::LLVMContext& context) const;
  std::string compile(llvm::Module& module, Product product);

 private:
  llvm::orc::JITTargetMachineBuilder description_;
  int lanes_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

}  // namespace tare::jit
