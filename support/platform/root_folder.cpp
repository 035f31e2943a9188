// Walks a path a step at a time, as the system would, and stops before the first step outside.
// Resolving it whole would let a rule file find out what exists there.
#include "support/platform/root_folder.h"

#include <fmt/format.h>

#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "support/diagnostics/diagnostic.h"
#include "support/platform/glob.h"
#include "support/platform/paths.h"
#include "support/platform/system_error.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

namespace fs = std::filesystem;

// More than the system follows.
constexpr int kLinksFollowed = 64;

class RootFolder {
 public:
  RootFolder(const std::string& folder, const std::vector<std::string>& named)
      : name_(printable(folder)), named_(named.begin(), named.end()) {
    std::error_code problem;
    real_ = fs::canonical(folder, problem) / "";
    if (problem || !fs::is_directory(real_, problem)) {
      const bool is_absent = !problem || problem == std::errc::no_such_file_or_directory;
      throw Error(error(
          fmt::format("cannot use `{}` as the root: {}", name_,
                      is_absent ? "there is no such folder" : system_cause(problem.value()))));
    }
    for (const fs::path& path : {real_, fs::path(folder), fs::path(".")}) walk(path, true);
    for (const std::string& path : named) way_out(path, true);
  }

  FileAnswer answer(const std::string& path) {
    const std::lock_guard lock(mutex_);
    const std::optional<std::string> outside = way_out(path, named_.contains(path));
    std::error_code problem;
    if (!outside && is_inside(fs::weakly_canonical(fs::absolute(path, problem), problem)))
      return {};
    if (!outside)
      return {.write_refusal =
                  fmt::format("it lies outside `{}`, the folder given as `--root`", name_)};
    const std::string subject = *outside == path ? "it" : fmt::format("`{}`", printable(*outside));
    return {.refusal =
                fmt::format("{} leads outside `{}`, the folder given as `--root`", subject, name_)};
  }

 private:
  // The path itself, or else a match of it.
  std::optional<std::string> way_out(const std::string& path, bool is_named) {
    if (!walk(path, is_named)) return path;
    return first_barred(path, [&](const std::string& part) { return walk(part, is_named); });
  }

  bool is_inside(const fs::path& real) const {
    return (real / "").native().starts_with(real_.native());
  }

  // With `opens_way`, the steps that it takes outside are allowed from then on.
  bool walk(const fs::path& path, bool opens_way) {
    std::error_code problem;
    const fs::path whole = fs::absolute(path.empty() ? "." : path, problem);
    if (problem) return false;
    std::deque<fs::path> ahead(whole.begin(), whole.end());
    fs::path reached;
    for (int links = 0; !ahead.empty();) {
      const fs::path part = std::move(ahead.front());
      ahead.pop_front();
      if (part.empty() || part == ".") continue;
      reached = part == ".." ? reached.parent_path() : reached / part;
      const bool inside = is_inside(reached);
      if (!inside && opens_way) open_ways_.insert(reached);
      if (!inside && !open_ways_.contains(reached)) return false;
      const fs::path target = link_target(reached, problem);
      // The system can follow links to a path that is too long to name, and so to look at here.
      if (problem == std::errc::filename_too_long) return false;
      if (problem) continue;
      if (++links > kLinksFollowed) return false;
      opens_way = opens_way && !inside;
      reached = reached.parent_path();
      ahead.insert(ahead.begin(), target.begin(), target.end());
    }
    return true;
  }

  std::string name_;
  std::set<std::string> named_;
  fs::path real_;  // ends with a slash
  std::mutex mutex_;
  // The steps to the root, to the current folder and to the named files.
  std::set<fs::path> open_ways_;
};

}  // namespace

FileAccess confined_to(const std::string& folder, const std::vector<std::string>& named) {
  return [root = std::make_shared<RootFolder>(folder, named)](const std::string& path) {
    return root->answer(path);
  };
}

}  // namespace tare::io
