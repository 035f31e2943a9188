// The functions of `tare.h` that fetch and call a rule file's `fn`.
#include <limits>

#include "runtime/embed/c/guard.h"
#include "runtime/embed/function/compiled_function.h"

// With nothing added, so that the two have one address and share an entry.
struct tare_function : tare::CompiledFunction {
  using CompiledFunction::CompiledFunction;
};

using tare::capi::guard;
using tare::capi::require;

tare_error* tare_fetch(tare_evaluation* evaluation, const char* name, tare_function** out) {
  return guard(evaluation, out, [&](tare::Evaluation& current) {
    return new tare_function(current, tare::capi::require_text(name, "name"));
  });
}

void tare_function_free(tare_function* function) { tare::capi::dispose(function); }

size_t tare_function_arity(const tare_function* function) {
  return function == nullptr ? 0 : function->arity();
}

double tare_function_call(const tare_function* function, const double* arguments) {
  if (function == nullptr || (arguments == nullptr && function->arity() > 0)) [[unlikely]]
    return std::numeric_limits<double>::quiet_NaN();
  return function->entry()(function, arguments);
}

tare_function_entry tare_function_get_entry(const tare_function* function) {
  return function == nullptr ? nullptr : reinterpret_cast<tare_function_entry>(function->entry());
}

tare_error* tare_function_fault(const tare_function* function, const double* arguments) {
  return guard([&] {
    require(function, "function");
    if (function->arity() > 0) require(arguments, "arguments");
    tare::on_large_stack([&] { function->explain_fault(arguments); });
  });
}
