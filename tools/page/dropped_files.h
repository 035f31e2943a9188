// Data files that were dropped on the page and not saved. Each is read in place of the disk's.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/analysis/apply/apply.h"
#include "support/platform/file_access.h"

namespace tare::page {

// `files` and `paths` are safe from any thread, and the rest is for one at a time. It must outlive
// what it gives.
class DroppedFiles {
 public:
  // Unless `may_write`, it never looks at the disk.
  DroppedFiles(FileAccess files, bool may_write)
      : on_disk_(std::move(files)), may_write_(may_write) {}

  FileAccess files() const;
  std::vector<std::string> paths() const;

  // A file arrives in pieces, since a request is small. All of these throw `Error`.
  void receive(const std::string& name, uint64_t offset, std::string_view bytes);
  // Where the file that has arrived can go, as `wanted` or with a number, and replace no other.
  std::string free_path(const std::string& wanted, const std::vector<std::string>& taken) const;
  // Gives the file that has arrived under `name` its place.
  void place(const std::string& name, const std::string& path);

  void forget(const std::string& path);
  void clear();
  // Adds them to `files`, which may hold later versions of them.
  void add_to(std::vector<apply::NewFile>& files) const;

 private:
  // Null if there is no such file.
  std::shared_ptr<const std::string> bytes_on_disk(const std::string& path) const;

  FileAccess on_disk_;
  bool may_write_;
  std::string arriving_name_;
  std::string arriving_;
  mutable std::mutex mutex_;
  std::map<std::string, apply::NewFile> placed_;  // by the identity of the file
};

}  // namespace tare::page
