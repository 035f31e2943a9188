// Looks at files by name, many times a second, which works however an editor saves and on any disk.
#include "tools/command/commands/watching.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <chrono>
#include <ctime>
#include <filesystem>
#include <optional>
#include <utility>

#include "runtime/analysis/diff/diff.h"
#include "runtime/session/live/file_stamps.h"
#include "support/platform/background.h"
#include "support/text/wording.h"
#include "tools/command/output/diff_text.h"

namespace tare::cli {
namespace {

constexpr auto kWatchInterval = std::chrono::milliseconds(50);
// A file that never stops changing is read anyway after this many looks.
constexpr int kMostLooksToSettle = 40;

// A save is often several writes and renames, so it is over only once the files stay still.
void await_save(const FileStamps& read) {
  while (!read.any_changed()) rest_for(kWatchInterval);
  for (int look = 0; look < kMostLooksToSettle; ++look) {
    const FileStamps now = read.renewed();
    rest_for(kWatchInterval);
    if (!now.any_changed()) return;
  }
}

// Compares each run that works with the last one that did.
class ChangeTeller {
 public:
  std::string tell(Evaluation& evaluation) {
    std::optional<diff::Snapshot> before;
    try {
      before = std::exchange(last_, diff::take_snapshot(evaluation));
    } catch (const Error& failure) {
      // The command itself did not need the part that is wrong.
      return fmt::format("cannot tell what changed: {}\n",
                         printable(failure.diagnostics().front().message));
    }
    if (!before) return {};
    const std::string changes = diff_brief(diff::compare(*before, *last_), Style{});
    return changes.empty() ? "no value changed since the last run\n"
                           : "changed since the last run:\n" + changes;
  }

 private:
  std::optional<diff::Snapshot> last_;
};

}  // namespace

void refuse_streams(const Arguments& arguments, std::string_view user) {
  for (const auto& [table, path] : assignments(arguments, "--data", "units=new.csv")) {
    std::error_code ignored;
    if (path != "-" && !std::filesystem::is_other(path, ignored)) continue;
    throw Error(error(fmt::format("`{}` cannot be used with `--data {}={}`, which can only be "
                                  "read once",
                                  user, table, path))
                    .suggest("save the data to a file, and name that"));
  }
}

void watch(const Arguments& arguments, const FileAccess& allowed, Console& console,
           const WatchedRun& run) {
  refuse_streams(arguments, "--watch");
  ChangeTeller changes;
  for (;;) {
    FileStamps stamps(allowed);
    if (const auto output = arguments.value("--output")) stamps.overlook(*output);
    std::string remark;
    try {
      const std::unique_ptr<Evaluation> evaluation = run(stamps.recorder());
      console.flush();
      remark = changes.tell(*evaluation);
    } catch (const Error& failure) {
      // Throws again if nobody is reading, which ends the watch.
      console.flush();
      console.report(failure.diagnostics());
    }
    console.note(fmt::format("\n{}watching for a save; Ctrl-C stops\n", remark));
    await_save(stamps);
    console.note(fmt::format("\n──── {:%H:%M:%S} ────\n", fmt::localtime(std::time(nullptr))));
  }
}

}  // namespace tare::cli
