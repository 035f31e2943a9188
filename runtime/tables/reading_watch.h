// Lets whoever reads a table follow a large file, and stop it.
#pragma once

#include <cstddef>
#include <functional>

namespace tare::io {

// Not an `Error`, which readers gather and go on from.
struct ReadingStopped {};

// While it lives, it hears of the reading that is done on its thread.
class ReadingWatch {
 public:
  // `may_go_on` is given the share that is done of the pass in hand.
  explicit ReadingWatch(std::function<bool(double fraction)> may_go_on);
  ReadingWatch(const ReadingWatch&) = delete;
  ReadingWatch& operator=(const ReadingWatch&) = delete;
  ~ReadingWatch();

  // These two throw `ReadingStopped`.
  static void report(double fraction);
  // For a loop over rows, of which it reports one in thousands.
  static void report_row(size_t row, size_t rows) {
    constexpr size_t kRowsBetweenReports = 4096;
    if ((row + 1) % kRowsBetweenReports == 0)
      report(static_cast<double>(row) / static_cast<double>(rows));
  }

 private:
  std::function<bool(double)> may_go_on_;
  ReadingWatch* outer_;
};

}  // namespace tare::io
