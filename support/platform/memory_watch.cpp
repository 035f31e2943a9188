// Looks every few milliseconds, from a thread of its own.
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "support/platform/memory.h"

namespace tare {

struct MemoryWatch::State {
  std::jthread watcher;
};

MemoryWatch::MemoryWatch(std::function<void()> look) : state_(std::make_unique<State>()) {
  state_->watcher = std::jthread([look = std::move(look)](const std::stop_token& stop) {
    constexpr auto kBetweenLooks = std::chrono::milliseconds(4);
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any pause;
    while (!pause.wait_for(lock, stop, kBetweenLooks, [&] { return stop.stop_requested(); }))
      look();
  });
}

MemoryWatch::~MemoryWatch() = default;

}  // namespace tare
