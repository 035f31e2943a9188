// Rule text that has been typed on the page and not saved. It is read in place of its file.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/analysis/apply/apply.h"
#include "support/platform/data_file.h"
#include "support/platform/file_access.h"

namespace tare::page {

// Of all that is dropped on a page, or shared from it.
inline constexpr uint64_t kMostMegabytesOfFiles = 256;

// Throws `Error`.
std::string whole_file(const io::DataFile& file);

struct Draft {
  std::string path;
  std::string text;
  std::string base;  // the file's text when the typing began
};

// Safe from any thread. It must outlive what it gives.
class Drafts {
 public:
  explicit Drafts(FileAccess files) : saved_(std::move(files)) {}

  FileAccess files() const;
  // The same, for rule text that is not a draft yet.
  FileAccess files_for_typing() const;
  // From now on, typed text may read no other files.
  void confine_to(const std::vector<std::string>& paths);

  // One that is the same as its base is dropped.
  void put(Draft draft);
  void clear();
  std::vector<Draft> all() const;

  // As an editor holds it: with no byte-order mark, and only "\n" as a line end. Throws `Error`.
  std::string saved_text(const std::string& path) const;
  // Adds the drafts to `files`, which may hold later versions of them. Throws `Error` if one's
  // file has changed since the typing began.
  void add_to(std::vector<apply::NewFile>& files) const;

 private:
  FileAnswer answer(const std::string& path, bool is_typing) const;

  FileAccess saved_;
  mutable std::mutex mutex_;
  std::map<std::string, Draft> drafts_;  // by the identity of the file
  std::optional<std::set<std::string>> readable_;
};

}  // namespace tare::page
