// Options, and a host's answers about files.
#include <fmt/format.h>
#include <tare.h>

#include <cstring>
#include <exception>
#include <memory>
#include <string>
#include <utility>

#include "runtime/embed/c/guard.h"
#include "support/diagnostics/limits.h"
#include "support/platform/data_file.h"
#include "support/text/wording.h"

struct tare_file_request {
  tare::FileAnswer answer;
  // An answer that could not be taken fails the call, so the file is never read in spite of it.
  std::exception_ptr failure;
};

namespace tare::capi {
namespace {

EngineChoice engine_numbered(int number) {
  if (number == TARE_ENGINE_AUTO) return EngineChoice::Auto;
  if (number == TARE_ENGINE_INTERP) return EngineChoice::Interpreter;
  if (number == TARE_ENGINE_JIT) return EngineChoice::Jit;
  throw UsageError(
      fmt::format("`engine` must be one of the `TARE_ENGINE_` values, not {}", number));
}

FileAccess asking(tare_file_callback callback, void* user) {
  return [callback, user](const std::string& path) {
    tare_file_request request;
    on_callers_stack([&] { callback(user, path.c_str(), &request); });
    if (request.failure) std::rethrow_exception(request.failure);
    return std::move(request.answer);
  };
}

template <class Make>
void answer(tare_file_request* request, const Make& make) noexcept {
  if (request == nullptr) return;
  try {
    request->answer = make();
  } catch (...) {
    request->failure = std::current_exception();
  }
}

template <class Change>
tare_error* change(tare_options* handle, const Change& apply) noexcept {
  return guard([&] {
    require(handle, "options");
    apply(handle->options);
  });
}

}  // namespace
}  // namespace tare::capi

using namespace tare;
using namespace tare::capi;

tare_error* tare_options_new(tare_options** out) {
  return guard([&] {
    require_out(out);
    *out = new tare_options;
  });
}

void tare_options_free(tare_options* options) { delete options; }

tare_error* tare_options_engine(tare_options* options, tare_engine engine) {
  // C lets an enum hold any int, which C++ may assume that it does not.
  int number = 0;
  static_assert(sizeof number == sizeof engine);
  std::memcpy(&number, &engine, sizeof number);
  return change(options, [&](EvaluationOptions& own) { own.engine = engine_numbered(number); });
}

tare_error* tare_options_threads(tare_options* options, int threads) {
  return change(options, [&](EvaluationOptions& own) {
    if (threads < 0 || threads > limits::kThreads)
      throw UsageError(
          fmt::format("`threads` must be from 0 to {}, not {}", limits::kThreads, threads));
    own.threads = threads;
  });
}

tare_error* tare_options_seed(tare_options* options, uint64_t seed) {
  return change(options, [&](EvaluationOptions& own) { own.seed = seed; });
}

tare_error* tare_options_data(tare_options* options, const char* table, const char* path) {
  return change(options, [&](EvaluationOptions& own) {
    const std::string name(require_text(table, "table"));
    own.data.insert_or_assign(name, std::string(require_text(path, "path")));
  });
}

tare_error* tare_options_files(tare_options* options, tare_file_callback callback, void* user) {
  return change(options, [&](EvaluationOptions& own) {
    own.files = callback != nullptr ? asking(callback, user) : FileAccess();
  });
}

void tare_file_refuse(tare_file_request* request, const char* reason) {
  answer(request, [&] {
    const std::string given(reason != nullptr ? require_text(reason, "reason") : "");
    return FileAnswer{.refusal = io::refusal_cause({}) +
                                 (given.empty() ? "" : fmt::format(" ({})", printable(given)))};
  });
}

void tare_file_redirect(tare_file_request* request, const char* path) {
  answer(request,
         [&] { return FileAnswer{.other_path = std::string(require_text(path, "path"))}; });
}

void tare_file_supply(tare_file_request* request, const void* bytes, size_t size) {
  answer(request, [&] {
    return FileAnswer{.contents =
                          std::make_shared<const std::string>(require_bytes(bytes, size, "bytes"))};
  });
}
