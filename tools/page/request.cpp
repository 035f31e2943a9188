// The only file of the page that parses JSON.
#include "tools/page/request.h"

#include <nlohmann/json.hpp>

#include "support/diagnostics/diagnostic.h"
#include "support/json/json.h"

namespace tare::page {
namespace {

Error unreadable_request() {
  return Error(error("the page's request could not be read").suggest("load the page again"));
}

// Copying a value recurses, so depth is refused before there is one.
bool refuse_deep_json(int depth, nlohmann::json::parse_event_t /*event*/,
                      nlohmann::json& /*parsed*/) {
  constexpr int kDeepest = 4;
  if (depth > kDeepest) throw unreadable_request();
  return true;
}

}  // namespace

std::string problem_json(const Error& problem) {
  return to_json(
      Record{Field{"problem", render(worded_for(Controls::Host, problem.diagnostics()))}});
}

Request read_request(std::string_view body) {
  using nlohmann::json;
  try {
    const json sent = json::parse(body, refuse_deep_json);
    Request request{.what_ifs = sent.value("set", WhatIfs()),
                    .name = sent.value("name", ""),
                    .options = sent.value("options", json::object()).dump(),
                    .text = sent.value("text", ""),
                    .base = sent.value("base", ""),
                    .offset = sent.value("offset", int64_t{-1}),
                    .version = sent.value("version", int64_t{-1}),
                    .since = sent.value("since", int64_t{-1})};
    for (const auto& [table, view] : sent.value("views", json::object_t())) {
      request.views[table] = {view.value("sort", ""), view.value("descending", false),
                              view.value("filter", ""), view.value("heatmap", "")};
    }
    return request;
  } catch (const json::exception&) {
    throw unreadable_request();
  }
}

}  // namespace tare::page
