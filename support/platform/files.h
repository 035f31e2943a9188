// What `<filesystem>` and `<fstream>` cannot do with a file.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <system_error>

namespace tare::io {

struct FileStatus {
  using Time = std::chrono::sys_seconds;

  uint64_t identity = 0;  // differs once another file takes its name
  uint64_t size = 0;
  Time modified;
  int64_t modified_nanoseconds = 0;
  // Of any change at all. Unlike `modified`, a program cannot set it back.
  Time changed;
  int64_t changed_nanoseconds = 0;
  bool is_regular = false;
};

// Follows links.
std::optional<FileStatus> file_status(const std::string& path);

// Can be read from several threads at once. Others may still change or replace the file.
class InputFile {
 public:
  InputFile(const std::string& path, std::error_code& failure);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  // How many bytes it read: none at the end of the file, or on failure.
  size_t read_some(uint64_t offset, std::span<char> into, std::error_code& failure) const;
  std::optional<FileStatus> status() const;

 private:
  intptr_t handle_;
};

// One that no other user can look into.
std::error_code make_private_folder(const std::string& path);

// Removes a file, or a folder with all that it holds. It neither locks nor allocates.
void remove_at_once(const char* path) noexcept;

}  // namespace tare::io
