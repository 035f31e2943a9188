// `--watch`: does a command's work again whenever a file that it read is saved.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "runtime/session/evaluation.h"
#include "tools/command/options/arguments.h"
#include "tools/command/output/console.h"

namespace tare::cli {

// Does the work once, reading every file through `files`, and gives the evaluation that it used.
using WatchedRun = std::function<std::unique_ptr<Evaluation>(const FileAccess& files)>;

// Throws `Error` if a `--data` cannot be read again. `user` is what would need to: "--watch".
void refuse_streams(const Arguments& arguments, std::string_view user);

// Goes on until a signal ends the program. Throws `Error` only if the arguments cannot be watched
// or the results cannot be printed.
[[noreturn]] void watch(const Arguments& arguments, const FileAccess& allowed, Console& console,
                        const WatchedRun& run);

}  // namespace tare::cli
