// Makes and describes models.
#include <tare.h>

#include <optional>
#include <string>
#include <utility>

#include "runtime/analysis/records/outline.h"
#include "runtime/embed/c/guard.h"

using namespace tare;
using namespace tare::capi;

namespace {

tare_model* new_model(RuleSource source, const tare_options* options) {
  if (options != nullptr) source.files = options->options.files;
  tare_model* model = nullptr;
  on_large_stack([&] { model = new tare_model(load_rules(std::move(source))); });
  return model;
}

}  // namespace

tare_model::tare_model(LoadedRules loaded)
    : rules(std::move(loaded)), outline(records::outline_record(*rules.model)) {}

tare_error* tare_load(const char* path, const tare_options* options, tare_model** out) {
  return guard([&] {
    require_out(out);
    *out = new_model({.path = std::string(require_text(path, "path"))}, options);
  });
}

tare_error* tare_compile(const char* name, const char* source, size_t size,
                         const tare_options* options, tare_model** out) {
  return guard([&] {
    require_out(out);
    *out = new_model({.path = std::string(require_text(name, "name")),
                      .text = std::string(require_bytes(source, size, "source"))},
                     options);
  });
}

void tare_model_free(tare_model* model) { dispose(model); }

const tare_value* tare_model_outline(const tare_model* model) {
  return model != nullptr ? &model->outline : nullptr;
}
