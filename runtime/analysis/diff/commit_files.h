// Rule and data files as they were in one git commit.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/diagnostics/diagnostic.h"
#include "support/platform/file_access.h"
#include "support/platform/temporary_folder.h"

namespace tare::diff {

// Copies each file that is asked for into a private folder, which goes when this does.
class CommitFiles {
 public:
  // The repository is the one that holds `rule_file`. Throws `Error` if there is none, or it has no
  // such commit. `allowed` may refuse a file, by the place that it would have in the checkout.
  CommitFiles(const std::string& rule_file, std::string reference, FileAccess allowed);

  // Must not outlive this. Throws `Error` for a file that the commit lacks.
  FileAccess access();
  // The paths that lie outside the repository, which are read as they are today.
  const std::set<std::string>& outside() const { return outside_; }
  // The same mistakes, saying which version they are in and naming no private copy.
  Error in_commit(Diagnostics diagnostics) const;

 private:
  using Path = std::filesystem::path;
  struct Entry {
    std::string mode;
    std::string object;
  };

  // Throws `failure`, with what git said.
  std::string git_says(std::vector<std::string> arguments, Diagnostic failure) const;
  Diagnostic unreadable(const std::string& path) const;
  // From the top of the repository, through the commit's own links. It may lead outside.
  Path followed(const Path& path) const;
  // Throws `Error`, which calls it `name`.
  void require_allowed(const Path& from, const std::string& name) const;
  void copy_out(const Path& from, const Path& name);
  void copy_match(const Path& name);
  void copy_matches(const Path& pattern);
  FileAnswer answer(const std::string& path);

  std::string reference_;
  FileAccess allowed_;
  io::TemporaryFolder scratch_;
  Path copies_;
  Path rules_folder_;  // as it was typed
  Path real_rules_folder_;
  Path top_;
  std::map<std::string, Entry> entries_;
  std::set<std::string> outside_;
};

}  // namespace tare::diff
