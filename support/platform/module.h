// Loads the parts of Tare that are shared objects of their own, so that a run which needs none of
// them does not pay to load the libraries behind them.
#pragma once

#include <string_view>

namespace tare {

struct ModuleRequest {
  std::string_view file;         // "libtare_jit.so"
  const char* symbol = nullptr;  // the one that it exports
  std::string_view what;         // for a message: "the JIT"
  std::string_view help;         // what to do without it
};

// Looks beside the program or library that this code is part of, then in `../lib`. A module is
// never unloaded. Throws `Error`.
void* load_module_symbol(const ModuleRequest& request);

}  // namespace tare
