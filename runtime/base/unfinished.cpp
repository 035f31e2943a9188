// A fixed list and bare system calls, since a signal handler may neither lock nor allocate.
#include "runtime/base/unfinished.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <string_view>
#include <utility>

namespace tare {
namespace {

// The command needs three at most. A host with more at once loses nothing, since it abandons none.
std::array<std::atomic<const Unfinished::Work*>, 16> unfinished_work;

void remove_tree(int parent, const char* name) {
  if (unlinkat(parent, name, 0) == 0) return;
  const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return;
  alignas(dirent64) std::array<char, 1024> entries{};
  for (ssize_t size = 0; (size = getdents64(folder, entries.data(), entries.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + at);
      const std::string_view child = entry->d_name;
      if (child != "." && child != "..") remove_tree(folder, entry->d_name);
      at += entry->d_reclen;
    }
  }
  close(folder);
  unlinkat(parent, name, AT_REMOVEDIR);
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
    if (!work->leftover.empty()) remove_tree(AT_FDCWD, work->leftover.c_str());
    [[maybe_unused]] const auto written =
        write(STDERR_FILENO, work->remark.data(), work->remark.size());
  }
}

}  // namespace tare
