// How much memory the process has used.
#pragma once

#include <functional>
#include <memory>
#include <optional>

namespace tare {

// The most in use at any time so far, if the system says. Needs no memory.
std::optional<double> peak_memory_bytes();

// While it lives, `look` is called soon after that has grown, on any thread. It must not allocate.
class MemoryWatch {
 public:
  explicit MemoryWatch(std::function<void()> look);
  ~MemoryWatch();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tare
