// Serves a site from WebAssembly. Node takes the requests, and hands them over one at a time.
#include <cerrno>
#include <limits>

#include "support/platform/background.h"
#include "support/platform/web/host.h"
#include "tools/serve/modules/http/http_module.h"

namespace tare::http {
namespace {

using web::Object;

void answer_next(const Site& site, double patience) {
  const auto asked = web::host().call<Object>("next", patience);
  if (asked.isUndefined()) return;
  const auto method = asked["method"].as<std::string>();
  const auto path = asked["path"].as<std::string>();
  const auto body = asked["body"].as<std::string>();
  const auto values = [&](const char* part, const std::string& name) {
    return emscripten::vecFromJSArray<std::string>(
        web::host().call<Object>("valuesOf", asked[part], name));
  };
  const auto header = [&](const std::string& name) { return values("headers", name); };
  const auto parameter = [&](const std::string& name) {
    const std::vector<std::string> given = values("parameters", name);
    return given.empty() ? std::string() : given.front();
  };
  const Request request{method, path, header, parameter, body};
  Response response = site.screen(request);
  if (response.status < 400) response = site.answer(request);
  web::host().call<void>("respond", asked["id"], response.status, response.type,
                         web::bytes_of(response.body), static_cast<double>(response.pause.count()));
}

}  // namespace

int tare_http_serve(const Site& site) {
  Object headers = Object::object();
  for (const auto& [name, value] : site.headers) headers.set(name, value);
  int cause = 0;
  for (const int port : site.ports) {
    const auto taken = web::host().call<Object>("listen", port, site.most_body_bytes, headers);
    if (!taken.isNumber()) {
      cause = taken.as<std::string>() == "EACCES" ? EACCES : EADDRINUSE;
      continue;
    }
    site.on_listening(taken.as<int>());
    const auto serve = [&] {
      while (true) answer_next(site, std::numeric_limits<double>::infinity());
    };
    lend_thread([&] { answer_next(site, 0); }, serve);
  }
  return cause;
}

}  // namespace tare::http
