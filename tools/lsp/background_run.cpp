// The thread owns a share of all that it uses, so it can be left to stop in its own time.
#include "tools/lsp/background_run.h"

#include <fmt/format.h>

#include <atomic>
#include <map>
#include <mutex>
#include <utility>

#include "runtime/analysis/check/checks.h"
#include "runtime/engine/schedule/interrupt.h"
#include "runtime/session/evaluation.h"
#include "runtime/session/live/file_stamps.h"
#include "support/platform/background.h"
#include "support/platform/threads.h"
#include "tools/lsp/current_values.h"

namespace tare::lsp {
namespace {

constexpr size_t kFailuresListed = 10;

}  // namespace

struct BackgroundRun::Shared {
  std::shared_ptr<const Model> model;
  FileStamps data;
  Interrupt interrupt;
  std::atomic<bool> cancelled = false;
  std::atomic<bool> finished = false;

  std::mutex mutex;
  std::optional<Findings> findings;
  std::map<std::string, std::string> values;

  void report(Findings found) {
    const std::lock_guard lock(mutex);
    if (!findings) findings = std::move(found);
  }

  bool keep(const std::string& name, std::string text) {
    const std::lock_guard lock(mutex);
    values[name] = std::move(text);
    return !cancelled;
  }

  void evaluate() {
    const Interrupt::Scope scope(interrupt);
    Evaluation evaluation(model,
                          {.files = data.recorder(), .progress = [&](std::string_view, double) {
                             give_way();
                             return !cancelled;
                           }});
    const KeepValue keeper = [&](const std::string& name, std::string text) {
      return keep(name, std::move(text));
    };
    describe_given_params(evaluation, keeper);
    evaluation.load();
    try {
      Findings found = findings_of(run_checks(evaluation, kFailuresListed));
      std::ranges::move(findings_of(evaluation.data_notes()), std::back_inserter(found));
      report(std::move(found));
    } catch (const Error& fault) {
      // The values that the fault does not reach are what one needs in order to understand it.
      report(findings_of(fault.diagnostics()));
    }
    if (!cancelled) describe_results(evaluation, keeper);
  }

  void run() {
    lower_thread_priority();
    try {
      evaluate();
    } catch (const Error& failure) {
      report(findings_of(failure.diagnostics()));
    } catch (const std::bad_alloc&) {
      report(findings_of({error("there is not enough memory to work out these rules")}));
    } catch (const std::exception& failure) {
      report(findings_of({error(fmt::format("Tare stopped unexpectedly: {}", failure.what()))}));
    }
    finished = true;
  }
};

BackgroundRun::BackgroundRun(std::shared_ptr<const Model> model, FileAccess allowed)
    : shared_(std::make_shared<Shared>()) {
  shared_->model = std::move(model);
  shared_->data = FileStamps(std::move(allowed));
  start_in_background([shared = shared_] { shared->run(); });
}

void BackgroundRun::cancel() {
  shared_->cancelled = true;
  shared_->interrupt.raise();
}

bool BackgroundRun::is_cancelled() const { return shared_->cancelled; }

bool BackgroundRun::is_finished() const { return shared_->finished; }

bool BackgroundRun::data_has_changed() const {
  return !is_cancelled() && shared_->data.any_changed();
}

std::optional<Findings> BackgroundRun::findings() const {
  const std::lock_guard lock(shared_->mutex);
  return is_cancelled() ? std::nullopt : shared_->findings;
}

std::optional<std::string> BackgroundRun::value(const std::string& name) const {
  const std::lock_guard lock(shared_->mutex);
  const auto found = shared_->values.find(name);
  if (is_cancelled() || found == shared_->values.end()) return std::nullopt;
  return found->second;
}

}  // namespace tare::lsp
