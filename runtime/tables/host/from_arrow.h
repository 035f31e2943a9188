// Takes over rows that come through the Arrow C data interface.
#pragma once

#include <memory>

#include "runtime/tables/host/arrow_abi.h"
#include "runtime/tables/host/host_table.h"
#include "support/platform/large_stack.h"

namespace tare::io {

// Owns one of Arrow's structs, and releases it once.
template <class Struct>
class ArrowOwner {
 public:
  ArrowOwner() = default;
  // Leaves `from`, which may be null, marked as released.
  explicit ArrowOwner(Struct* from) noexcept {
    if (from == nullptr) return;
    held_ = *from;
    from->release = nullptr;
  }
  ArrowOwner(ArrowOwner&& other) noexcept : ArrowOwner(&other.held_) {}
  ArrowOwner& operator=(ArrowOwner&&) = delete;
  ~ArrowOwner() {
    if (holds()) on_callers_stack([this] { held_.release(&held_); });
  }

  bool holds() const { return held_.release != nullptr; }
  Struct* get() { return &held_; }

 private:
  Struct held_{};
};

// Both throw `MalformedArray` for what is no struct array, and a stream's failure is an `Error`.
std::shared_ptr<const HostTable> table_from_arrow(ArrowOwner<ArrowSchema> schema,
                                                  ArrowOwner<ArrowArray> array);
std::shared_ptr<const HostTable> table_from_arrow(ArrowOwner<ArrowArrayStream> stream);

}  // namespace tare::io
