// Lets tasks that read a file's chunks at the same time add them to the table one after another.
#pragma once

#include <atomic>
#include <cstdint>

#include "support/platform/workers.h"

namespace tare::io {

class Turns {
 public:
  // Runs a task for each chunk, until one throws or calls `stop`.
  void run(Workers& workers, size_t chunks, const Workers::Task& task);
  // False if the chunk's turn will never come.
  bool wait_for(size_t chunk);
  // Ends the chunk's turn.
  void pass(size_t chunk);
  void stop();

 private:
  static constexpr size_t kStopped = SIZE_MAX;

  std::atomic<size_t> turn_ = 0;
};

}  // namespace tare::io
