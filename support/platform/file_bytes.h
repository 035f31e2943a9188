// The bytes of a data file, read a piece at a time from any thread.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "support/diagnostics/diagnostic.h"
#include "support/platform/data_file.h"
#include "support/platform/files.h"

namespace tare::io {

// Equal for two looks at a file only if it has not changed between them.
struct FileVersion {
  uint64_t identity = 0;
  uint64_t size = 0;
  int64_t modified_seconds = 0;
  int64_t modified_nanoseconds = 0;
  // Of a file that is not on disk.
  std::shared_ptr<const std::string> contents;

  bool operator==(const FileVersion& other) const;
};

// By the files' paths.
using FileVersions = std::map<std::string, FileVersion>;

// As opening it now would give. It does not touch standard input.
FileVersion version_now(const DataFile& file);

// Every failure is an `Error` that names the file and the cause.
class FileBytes {
 public:
  // "-" is standard input, which is held in memory. `declared` is shown if it cannot be opened.
  FileBytes(const DataFile& file, Span declared);
  FileBytes(const FileBytes&) = delete;
  FileBytes& operator=(const FileBytes&) = delete;

  // What comes before the `:` of a place.
  const std::string& name() const { return name_; }
  // How a sentence refers to it.
  const std::string& title() const { return title_; }
  uint64_t size() const { return memory_ ? memory_->size() : version_.size; }
  // As it was opened.
  const FileVersion& version() const { return version_; }

  void read(uint64_t offset, std::span<char> into) const;
  // Fewer than `most` bytes at the end of the file.
  std::string text(uint64_t offset, uint64_t most) const;
  // From now on, reads give these bytes instead.
  void replace(std::string bytes);
  void require_unchanged() const;

 private:
  void open_file(const DataFile& file, Span declared);
  [[noreturn]] void fail_as_changed() const;

  std::string name_;
  std::string title_;
  std::optional<InputFile> file_;
  FileVersion version_;
  std::shared_ptr<const std::string> memory_;
};

// "units.csv:14"
std::string line_place(const std::string& file, uint64_t line);

Diagnostic cannot_read(const std::string& title, std::string_view cause);

}  // namespace tare::io
