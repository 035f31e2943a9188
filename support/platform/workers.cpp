// A small pool whose threads spin for a moment before they sleep, since stages come in bursts.
#include "support/platform/workers.h"

#include <cfenv>
#include <chrono>
#include <utility>

#include "support/platform/threads.h"

namespace tare {
namespace {

// About what it costs to wake a sleeping thread.
constexpr std::chrono::microseconds kSpinTime{50};

template <class Condition>
void spin_until(Condition condition) {
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  while (!condition() && std::chrono::steady_clock::now() < deadline) {
  }
}

}  // namespace

Workers::Workers(int threads) : size_(threads > 0 ? threads : usable_cores()) {}

Workers::~Workers() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
    ++round_;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Workers::run(size_t count, const Task& task) {
  if (count <= 1 || size_ == 1 || busy_.exchange(true)) {
    for (size_t index = 0; index < count; ++index) task(index, 0);
    return;
  }
  {
    const std::lock_guard lock(mutex_);
    try {
      while (std::ssize(threads_) + 1 < size_) {
        threads_.emplace_back(&Workers::serve, this, static_cast<int>(threads_.size()) + 1);
      }
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
      // The system has no more threads to give, and results do not depend on how many there are.
    }
    task_ = &task;
    count_ = count;
    next_ = 0;
    ++round_;
  }
  wake_.notify_all();
  take_tasks(0);

  spin_until([&] { return helping_ == 0; });
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [&] { return helping_ == 0; });
  task_ = nullptr;
  const std::exception_ptr failure = std::exchange(failure_, nullptr);
  busy_ = false;
  if (failure) std::rethrow_exception(failure);
}

void Workers::serve(int worker) {
  // Windows starts a thread with the old floating-point unit, which its library uses, cut short.
  std::fesetenv(FE_DFL_ENV);
  size_t seen = 0;
  while (true) {
    spin_until([&] { return round_ != seen; });
    {
      std::unique_lock lock(mutex_);
      wake_.wait(lock, [&] { return round_ != seen; });
      if (closing_) return;
      seen = round_;
      if (task_ == nullptr) continue;
      ++helping_;
    }
    take_tasks(worker);
    const std::lock_guard lock(mutex_);
    if (--helping_ == 0) idle_.notify_one();
  }
}

void Workers::take_tasks(int worker) {
  try {
    for (size_t index = next_++; index < count_; index = next_++) (*task_)(index, worker);
  } catch (...) {
    next_ = count_;
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
  }
}

}  // namespace tare
