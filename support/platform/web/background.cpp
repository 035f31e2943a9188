// A server's turn is taken from inside the long work, further up the same stack.
#include "support/platform/background.h"

#include <deque>
#include <utility>

#include "support/platform/stopwatch.h"
#include "support/platform/web/host.h"

namespace tare {
namespace {

constexpr double kSecondsBetweenTurns = 0.01;

std::deque<std::function<void()>> waiting_work;

Stopwatch since_last_turn;

void run_waiting_work() {
  while (!waiting_work.empty()) {
    const std::function<void()> work = std::move(waiting_work.front());
    waiting_work.pop_front();
    work();
  }
}

}  // namespace

const std::function<void()>* web::attendant = nullptr;

void start_in_background(std::function<void()> work) { waiting_work.push_back(std::move(work)); }

void lend_thread(const std::function<void()>& attend, const std::function<void()>& own_work) {
  web::attendant = &attend;
  run_waiting_work();
  if (own_work) own_work();
  web::attendant = nullptr;
}

void give_way() {
  if (web::attendant == nullptr || since_last_turn.seconds() < kSecondsBetweenTurns) return;
  (*web::attendant)();
  since_last_turn = {};
  // The newest work goes first, so that none waits for an endless one.
  run_waiting_work();
}

void rest_for(std::chrono::milliseconds time) {
  web::host().call<void>("rest", static_cast<double>(time.count()));
}

}  // namespace tare
