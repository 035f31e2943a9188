// The standard streams, beneath what `<cstdio>` buffers.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>

namespace tare {

// To its end.
std::string read_standard_input(std::error_code& failure);

// It neither locks nor allocates, and is heard even while errors are muted.
void write_error_at_once(std::string_view text) noexcept;

// While it lives, whatever any thread prints on standard error is lost. One at a time.
class MutedErrors {
 public:
  MutedErrors();
  ~MutedErrors();
  MutedErrors(const MutedErrors&) = delete;
  MutedErrors& operator=(const MutedErrors&) = delete;
};

// Takes standard input and output for itself, for good. To the rest of the process, input is then
// empty and output goes to standard error.
class PrivateStreams {
 public:
  PrivateStreams();

  // Adds to `bytes` what comes next. False if nothing came within `patience`.
  bool read(std::string& bytes, std::chrono::milliseconds patience);
  void write(std::string_view bytes);
  bool is_closed() const { return closed_; }

 private:
  intptr_t in_;
  intptr_t out_;
  bool closed_;
};

}  // namespace tare
