// An evaluation's life: making it, its knobs and formulas, reloading, progress and cancelling.
#include <fmt/format.h>
#include <tare.h>

#include <cmath>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/model/model.h"
#include "runtime/embed/c/guard.h"
#include "runtime/session/knobs.h"

using namespace tare;
using namespace tare::capi;

namespace {

constexpr size_t kMostFormulas = 1000;

// Once a call is cancelled, it stays so until it ends.
bool may_go_on(CallControl& control, std::string_view stage, double fraction) {
  if (control.callback != nullptr && control.state == CallState::Running) {
    const std::string name(stage);
    on_callers_stack([&] {
      if (control.callback(control.user, name.c_str(), fraction) == 0) control.cancel();
    });
  }
  return control.state != CallState::Cancelled;
}

EvaluationOptions under_control(EvaluationOptions options,
                                const std::shared_ptr<CallControl>& control) {
  options.controls = Controls::Host;
  options.progress = [control](std::string_view stage, double fraction) {
    return may_go_on(*control, stage, fraction);
  };
  return options;
}

const std::shared_ptr<const Formula>& compiled(tare_evaluation& handle, const char* text) {
  require(text, "formula");
  auto& formulas = handle.formulas;
  if (const auto known = formulas.find(std::string_view(text)); known != formulas.end())
    return known->second;
  auto formula = handle.live.current().compile(require_text(text, "formula"));
  if (formulas.size() >= kMostFormulas) formulas.clear();
  return formulas.emplace(text, std::move(formula)).first->second;
}

tare_value* new_named(NamedValue named) {
  return new_value(std::move(named.value), std::move(named.format));
}

template <class Change>
tare_error* change_knobs(tare_evaluation* evaluation, tare_value** out, const Change& change) {
  if (out != nullptr) *out = nullptr;
  return guard(evaluation, [&](Evaluation& current) {
    Record knobs;
    for (KnobSetting& one : change(current))
      knobs.push_back({std::move(one.knob), std::move(one.value)});
    evaluation->live.note_host_change();
    if (out != nullptr) *out = new_value(std::move(knobs), {});
  });
}

Error not_a_number(const Formula& formula, const Value& value) {
  const Type& type = formula.expr->type;
  const Span whole{formula.source.get(), 0, static_cast<uint32_t>(formula.source->text().size())};
  if (value.is<Missing>()) {
    return Error(error("a number is needed here, but this has no value")
                     .at(whole)
                     .suggest("say what to use in its place with `??`"));
  }
  return Error(
      error(fmt::format("a number is needed here, but this is {}", type.description())).at(whole));
}

}  // namespace

tare_evaluation::tare_evaluation(LoadedRules rules, EvaluationOptions options)
    : control(std::make_shared<CallControl>()),
      live(std::move(rules), under_control(std::move(options), control)) {}

tare_error* tare_evaluation_new(const tare_model* model, const tare_options* options,
                                tare_evaluation** out) {
  return guard([&] {
    require_out(out);
    require(model, "model");
    on_large_stack([&] {
      *out = new tare_evaluation(model->rules,
                                 options != nullptr ? options->options : EvaluationOptions());
    });
  });
}

void tare_evaluation_free(tare_evaluation* evaluation) { dispose(evaluation); }

tare_error* tare_evaluation_model(const tare_evaluation* evaluation, tare_model** out) {
  return guard([&] {
    require_out(out);
    const Call call(evaluation);
    on_large_stack([&] { *out = new tare_model(evaluation->live.rules()); });
  });
}

tare_error* tare_set(tare_evaluation* evaluation, const char* knob, const char* value) {
  return guard(evaluation, [&](Evaluation& current) {
    const std::string_view name = require_text(knob, "knob");
    current.set(name, require_text(value, "value"));
    evaluation->live.note_host_change();
  });
}

tare_error* tare_set_number(tare_evaluation* evaluation, const char* knob, double value) {
  return guard(evaluation, [&](Evaluation& current) {
    const std::string_view name = require_text(knob, "knob");
    if (std::isnan(value))
      throw UsageError(fmt::format("`{}` cannot be set to NaN, which is not a number", name));
    current.set(name, value);
    evaluation->live.note_host_change();
  });
}

tare_error* tare_change(tare_evaluation* evaluation, const char* what_if, tare_value** out) {
  return change_knobs(evaluation, out, [&](Evaluation& current) {
    const std::string_view text = require_text(what_if, "what_if");
    const size_t equals = end_of_knob_name(text);
    if (equals == text.npos) {
      throw Error(error(fmt::format("a what-if needs a name, `=` and a value, but got `{}`", text))
                      .suggest("write it as in `units.*.hp*=1.25`"));
    }
    return current.change(text.substr(0, equals), text.substr(equals + 1));
  });
}

tare_error* tare_scenario(tare_evaluation* evaluation, const char* name, tare_value** out) {
  return change_knobs(evaluation, out, [&](Evaluation& current) {
    return current.choose_scenario(require_text(name, "name"));
  });
}

tare_error* tare_unset(tare_evaluation* evaluation, const char* knob) {
  return guard(evaluation, [&](Evaluation& current) {
    if (knob == nullptr) {
      current.unset_all();
    } else {
      current.unset(require_text(knob, "knob"));
    }
    evaluation->live.note_host_change();
  });
}

tare_error* tare_get(tare_evaluation* evaluation, const char* knob, tare_value** out) {
  return guard(evaluation, out, [&](Evaluation& current) {
    return new_named(current.get(require_text(knob, "knob")));
  });
}

tare_error* tare_eval(tare_evaluation* evaluation, const char* formula, tare_value** out) {
  return guard(evaluation, out, [&](Evaluation& current) {
    return new_named(current.evaluate(compiled(*evaluation, formula)));
  });
}

tare_error* tare_eval_number(tare_evaluation* evaluation, const char* formula, double* out) {
  if (out != nullptr) *out = std::nan("");
  return guard(evaluation, [&](Evaluation& current) {
    require(out, "out");
    const std::shared_ptr<const Formula>& code = compiled(*evaluation, formula);
    const Value value = current.evaluate(code).value;
    if (!value.is<double>()) throw not_a_number(*code, value);
    *out = value.as<double>();
  });
}

tare_error* tare_reload(tare_evaluation* evaluation, int* changed) {
  if (changed != nullptr) *changed = 0;
  return guard(evaluation, [&](Evaluation&) {
    if (!evaluation->live.reload()) return;
    evaluation->formulas.clear();
    evaluation->readers.clear();
    if (changed != nullptr) *changed = 1;
  });
}

tare_error* tare_on_progress(tare_evaluation* evaluation, tare_progress_callback callback,
                             void* user) {
  return guard(evaluation, [&](Evaluation&) {
    evaluation->control->callback = callback;
    evaluation->control->user = user;
  });
}

void tare_cancel(tare_evaluation* evaluation) {
  if (evaluation != nullptr) evaluation->control->cancel();
}
