// A fixed list, since a process that is being stopped may neither lock nor allocate.
#include "support/platform/unfinished.h"

#include <array>
#include <atomic>
#include <utility>

#include "support/platform/files.h"
#include "support/platform/streams.h"
#include "support/platform/threads.h"

namespace tare {
namespace {

// The command needs three at most. A host with more at once loses nothing, since it abandons none.
std::array<std::atomic<const Unfinished::Work*>, 16> unfinished_work;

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
  wait_for_ever();
}

void abandon_unfinished() noexcept {
  for (auto& slot : unfinished_work) {
    const Unfinished::Work* work = slot.exchange(nullptr);
    if (work == nullptr) continue;
    if (!work->leftover.empty()) io::remove_at_once(work->leftover.c_str());
    write_error_at_once(work->remark);
  }
}

}  // namespace tare
