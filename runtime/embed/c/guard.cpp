// Checks what a host passes in.
#include "runtime/embed/c/guard.h"

#include <fmt/format.h>

#include "support/text/utf8.h"

namespace tare::capi {

void require(const void* pointer, const char* parameter) {
  if (pointer == nullptr) throw UsageError(fmt::format("`{}` must not be NULL", parameter));
}

std::string_view require_text(const char* text, const char* parameter) {
  require(text, parameter);
  const std::string_view whole = text;
  for (size_t at = 0; at < whole.size();) {
    const utf8::Character next = utf8::first(whole.substr(at));
    if (!next.valid())
      throw UsageError(
          fmt::format("`{}` must be UTF-8, but its byte {} is not", parameter, at + 1));
    at += next.bytes;
  }
  return whole;
}

std::string_view require_bytes(const void* bytes, size_t size, const char* parameter) {
  if (size == 0) return "";
  require(bytes, parameter);
  return {static_cast<const char*>(bytes), size};
}

std::vector<std::string> require_texts(const char* const* texts, size_t count,
                                       const char* parameter) {
  if (count > 0) require(static_cast<const void*>(texts), parameter);
  std::vector<std::string> copies;
  for (size_t index = 0; index < count; ++index) {
    const std::string item = fmt::format("{}[{}]", parameter, index);
    copies.emplace_back(require_text(texts[index], item.c_str()));
  }
  return copies;
}

Call::Call(const tare_evaluation* handle) : handle_(handle) {
  require(handle, "evaluation");
  CallState expected = CallState::Idle;
  if (!handle->control->state.compare_exchange_strong(expected, CallState::Running)) {
    throw UsageError(
        "this evaluation is busy with another call, so a callback or a second thread cannot use "
        "it");
  }
}

void Call::run(const std::function<void()>& work) const {
  const Interrupt::Scope scope(handle_->control->interrupt);
  try {
    on_large_stack(work);
  } catch (const Error&) {
    if (handle_->control->state == CallState::Cancelled) throw Cancelled();
    throw;
  }
}

Call::~Call() { handle_->control->end_call(); }

}  // namespace tare::capi
