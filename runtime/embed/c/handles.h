// What lies behind the handles that several parts of the C interface share.
#pragma once

#include <tare.h>

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "runtime/embed/c/lazy.h"
#include "runtime/engine/schedule/interrupt.h"
#include "runtime/session/live/live_evaluation.h"
#include "support/values/value.h"

namespace tare::columnar {
class TableReader;
}

// `new` one for an `out`. A handle that lends a value holds one as a member.
struct tare_value {
  explicit tare_value(tare::Value whole, tare::Format whole_format = {})
      : own_value(std::move(whole)), own_format(std::move(whole_format)) {}
  // Part of another, which outlives it.
  tare_value(const tare::Value* part, const tare::Format* part_format)
      : value(*part), format(*part_format) {}

  const tare::Value own_value;
  const tare::Format own_format;
  const tare::Value& value = own_value;
  const tare::Format& format = own_format;

  tare::capi::Lazy<std::deque<tare_value>> items;
  tare::capi::Lazy<std::string> dice_text;
  tare::capi::Lazy<std::string> json;
  tare::capi::Lazy<std::string> shown;
};

struct tare_options {
  tare::EvaluationOptions options;
};

struct tare_model {
  explicit tare_model(tare::LoadedRules loaded);

  const tare::LoadedRules rules;
  const tare_value outline;
};

namespace tare::capi {

inline tare_value* new_value(Value value, Format format = {}) {
  return new tare_value(std::move(value), std::move(format));
}

enum class CallState : uint8_t { Idle, Running, Cancelled };

// What an evaluation's `progress` consults. Shared, as a copy of the evaluation may outlive it.
struct CallControl {
  std::atomic<CallState> state = CallState::Idle;
  tare_progress_callback callback = nullptr;
  void* user = nullptr;

  Interrupt interrupt;
  // Keeps a late `cancel` from reaching the next call.
  std::mutex ending;

  void cancel() {
    const std::lock_guard lock(ending);
    CallState running = CallState::Running;
    if (state.compare_exchange_strong(running, CallState::Cancelled)) interrupt.raise();
  }

  void end_call() {
    const std::lock_guard lock(ending);
    interrupt.clear();
    state = CallState::Idle;
  }
};

}  // namespace tare::capi

struct tare_evaluation {
  tare_evaluation(tare::LoadedRules rules, tare::EvaluationOptions options);

  const std::shared_ptr<tare::capi::CallControl> control;
  tare::LiveEvaluation live;
  // By their text.
  std::map<std::string, std::shared_ptr<const tare::Formula>, std::less<>> formulas;
  // By their table and columns.
  std::map<std::pair<std::string, std::vector<std::string>>,
           std::shared_ptr<const tare::columnar::TableReader>>
      readers;
};
