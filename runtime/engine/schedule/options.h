// How an evaluation is to be run, and what it reports about the running.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "support/diagnostics/diagnostic.h"
#include "support/platform/file_access.h"

namespace tare {

enum class EngineChoice : uint8_t { Auto, Interpreter, Jit };
enum class Dump : uint8_t { None, Plan, Ir, Llvm, Assembly };

struct EvaluationOptions {
  EngineChoice engine = EngineChoice::Auto;
  int threads = 0;    // 0 is every core
  int jit_lanes = 0;  // 0 is the widest vectors that the machine has
  uint64_t seed = 0;
  // Off, every comprehension is the plain nested loop that the rewrites are tested against.
  bool rewrites = true;
  // Another file for a table, by the table's name; "-" is standard input.
  std::map<std::string, std::string> data;
  FileAccess files;
  // How messages spell a value that was set or varied.
  Controls controls = Controls::Command;

  // Each stage is printed in this form before it first runs.
  Dump dump = Dump::None;
  std::function<void(std::string_view text)> write_dump;
  // Called often during long stages, on the caller's thread. Returning false cancels the work.
  std::function<bool(std::string_view stage, double fraction)> progress;
  // Called by a search that is cancelled. True means that the front end wants the best so far, and
  // has stopped cancelling so that it can be checked.
  std::function<bool()> wind_up;
};

// Thrown when `progress` says to stop.
class Cancelled : public Error {
 public:
  Cancelled() : Error(error("the work was cancelled")) {}
};

// One of `count` shares of some rows, which end to end are all of them.
struct Share {
  size_t index = 0;
  size_t count = 1;
};

struct StageTiming {
  std::string stage;
  std::string engine;  // "interp", "jit", or "read" for a table being loaded
  int64_t items = 0;
  int64_t runs = 0;
  double compile_seconds = 0;
  double run_seconds = 0;
};

}  // namespace tare
