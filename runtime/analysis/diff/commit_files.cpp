// Lists a commit once, and copies out only the files that the rules ask for.
#include "runtime/analysis/diff/commit_files.h"

#include <fmt/format.h>

#include <fstream>
#include <iterator>
#include <sstream>
#include <utility>

#include "runtime/analysis/diff/git.h"
#include "support/platform/glob.h"
#include "support/platform/paths.h"
#include "support/platform/system_error.h"
#include "support/platform/wildcard.h"
#include "support/text/wording.h"

namespace tare::diff {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLinkMode = "120000";
constexpr std::string_view kSubmoduleMode = "160000";
constexpr int kMostLinks = 40;

bool leads_outside(const fs::path& path) { return path.empty() || *path.begin() == ".."; }
bool has_wildcard(const fs::path& path) {
  return path_text(path).find_first_of("*?[") != std::string::npos;
}

std::string without_line_end(std::string text) {
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

Error git_failure(Diagnostic failure, const GitAnswer& answer) {
  if (!answer.complaint.empty()) failure.note("git says: " + printable(answer.complaint));
  return Error(std::move(failure));
}

}  // namespace

CommitFiles::CommitFiles(const std::string& rule_file, std::string reference, FileAccess allowed)
    : reference_(std::move(reference)),
      allowed_(std::move(allowed)),
      scratch_("the commit's files"),
      copies_(scratch_.path() / "commit" / ""),
      rules_folder_(fs::absolute(rule_file).lexically_normal().parent_path()),
      real_rules_folder_(fs::weakly_canonical(fs::absolute(rule_file).parent_path())),
      top_(real_rules_folder_) {
  const Diagnostic unknown =
      error(fmt::format("git knows no commit, branch or tag called `{}`", printable(reference_)))
          .suggest(
              "`HEAD` is the last commit and `HEAD~1` the one before; `git log --oneline` "
              "lists them");
  // Git would take it for an option.
  if (reference_.empty() || reference_.starts_with('-')) throw Error(unknown);
  top_ = without_line_end(git_says(
      {"rev-parse", "--show-toplevel"},
      error(fmt::format("`{}` is not in a git repository that can be read", printable(rule_file)))
          .suggest("without git, keep a copy and run `tare diff OLD.tare NEW.tare`")));
  // In two steps, since `:/words` would take the ending as more words to look for.
  const auto object_of = [&](const std::string& name) {
    return without_line_end(git_says({"rev-parse", "--verify", "--quiet", name}, unknown));
  };
  const std::string commit = object_of(object_of(reference_) + "^{commit}");
  if (commit.starts_with('^')) throw Error(unknown);

  std::istringstream listing(git_says({"ls-tree", "-r", "-z", commit}, unreadable(".")));
  Entry entry;
  std::string kind;
  std::string name;
  while (listing >> entry.mode >> kind >> entry.object &&
         std::getline(listing.ignore(), name, '\0')) {
    // Git itself would refuse to check out any other.
    if (!Path(name).has_root_path() && path_text(Path(name).lexically_normal()) == name &&
        !leads_outside(name))
      entries_[name] = entry;
  }
}

std::string CommitFiles::git_says(std::vector<std::string> arguments, Diagnostic failure) const {
  const Path output = scratch_.path() / "answer";
  const GitAnswer answer = run_git(top_, std::move(arguments), output);
  if (!answer.succeeded) throw git_failure(std::move(failure), answer);
  std::ifstream file(output, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

Diagnostic CommitFiles::unreadable(const std::string& path) const {
  return error(fmt::format("cannot read `{}` from `{}`", printable(path), printable(reference_)));
}

CommitFiles::Path CommitFiles::followed(const Path& path) const {
  Path whole = path;
  for (int links = 0; links < kMostLinks; ++links) {
    Path reached;
    bool met_link = false;
    for (const Path& part : whole) {
      reached /= part;
      const auto entry = met_link ? entries_.end() : entries_.find(path_text(reached));
      if (entry == entries_.end()) continue;
      if (entry->second.mode == kSubmoduleMode) {
        throw Error(
            unreadable(path_text(path))
                .note(fmt::format("`{}` is a submodule, whose files are in another repository",
                                  printable(entry->first))));
      }
      met_link = entry->second.mode == kLinkMode;
      if (met_link) {
        reached = reached.parent_path() /
                  git_says({"cat-file", "blob", entry->second.object}, unreadable(path_text(path)));
      }
    }
    if (!met_link) return whole;
    whole = (top_ / reached).lexically_normal().lexically_relative(top_);
  }
  throw Error(unreadable(path_text(path)).note("its links lead round in a circle"));
}

void CommitFiles::require_allowed(const Path& from, const std::string& name) const {
  if (!allowed_) return;
  if (const auto refusal = allowed_(path_text(top_ / from)).refusal) {
    throw Error(error(fmt::format("cannot read `{}`: {}", printable(name), *refusal)));
  }
}

void CommitFiles::copy_out(const Path& from, const Path& name) {
  const Path copy = copies_ / name;
  if (fs::exists(copy)) return;
  fs::create_directories(copy.parent_path());
  // With its filters, a workbook that is kept in Git LFS comes out whole.
  const GitAnswer answer = run_git(
      top_,
      {"cat-file", "--filters", "--path=" + path_text(from), entries_.at(path_text(from)).object},
      copy);
  if (!answer.succeeded) throw git_failure(unreadable(path_text(from)), answer);
}

void CommitFiles::copy_match(const Path& name) {
  const Path from = followed(name);
  require_allowed(from, path_text(name));
  if (entries_.contains(path_text(from))) {
    copy_out(from, name);
  } else if (leads_outside(from)) {
    throw Error(unreadable(path_text(name)).note("it is a link to a file outside the repository"));
  }
}

// It may copy a few too many, since the reader matches the pattern again among the copies.
void CommitFiles::copy_matches(const Path& pattern) {
  Path fixed;
  for (const Path& part : pattern) {
    if (has_wildcard(part)) break;
    fixed /= part / "";
  }
  for (auto entry = entries_.lower_bound(path_text(fixed));
       entry != entries_.end() && entry->first.starts_with(path_text(fixed)); ++entry) {
    const Path name = entry->first;
    if (entry->second.mode == kSubmoduleMode ||
        (name.filename() != pattern.filename() &&
         !io::name_matches(pattern.filename().string(), name.filename().string()))) {
      continue;
    }
    copy_match(name);
  }
  // The commit does not list what lies in a submodule, or beyond a link to a folder.
  for (const std::string& today : io::matching_files(path_text(top_ / pattern))) {
    const Path name = Path(today).lexically_relative(top_);
    if (name != pattern && !entries_.contains(path_text(name))) copy_match(name);
  }
}

FileAnswer CommitFiles::answer(const std::string& path) {
  if (path.starts_with(path_text(copies_))) return {};
  if (FileAnswer today = allowed_ ? allowed_(path) : FileAnswer(); today.refusal) return today;
  const auto from_top = [&](const Path& whole) {
    return whole.lexically_normal().lexically_relative(top_);
  };
  const Path given = fs::absolute(path).lexically_normal();
  // Below the rules' folder, today's links must not decide which file is meant.
  const Path below = given.lexically_relative(rules_folder_);
  const Path name = followed(
      from_top(leads_outside(below)
                   ? fs::weakly_canonical(fs::absolute(path).parent_path()) / given.filename()
                   : real_rules_folder_ / below));
  require_allowed(name, path);
  if (leads_outside(name)) {
    outside_.insert(path);
    return {};
  }
  if (entries_.contains(path_text(name))) {
    copy_out(name, name);
  } else if (has_wildcard(name)) {
    copy_matches(name);
  } else {
    throw Error(error(fmt::format("`{}` is not in `{}`", printable(path), printable(reference_)))
                    .suggest("it was added or renamed later, or never committed; compare with a "
                             "commit that has it"));
  }
  return {.other_path = path_text(copies_ / name)};
}

FileAccess CommitFiles::access() {
  return [this](const std::string& path) {
    try {
      return answer(path);
    } catch (const fs::filesystem_error& failure) {
      throw Error(unreadable(path).note(io::system_cause(failure.code().value())));
    }
  };
}

Error CommitFiles::in_commit(Diagnostics diagnostics) const {
  const auto hide_copies = [&](std::string& text) {
    for (size_t at = 0; (at = text.find(path_text(copies_), at)) != std::string::npos;)
      text.erase(at, path_text(copies_).size());
  };
  for (Diagnostic& diagnostic : diagnostics) {
    hide_copies(diagnostic.message);
    hide_copies(diagnostic.data_place);
    hide_copies(diagnostic.help);
    for (std::string& note : diagnostic.notes) hide_copies(note);
    diagnostic.note(
        fmt::format("this is about the files as they were in `{}`", printable(reference_)));
  }
  return Error(std::move(diagnostics));
}

}  // namespace tare::diff
