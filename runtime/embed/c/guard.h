// Keeps exceptions inside the library: every function of `tare.h` that can fail runs under `guard`.
#pragma once

#include <tare.h>

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/embed/c/handles.h"
#include "support/platform/large_stack.h"

namespace tare::capi {

// The host broke a rule of the header.
class UsageError : public std::logic_error {
 public:
  using logic_error::logic_error;
};

// Throws `UsageError`, which names the parameter, for a null pointer.
void require(const void* pointer, const char* parameter);

// It may be null if `size` is 0.
std::string_view require_bytes(const void* bytes, size_t size, const char* parameter);

// Also throws `UsageError` unless it is UTF-8.
std::string_view require_text(const char* text, const char* parameter);
std::vector<std::string> require_texts(const char* const* texts, size_t count,
                                       const char* parameter);

// Also empties it, so that it is null after a failure.
template <class Handle>
void require_out(Handle** out) {
  require(out, "out");
  *out = nullptr;
}

// The exception that is being handled. Never null, even with no memory left.
tare_error* current_error() noexcept;

template <class Work>
tare_error* guard(const Work& work) noexcept {
  try {
    work();
    return nullptr;
  } catch (...) {
    return current_error();
  }
}

// Lets `tare_cancel` end one call, and refuses a second call while it lasts.
class Call {
 public:
  explicit Call(const tare_evaluation* handle);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  // Throws `Cancelled` for any `Error` once the call is cancelled, since a layer that gathers
  // mistakes may have taken the cancelling for one.
  void run(const std::function<void()>& work) const;

 private:
  const tare_evaluation* handle_;
};

// `work` takes the `Evaluation`. It runs on the large stack, in the default floating-point mode, so
// it calls the host's code only through `on_callers_stack`.
template <class Work>
tare_error* guard(tare_evaluation* handle, const Work& work) noexcept {
  return guard([&] {
    const Call call(handle);
    call.run([&] { work(handle->live.current()); });
  });
}

// The same, where `work` returns the new handle for `out`.
template <class Handle, class Work>
tare_error* guard(tare_evaluation* handle, Handle** out, const Work& work) noexcept {
  if (out != nullptr) *out = nullptr;
  return guard(handle, [&](Evaluation& current) {
    require(static_cast<const void*>(out), "out");
    *out = work(current);
  });
}

// For a handle that holds a model: long chains of formulas are taken apart by recursion.
template <class Handle>
void dispose(Handle* handle) noexcept {
  if (handle == nullptr) return;
  try {
    on_large_stack([handle] { delete handle; });
  } catch (...) {
    delete handle;  // there was no memory for the stack
  }
}

}  // namespace tare::capi
