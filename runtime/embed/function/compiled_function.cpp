// Freezes a call to the function, and picks the quickest way into it.
#include "runtime/embed/function/compiled_function.h"

#include <cmath>
#include <string>

#include "runtime/embed/function/call_formula.h"
#include "runtime/engine/core/engine.h"
#include "runtime/session/frozen_formula.h"

namespace tare {
namespace {

CallFormula checked_call(Evaluation& evaluation, std::string_view name) {
  CallFormula call;
  evaluation.batch([&] { call = call_formula(evaluation.model(), name); });
  return call;
}

}  // namespace

class CompiledFunction::Parts {
 public:
  Parts(Evaluation& evaluation, std::string_view name)
      : call(checked_call(evaluation, name)),
        frozen(evaluation, std::string(name), call.formula.expr, call.variables) {}

  CallFormula call;
  FrozenFormula frozen;
};

CompiledFunction::CompiledFunction(Evaluation& evaluation, std::string_view name)
    : parts_(std::make_unique<Parts>(evaluation, name)) {
  const Entry general = [](const CompiledFunction* self, const double* arguments) noexcept {
    return self->parts_->frozen.run(arguments);
  };
  const NativeFunction* const native = parts_->frozen.native();
  entry_ = native != nullptr ? reinterpret_cast<Entry>(native->address()) : general;
}

CompiledFunction::~CompiledFunction() = default;

size_t CompiledFunction::arity() const { return parts_->call.variables.size(); }

void CompiledFunction::explain_fault(const double* arguments) const {
  if (std::isnan(entry_(this, arguments))) parts_->frozen.explain_fault(arguments);
}

}  // namespace tare
