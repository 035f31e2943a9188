// Checks and analyses, all through the registry.
#include "runtime/analysis/registry/registry.h"
#include "runtime/embed/c/guard.h"

using namespace tare;
using namespace tare::capi;

namespace {

tare_value* analyzed(Evaluation& evaluation, std::string_view name, const Record& options) {
  const registry::Analysis& analysis = registry::analysis_named(name);
  return new_value(registry::analyze(analysis, evaluation, registry::Request(analysis, options)));
}

}  // namespace

tare_error* tare_analyses(tare_value** out) {
  return guard([&] {
    require_out(out);
    *out = new_value(registry::descriptions());
  });
}

tare_error* tare_analyze(tare_evaluation* evaluation, const char* name, const char* request,
                         tare_value** out) {
  return guard(evaluation, out, [&](Evaluation& current) {
    const std::string_view analysis = require_text(name, "name");
    const std::string_view json = request != nullptr ? require_text(request, "request") : "{}";
    return analyzed(current, analysis, registry::request_from_json(json));
  });
}

tare_error* tare_check(tare_evaluation* evaluation, size_t limit, tare_value** out) {
  return guard(evaluation, out, [&](Evaluation& current) {
    return analyzed(current, "check", {Field{"limit", static_cast<double>(limit)}});
  });
}

tare_error* tare_fit(tare_evaluation* evaluation, tare_value** out) {
  return guard(evaluation, out, [](Evaluation& current) { return analyzed(current, "fit", {}); });
}

tare_error* tare_explain(tare_evaluation* evaluation, const char* cell, tare_value** out) {
  return guard(evaluation, out, [&](Evaluation& current) {
    return analyzed(current, "explain", {Field{"cell", std::string(require_text(cell, "cell"))}});
  });
}

tare_error* tare_solve(tare_evaluation* evaluation, const char* equation, const char* knob,
                       tare_value** out) {
  return guard(evaluation, out, [&](Evaluation& current) {
    const std::string condition(require_text(equation, "equation"));
    const std::string name(require_text(knob, "knob"));
    return analyzed(current, "solve", {{"equation", condition}, {"vary", name}});
  });
}

tare_error* tare_tune(tare_evaluation* evaluation, const char* const* knobs, size_t knob_count,
                      tare_value** out) {
  return guard(evaluation, out, [&](Evaluation& current) {
    const std::vector<std::string> names = require_texts(knobs, knob_count, "knobs");
    if (names.empty()) {
      throw Error(error("tuning needs a knob to vary")
                      .suggest("name a param, or cells as in `units.*.cost`"));
    }
    return analyzed(current, "tune", {Field{"vary", List(names.begin(), names.end())}});
  });
}
