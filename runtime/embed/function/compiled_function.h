// A rule file's `fn` as something that a host can call in a hot loop, from any thread.
#pragma once

#include <memory>
#include <string_view>

#include "runtime/session/evaluation.h"

namespace tare {

class CompiledFunction {
 public:
  // Numbers are in the measures that the function declares. NaN is a fault or a missing result.
  using Entry = double (*)(const CompiledFunction* self, const double* arguments) noexcept;

  // Keeps the knobs and tables as they are now. Throws `Error`.
  CompiledFunction(Evaluation& evaluation, std::string_view name);
  ~CompiledFunction();

  size_t arity() const;
  Entry entry() const { return entry_; }
  // Throws the `Error` that says why these arguments give NaN, if they do.
  void explain_fault(const double* arguments) const;

 private:
  class Parts;

  Entry entry_ = nullptr;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tare
