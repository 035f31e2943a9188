// The bytes of a data file, read a piece at a time from any thread.
#pragma once

#include <cstdint>
#include <ctime>
#include <span>
#include <string>

#include "grammar/source.h"
#include "runtime/io/data_file.h"

namespace tare::io {

// Every failure is an `Error` that names the file and the cause.
class FileBytes {
 public:
  // "-" is standard input, which is held in memory. `declared` is shown if it cannot be opened.
  FileBytes(const DataFile& file, Span declared);
  ~FileBytes();
  FileBytes(const FileBytes&) = delete;
  FileBytes& operator=(const FileBytes&) = delete;

  // What comes before the `:` of a place.
  const std::string& name() const { return name_; }
  // How a sentence refers to it.
  const std::string& title() const { return title_; }
  uint64_t size() const { return held_ ? memory_.size() : size_; }

  void read(uint64_t offset, std::span<char> into) const;
  // Fewer than `most` bytes at the end of the file.
  std::string text(uint64_t offset, uint64_t most) const;
  // From now on, reads give these bytes instead.
  void replace(std::string bytes);
  void require_unchanged() const;

 private:
  void read_standard_input();
  [[noreturn]] void fail_as_changed() const;

  std::string name_;
  std::string title_;
  int descriptor_ = -1;
  uint64_t size_ = 0;
  std::timespec modified_{};
  bool held_ = false;
  std::string memory_;
};

}  // namespace tare::io
