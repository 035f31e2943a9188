// Turns whatever is thrown inside the library into a `tare_error`.
#include <fmt/format.h>
#include <tare.h>

#include <exception>
#include <new>
#include <stdexcept>
#include <string>

#include "runtime/analysis/records/diagnostics.h"
#include "runtime/embed/c/guard.h"

struct tare_error {
  tare_error(tare_error_kind its_kind, const tare::Error& failure)
      : kind(its_kind),
        text(failure.what()),
        diagnostics(tare::records::diagnostics_list(failure.diagnostics())) {}

  const tare_error_kind kind;
  const std::string text;
  const tare_value diagnostics;
};

namespace tare::capi {
namespace {

// Made while there is memory for it. It never changes, and is never freed.
tare_error* const kOutOfMemory =
    new tare_error(TARE_ERROR_MEMORY, Error(error("there is not enough memory to finish")));

tare_error* internal_error(const char* what) {
  return new tare_error(TARE_ERROR_INTERNAL,
                        Error(error(fmt::format("Tare stopped unexpectedly: {}", what))
                                  .suggest("this is a bug in Tare, not a mistake in your file")));
}

tare_error* describe_current() {
  try {
    throw;
  } catch (const Cancelled& failure) {
    return new tare_error(TARE_ERROR_CANCELLED, failure);
  } catch (const Error& failure) {
    return new tare_error(TARE_ERROR_INPUT,
                          Error(worded_for(Controls::Host, failure.diagnostics())));
  } catch (const UsageError& failure) {
    return new tare_error(TARE_ERROR_USAGE, Error(error(failure.what())));
  } catch (const std::bad_alloc&) {
    return kOutOfMemory;
  } catch (const std::length_error&) {
    // More items than 32 bits of address can hold.
    return kOutOfMemory;
  } catch (const std::exception& failure) {
    return internal_error(failure.what());
  } catch (...) {
    return internal_error("an unknown exception");
  }
}

}  // namespace

tare_error* current_error() noexcept {
  try {
    return describe_current();
  } catch (...) {
    return kOutOfMemory;
  }
}

}  // namespace tare::capi

tare_error_kind tare_error_get_kind(const tare_error* error) {
  return error != nullptr ? error->kind : tare_error_kind{};
}

const char* tare_error_text(const tare_error* error) {
  return error != nullptr ? error->text.c_str() : nullptr;
}

const tare_value* tare_error_diagnostics(const tare_error* error) {
  return error != nullptr ? &error->diagnostics : nullptr;
}

void tare_error_free(tare_error* error) {
  if (error != tare::capi::kOutOfMemory) delete error;
}
