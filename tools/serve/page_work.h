// The work behind the page's results, which other requests can watch and stop.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "runtime/engine/schedule/interrupt.h"

namespace tare::serve {

// Safe from any thread, but one `run` at a time.
class PageWork {
 public:
  using Clock = std::chrono::steady_clock;

  // Taken when a request arrives, so that a stop also ends those that are waiting their turn.
  int64_t ticket() const { return stops_; }
  // Gives nothing if it was stopped, or reached its deadline.
  std::optional<std::string> run(int64_t ticket, const std::function<std::string()>& work,
                                 Clock::time_point deadline = Clock::time_point::max());
  void stop();
  bool is_running() const { return is_running_; }

  // For `EvaluationOptions::progress`.
  bool report(double fraction);
  // Of the step in hand, if that is known.
  std::optional<double> fraction() const;

 private:
  std::mutex mutex_;
  Interrupt interrupt_;
  Clock::time_point deadline_;
  std::atomic<int64_t> stops_ = 0;
  std::atomic<bool> is_running_ = false;
  std::atomic<bool> is_stopped_ = false;
  std::atomic<double> fraction_ = -1;
};

}  // namespace tare::serve
