// Files are read again outside `run`, so a stop never leaves the page behind them.
#include "tools/serve/page_work.h"

#include "support/platform/background.h"

namespace tare::serve {

std::optional<std::string> PageWork::run(int64_t ticket, const std::function<std::string()>& work,
                                         Clock::time_point deadline) {
  {
    const std::lock_guard lock(mutex_);
    if (ticket != stops_) return {};
    interrupt_.clear();
    deadline_ = deadline;
    fraction_ = -1;
    is_stopped_ = false;
    is_running_ = true;
  }
  std::string answer;
  try {
    const Interrupt::Scope scope(interrupt_);
    answer = work();
  } catch (...) {
    is_running_ = false;
    throw;
  }
  is_running_ = false;
  return is_stopped_ ? std::nullopt : std::optional(std::move(answer));
}

void PageWork::stop() {
  const std::lock_guard lock(mutex_);
  ++stops_;
  is_stopped_ = true;
  interrupt_.raise();
}

bool PageWork::report(double fraction) {
  if (!is_running_) return true;
  fraction_ = fraction;
  give_way();
  if (Clock::now() >= deadline_) is_stopped_ = true;
  return !is_stopped_;
}

std::optional<double> PageWork::fraction() const {
  const double latest = fraction_;
  return is_running_ && latest >= 0 && latest < 1 ? std::optional(latest) : std::nullopt;
}

}  // namespace tare::serve
