// What the interpreter and the JIT have in common: a kernel made ready, and a call to it.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "compiler/kernel/kernel.h"

namespace tare {

using kernel::Word;

// One call of a routine for several lanes. Operand `i` of lane `n` is `operands[i * stride + n]`,
// and results lie likewise. A routine may leave an inactive lane's results alone or overwrite them.
struct RoutineBatch {
  int64_t lanes = 0;
  int64_t stride = 0;
  int64_t operand_count = 0;
  int64_t result_count = 0;
  const uint8_t* active = nullptr;  // 0 or 1 for each lane
  const Word* operands = nullptr;
  Word* results = nullptr;
};

class RoutineContext;
using RoutineCaller = void (*)(RoutineContext* context, int64_t routine,
                               const RoutineBatch* batch) noexcept;

// Runs positions [begin, end). Arrays have no padding: nothing past `end` may be read or written.
struct KernelCall {
  const Word* arguments = nullptr;
  void* const* outputs = nullptr;
  int64_t begin = 0;  // a multiple of `kernel::kPartials`
  int64_t end = 0;
  int64_t origin = 0;
  int64_t segment = 0;
  RoutineCaller call_routine = nullptr;
  RoutineContext* context = nullptr;
  // Never null. Long loops look at it now and then, and the call returns early once it is set.
  const std::atomic<bool>* stop = nullptr;
};

// May be run from several threads at once, and again from inside one of its own routine calls.
class Executable {
 public:
  virtual ~Executable() = default;
  virtual void run(const KernelCall& call) const = 0;
};

// What a kernel without lanes needs to become a plain function. It may call only routines that
// leave their context alone.
struct FixedCall {
  std::span<const Word> arguments;
  RoutineCaller call_routine = nullptr;
  RoutineContext* context = nullptr;
};

class NativeFunction {
 public:
  virtual ~NativeFunction() = default;
  // Of a `double(const void* unused, const double* segment)` that returns what the kernel stores.
  virtual void* address() const = 0;
};

enum class Listing : uint8_t { Llvm, Assembly };

// Safe to use from several threads. It must outlive what it has prepared.
class Engine {
 public:
  virtual ~Engine() = default;
  virtual std::unique_ptr<Executable> prepare(const kernel::Kernel& kernel) = 0;
};

class JitEngine : public Engine {
 public:
  virtual std::string listing(const kernel::Kernel& kernel, Listing kind) = 0;
  virtual std::unique_ptr<NativeFunction> prepare_function(const kernel::Kernel& kernel,
                                                           const FixedCall& call) = 0;
  virtual int lanes() const = 0;
};

// Loads `libtare_jit.so`. Vectors have `lanes` floats (2, 4 or 8), and use no instruction that is
// wider; 0 is the widest that this machine has. Throws `Error` if that cannot be done.
std::unique_ptr<JitEngine> load_jit(int lanes = 0);

}  // namespace tare
