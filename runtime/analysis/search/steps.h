// A coroutine that pauses whenever it wants an evaluation, so that many can share each one.
#pragma once

#include <coroutine>
#include <memory>
#include <utility>

namespace tare::search {

// Inside one, `co_await Pause{}` waits for an evaluation, and `co_await` of other `Steps` runs
// them.
class Steps {
 public:
  using Pause = std::suspend_always;

  struct Promise {
    std::unique_ptr<Steps> inner;

    Steps get_return_object() { return Steps(std::coroutine_handle<Promise>::from_promise(*this)); }
    Pause initial_suspend() { return {}; }
    Pause final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
    Pause await_transform(Pause pause) { return pause; }
    Pause await_transform(Steps&& steps) {
      inner = std::make_unique<Steps>(std::move(steps));
      return {};
    }
  };
  using promise_type = Promise;

  Steps(Steps&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Steps() {
    if (handle_) handle_.destroy();
  }

  // Runs to the next pause. False once there is none.
  bool advance() {
    std::unique_ptr<Steps>& inner = handle_.promise().inner;
    while (!handle_.done()) {
      if (inner && inner->advance()) return true;
      inner.reset();
      handle_.resume();
      if (!inner && !handle_.done()) return true;
    }
    return false;
  }

 private:
  explicit Steps(std::coroutine_handle<Promise> handle) : handle_(handle) {}

  std::coroutine_handle<Promise> handle_;
};

}  // namespace tare::search
