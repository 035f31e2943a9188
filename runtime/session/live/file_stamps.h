// Remembers how files looked when they were read, to tell later whether one has changed.
#pragma once

#include <memory>
#include <string>

#include "support/platform/file_access.h"

namespace tare {

// Copies share one record. Safe from several threads.
class FileStamps {
 public:
  FileStamps() : FileStamps(FileAccess()) {}
  explicit FileStamps(FileAccess files);

  // Answers as `files` does, and notes each file the first time that it is asked about.
  FileAccess recorder() const;
  bool any_changed() const;
  // A record of its own, of the same files as they are now.
  FileStamps renewed() const;
  // A pattern that gains this file has not changed. Call it before any file is noted.
  void overlook(std::string path);

 private:
  struct Record;
  std::shared_ptr<Record> record_;
};

}  // namespace tare
