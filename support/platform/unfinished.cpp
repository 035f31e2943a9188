// A fixed list and bare system calls, since a signal handler may neither lock nor allocate.
#include "support/platform/unfinished.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <charconv>
#include <ctime>
#include <string_view>
#include <utility>

namespace tare {
namespace {

// The command needs three at most. A host with more at once loses nothing, since it abandons none.
std::array<std::atomic<const Unfinished::Work*>, 16> unfinished_work;

std::atomic<int> halted_threads;

template <class Visit>
void for_each_entry(int parent, const char* name, Visit visit) {
  const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return;
  alignas(dirent64) std::array<char, 1024> entries{};
  for (ssize_t size = 0; (size = getdents64(folder, entries.data(), entries.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + at);
      const std::string_view child = entry->d_name;
      if (child != "." && child != "..") visit(folder, entry->d_name);
      at += entry->d_reclen;
    }
  }
  close(folder);
}

void remove_tree(int parent, const char* name) {
  if (unlinkat(parent, name, 0) == 0) return;
  for_each_entry(parent, name, remove_tree);
  unlinkat(parent, name, AT_REMOVEDIR);
}

void halt_this_thread(int /*signal*/) {
  ++halted_threads;
  while (true) pause();
}

// A thread that went on would make new files in a folder as it is emptied, or elsewhere once it is
// gone. One that does not answer is given a second.
void halt_other_threads() {
  struct sigaction action{};
  action.sa_handler = halt_this_thread;
  sigaction(kHaltSignal, &action, nullptr);
  const timespec millisecond{.tv_nsec = 1'000'000};
  for (int waited = 0; waited < 1000; ++waited) {
    const int halted = halted_threads;
    int others = 0;
    for_each_entry(AT_FDCWD, "/proc/self/task", [&](int /*folder*/, std::string_view name) {
      pid_t thread = 0;
      std::from_chars(name.data(), name.data() + name.size(), thread);
      if (thread != gettid() && tgkill(getpid(), thread, kHaltSignal) == 0) ++others;
    });
    if (others <= halted) return;
    nanosleep(&millisecond, nullptr);
  }
}

}  // namespace

Unfinished::Unfinished(Work work) : work_(std::make_unique<const Work>(std::move(work))) {
  for (; slot_ < unfinished_work.size(); ++slot_) {
    const Work* free = nullptr;
    if (unfinished_work[slot_].compare_exchange_strong(free, work_.get())) return;
  }
}

Unfinished::~Unfinished() {
  const Work* own = work_.get();
  if (slot_ == unfinished_work.size() ||
      unfinished_work[slot_].compare_exchange_strong(own, nullptr))
    return;
  while (true) pause();
}

void abandon_unfinished() noexcept {
  for (auto& slot : unfinished_work) {
    const Unfinished::Work* work = slot.exchange(nullptr);
    if (work == nullptr) continue;
    if (!work->leftover.empty()) {
      halt_other_threads();
      remove_tree(AT_FDCWD, work->leftover.c_str());
    }
    [[maybe_unused]] const auto written =
        write(STDERR_FILENO, work->remark.data(), work->remark.size());
  }
}

}  // namespace tare
