// Gives the work a thread with open files of its own.
#include "runtime/tables/workbook/modules/xlsx/quietly.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <future>

#include "support/platform/unfinished.h"

namespace tare::xlsx {
namespace {

// What this thread has open is closed when it ends.
void silence_this_thread() {
  // A handler that ran here would print to nowhere too.
  sigset_t all{};
  sigfillset(&all);
  sigdelset(&all, kHaltSignal);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  // Where the system cannot do this, the library is heard.
  if (close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_UNSHARE) != 0) return;
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (nowhere >= 0) dup2(nowhere, STDERR_FILENO);
}

}  // namespace

void quietly(const std::function<void()>& work) {
  std::async(std::launch::async, [&] {
    silence_this_thread();
    work();
  }).get();
}

}  // namespace tare::xlsx
