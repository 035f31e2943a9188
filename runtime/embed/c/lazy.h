// A part of a handle that is made when first asked for, though many threads read the handle.
#pragma once

#include <atomic>
#include <memory>

namespace tare::capi {

template <class T>
class Lazy {
 public:
  Lazy() = default;
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;
  ~Lazy() { delete made_.load(); }

  // Two threads may both call `make`; one result is kept.
  template <class Make>
  const T& get(const Make& make) const {
    const T* known = made_.load();
    if (known != nullptr) return *known;
    auto fresh = std::make_unique<const T>(make());
    return made_.compare_exchange_strong(known, fresh.get()) ? *fresh.release() : *known;
  }

 private:
  mutable std::atomic<const T*> made_ = nullptr;
};

}  // namespace tare::capi
