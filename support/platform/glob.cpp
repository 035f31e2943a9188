// Follows a path one part at a time, so that only the parts that name nothing are patterns.
#include "support/platform/glob.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <span>
#include <utility>

#include "support/diagnostics/diagnostic.h"
#include "support/platform/paths.h"
#include "support/platform/system_error.h"
#include "support/platform/wildcard.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

class Search {
 public:
  using Permit = std::function<bool(const std::string&)>;

  explicit Search(const fs::path& path, Permit may_look_at = {})
      : parts_(path.begin(), path.end()), may_look_at_(std::move(may_look_at)) {
    follow({}, 0);
  }

  std::vector<std::string> files;
  bool met_pattern = false;
  // A folder that could not be listed, whose files would be left out unseen.
  std::optional<Diagnostic> fault;
  std::optional<std::string> barred;

 private:
  bool is_barred(const fs::path& path) {
    if (!barred && may_look_at_ && !may_look_at_(path_text(path))) barred = path_text(path);
    return barred.has_value();
  }

  void follow(const fs::path& reached, size_t next) {
    if (next > 0 && is_barred(reached)) return;
    if (next == parts_.size()) {
      if (!is_folder(reached)) files.push_back(path_text(reached));
      return;
    }
    const std::string part = path_text(parts_[next]);
    if (is_barred(reached / part)) return;
    std::error_code failure;
    if (fs::exists(fs::symlink_status(reached / part, failure)))
      return follow(reached / part, next + 1);
    if (met_pattern && failure == std::errc::permission_denied) note_fault(reached, failure);
    if (part.find_first_of("*?[") == std::string::npos) return;
    met_pattern = true;
    const bool any_depth = part == "**" && next + 1 < parts_.size();
    // Each further `**` would multiply the ways to one folder.
    if (any_depth && !searched_.emplace(path_text(reached), next).second) return;
    if (any_depth) follow(reached, next + 1);
    for (const fs::path& match : matches_in(reached, part)) {
      std::error_code ignored;
      if (!any_depth) {
        follow(match, next + 1);
      } else if (is_folder(match) && !fs::is_symlink(match, ignored)) {
        follow(match, next);
      }
    }
  }

  std::vector<fs::path> matches_in(const fs::path& folder, const std::string& pattern) {
    std::vector<fs::path> matches;
    const fs::path listed = folder.empty() ? "." : folder;
    if (!is_folder(listed)) return matches;
    std::error_code failure;
    for (fs::directory_iterator entry(listed, failure); !failure && entry != end(entry);
         entry.increment(failure)) {
      const std::string name = path_text(entry->path().filename());
      // Excel keeps such a file beside each workbook that is open.
      if (name.starts_with("~$")) continue;
      if (name_matches(pattern, name)) matches.push_back(folder / name);
    }
    if (failure) note_fault(listed, failure);
    return matches;
  }

  void note_fault(const fs::path& folder, std::error_code failure) {
    fault = error(fmt::format("cannot look into the folder `{}`: {}", printable(path_text(folder)),
                              system_cause(failure.value())));
  }

  std::vector<fs::path> parts_;
  Permit may_look_at_;
  std::set<std::pair<std::string, size_t>> searched_;
};

bool parts_match(std::span<const fs::path> pattern, std::span<const fs::path> names) {
  // Whether the parts so far match each number of names.
  std::vector<bool> matched(names.size() + 1);
  matched[0] = true;
  for (const fs::path& part : pattern) {
    const bool any_depth = part == "**" && &part != &pattern.back();
    std::vector<bool> next(matched.size());
    next[0] = any_depth && matched[0];
    for (size_t at = 0; at < names.size(); ++at) {
      next[at + 1] = any_depth
                         ? matched[at + 1] || next[at]
                         : matched[at] && (part == names[at] ||
                                           name_matches(path_text(part), path_text(names[at])));
    }
    matched = std::move(next);
  }
  return matched.back();
}

std::vector<std::string> files_found(Search search, const std::string& path) {
  if (!search.met_pattern) return {path};
  std::vector<std::string>& files = search.files;
  std::ranges::sort(files);
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return std::move(files);
}

}  // namespace

std::vector<std::string> matching_files(const std::string& path) {
  return files_found(Search(path), path);
}

std::vector<std::string> require_matching_files(const std::string& path, Span declared,
                                                const std::string& name) {
  Search search(path);
  if (search.fault) throw Error(search.fault->at(declared));
  std::vector<std::string> files = files_found(std::move(search), path);
  if (files.empty()) {
    throw Error(error(fmt::format("no file matches `{}`", printable(name)))
                    .at(declared)
                    .suggest("check the folder, the ending and the letter case; `*` stands for "
                             "any part of one name"));
  }
  return files;
}

bool would_match(const std::string& pattern, const std::string& path) {
  const auto parts_of = [](const std::string& text) {
    std::error_code ignored;
    const fs::path whole = fs::absolute(text, ignored).lexically_normal();
    return std::vector<fs::path>(whole.begin(), whole.end());
  };
  return parts_match(parts_of(pattern), parts_of(path));
}

std::optional<std::string> first_barred(
    const std::string& path, const std::function<bool(const std::string&)>& may_look_at) {
  return Search(path, may_look_at).barred;
}

std::string file_label(const std::string& path) { return path_text(fs::path(path).stem()); }

}  // namespace tare::io
