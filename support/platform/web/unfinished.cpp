// The host keeps the list, since it hears Ctrl-C while this module is busy.
#include "support/platform/unfinished.h"

#include <utility>

#include "support/platform/web/host.h"

namespace tare {

Unfinished::Unfinished(Work work)
    : work_(std::make_unique<const Work>(std::move(work))),
      slot_(reinterpret_cast<size_t>(work_.get())) {
  web::host().call<void>("begin", slot_, work_->leftover, work_->remark);
}

Unfinished::~Unfinished() { web::host().call<void>("finish", slot_); }

// The host does so whenever the module ends.
void abandon_unfinished() noexcept {}

}  // namespace tare
