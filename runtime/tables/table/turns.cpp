// Tasks start in order, so the one whose turn it is never waits.
#include "runtime/tables/table/turns.h"

#include <thread>

#include "runtime/tables/reading_watch.h"

namespace tare::io {
namespace {

// Fewer chunks are read sooner than a thread starts.
constexpr size_t kChunksWorthThreads = 4;
// A turn usually comes sooner than a sleeping thread wakes.
constexpr int kYieldsBeforeSleep = 200;

}  // namespace

void Turns::run(Workers& workers, size_t chunks, const Workers::Task& task) {
  Workers alone(1);
  (chunks < kChunksWorthThreads ? alone : workers).run(chunks, [&](size_t chunk, int worker) {
    try {
      if (chunk > 0) ReadingWatch::report(static_cast<double>(chunk) / static_cast<double>(chunks));
      if (turn_ != kStopped) task(chunk, worker);
    } catch (...) {
      stop();
      throw;
    }
  });
}

bool Turns::wait_for(size_t chunk) {
  for (int tries = 0;; ++tries) {
    const size_t turn = turn_;
    if (turn >= chunk) return turn == chunk;
    if (tries < kYieldsBeforeSleep) {
      std::this_thread::yield();
    } else {
      turn_.wait(turn);
    }
  }
}

void Turns::pass(size_t chunk) {
  turn_.compare_exchange_strong(chunk, chunk + 1);
  turn_.notify_all();
}

void Turns::stop() {
  turn_ = kStopped;
  turn_.notify_all();
}

}  // namespace tare::io
