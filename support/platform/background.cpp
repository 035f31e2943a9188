// With threads, nobody need take turns.
#include "support/platform/background.h"

#include <thread>
#include <utility>

namespace tare {

void start_in_background(std::function<void()> work) { std::thread(std::move(work)).detach(); }

void lend_thread(const std::function<void()>& /*attend*/, const std::function<void()>& own_work) {
  if (own_work) own_work();
}

void give_way() {}

void rest_for(std::chrono::milliseconds time) { std::this_thread::sleep_for(time); }

}  // namespace tare
