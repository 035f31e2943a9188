// Reads a request that a host or the page has written as JSON.
#include <nlohmann/json.hpp>

#include "runtime/analysis/registry/request.h"
#include "support/diagnostics/diagnostic.h"

namespace tare::registry {
namespace {

using nlohmann::json;

Error malformed_request() {
  return Error(error("the request is not a JSON object of options")
                   .suggest(R"(write it as in `{"vary": ["growth=1,2,4"]}`)"));
}

// Converting a value recurses, so depth is refused before there is one.
bool refuse_depth(int depth, json::parse_event_t /*event*/, json& /*parsed*/) {
  constexpr int kDeepest = 4;
  if (depth > kDeepest) throw malformed_request();
  return true;
}

Value value_of(const json& sent) {
  if (sent.is_null()) return {};
  if (sent.is_boolean()) return sent.get<bool>();
  if (sent.is_number()) return sent.get<double>();
  if (sent.is_string()) return sent.get<std::string>();
  if (sent.is_array()) {
    List items;
    for (const json& item : sent) items.push_back(value_of(item));
    return items;
  }
  Record fields;
  for (const auto& field : sent.items()) fields.push_back({field.key(), value_of(field.value())});
  return fields;
}

}  // namespace

Record request_from_json(std::string_view text) {
  const json sent = json::parse(text, refuse_depth, /*allow_exceptions=*/false);
  if (!sent.is_object()) throw malformed_request();
  return value_of(sent).as<Record>();
}

}  // namespace tare::registry
