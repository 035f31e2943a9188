// Loads the parts of Tare that are shared objects of their own, so that a run which needs none of
// them does not pay to load the libraries behind them.
#pragma once

#include <string_view>

namespace tare {

struct ModuleRequest {
  std::string_view name;  // of its target: "tare_jit"
  std::string_view what;  // for a message: "the JIT"
  std::string_view help;  // what to do without it
};

// Looks beside the program or library that this code is part of, then in `../lib`. A module is
// never unloaded. Throws `Error`.
void* load_module_symbol(const char* symbol, const ModuleRequest& request);

}  // namespace tare

// The function that a module exports, given the fields of a `ModuleRequest`.
#ifdef TARE_LINK_MODULES
#define TARE_MODULE_ENTRY(function, ...) (&function)
#else
#define TARE_MODULE_ENTRY(function, ...) \
  reinterpret_cast<decltype(&function)>(::tare::load_module_symbol(#function, {__VA_ARGS__}))
#endif
