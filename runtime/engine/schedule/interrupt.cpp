// An interrupt goes with the thread, so it also reaches the copies of an evaluation that a call
// makes.
#include "runtime/engine/schedule/interrupt.h"

#include <utility>

namespace tare {
namespace {

thread_local Interrupt* heeded_interrupt = nullptr;

}  // namespace

void Interrupt::raise() {
  const std::lock_guard lock(mutex_);
  raised_ = true;
  if (stop_ != nullptr) *stop_ = true;
}

void Interrupt::clear() {
  const std::lock_guard lock(mutex_);
  raised_ = false;
}

bool Interrupt::is_raised_here() {
  if (heeded_interrupt == nullptr) return false;
  const std::lock_guard lock(heeded_interrupt->mutex_);
  return heeded_interrupt->raised_;
}

Interrupt::Scope::Scope(Interrupt& interrupt)
    : outer_(std::exchange(heeded_interrupt, &interrupt)) {}

Interrupt::Scope::~Scope() { heeded_interrupt = outer_; }

Interrupt::Watch::Watch(std::atomic<bool>& stop) : interrupt_(heeded_interrupt) {
  if (interrupt_ == nullptr) return;
  const std::lock_guard lock(interrupt_->mutex_);
  outer_ = std::exchange(interrupt_->stop_, &stop);
  if (interrupt_->raised_) stop = true;
}

Interrupt::Watch::~Watch() {
  if (interrupt_ == nullptr) return;
  const std::lock_guard lock(interrupt_->mutex_);
  interrupt_->stop_ = outer_;
}

}  // namespace tare
