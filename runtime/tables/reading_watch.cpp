// The watch goes with the thread, so no format need pass it on, and helper threads report nothing.
#include "runtime/tables/reading_watch.h"

#include <algorithm>
#include <utility>

namespace tare::io {
namespace {

thread_local ReadingWatch* present_watch = nullptr;

}  // namespace

ReadingWatch::ReadingWatch(std::function<bool(double)> may_go_on)
    : may_go_on_(std::move(may_go_on)), outer_(std::exchange(present_watch, this)) {}

ReadingWatch::~ReadingWatch() { present_watch = outer_; }

void ReadingWatch::report(double fraction) {
  if (present_watch != nullptr && !present_watch->may_go_on_(std::clamp(fraction, 0.0, 1.0)))
    throw ReadingStopped();
}

}  // namespace tare::io
