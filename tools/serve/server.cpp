// Gives each request to the page, one at a time.
#include "tools/serve/server.h"

#include <fmt/format.h>

#include <cerrno>
#include <chrono>
#include <mutex>
#include <system_error>
#include <utility>

#include "runtime/session/live/live_evaluation.h"
#include "support/diagnostics/diagnostic.h"
#include "support/platform/background.h"
#include "support/platform/module.h"
#include "tools/page/analyses.h"
#include "tools/serve/analysis_runner.h"
#include "tools/serve/guards.h"

namespace tare::serve {
namespace {

constexpr int kUsualPort = 8273;
constexpr size_t kMostRequestBytes = size_t{1} << 20;
constexpr auto kLookInterval = std::chrono::milliseconds(100);
// A save is often several writes and renames.
constexpr auto kTimeToFinishSave = std::chrono::milliseconds(50);
// Short, because all of a browser's tabs share six connections, and each wait holds one.
constexpr auto kLongestWait = std::chrono::seconds(1);

http::Response json_response(std::string body) {
  return {.type = "application/json", .body = std::move(body)};
}

// A tab may outlive its server, and must not take the next one's version for the one that it has.
// Microseconds still fit a JavaScript number.
int64_t unused_version() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

class Routes {
 public:
  Routes(LiveEvaluation& live, page::Editing& editing, page::WhatIfs what_ifs, std::string secret)
      : live_(live),
        editing_(editing),
        page_(live, std::move(what_ifs), unused_version()),
        secret_(std::move(secret)) {}

  http::Response answer(const http::Request& request) {
    const auto is = [&](std::string_view method, std::string_view path) {
      return (request.method == "HEAD" ? "GET" : request.method) == method && request.path == path;
    };
    if (is("GET", "/wait")) return wait(request.parameter("version"));
    if (is("GET", "/")) {
      const auto lock = up_to_date();
      return {.type = "text/html; charset=utf-8", .body = page_.html()};
    }
    if (is("POST", "/state")) {
      const auto lock = up_to_date();
      return json_response(page_.state(request.body));
    }
    if (is("POST", "/explain")) {
      const auto lock = up_to_date();
      return json_response(page_.explain(request.body));
    }
    if (is("GET", "/analyses")) return json_response(page::analyses_json());
    if (is("POST", "/analyze")) return analyze(request.body);
    if (is("POST", "/stop")) {
      analyses_.stop();
      return json_response("{}");
    }
    if (request.method == "POST" && request.path.starts_with('/') &&
        page::Editing::answers(request.path.substr(1)))
      return edit(request);
    return {.status = 404};
  }

 private:
  // The page is the caller's while it holds the lock, and reflects every save so far.
  std::unique_lock<std::mutex> up_to_date() {
    std::unique_lock lock(mutex_);
    if (live_.is_stale()) {
      rest_for(kTimeToFinishSave);
      page_.reload();
    }
    return lock;
  }

  http::Response edit(const http::Request& request) {
    const std::string_view route = request.path.substr(1);
    if (editing_.may_write() && route != "note" && !has_secret(request, secret_)) {
      return {
          .status = 403,
          .body = "to edit or save, open the whole address that `tare serve --write` printed\n"};
    }
    const auto lock = up_to_date();
    return json_response(editing_.answer(route, request.body, &page_));
  }

  http::Response analyze(std::string_view request) {
    auto lock = up_to_date();
    const std::shared_ptr<const Model> model = live_.rules().model;
    EvaluationOptions options = live_.current().options();
    // The page's own notes which files were read, and is for one thread at a time.
    options.files = live_.rules().source.files;
    lock.unlock();
    return json_response(analyses_.run(model, std::move(options), request));
  }

  std::string latest_version() {
    const auto lock = up_to_date();
    return std::to_string(page_.version());
  }

  http::Response wait(const std::string& known) {
    const auto end = std::chrono::steady_clock::now() + kLongestWait;
    std::string version = latest_version();
    while (kHasThreads && version == known && std::chrono::steady_clock::now() < end) {
      rest_for(kLookInterval);
      version = latest_version();
    }
    http::Response response = json_response(fmt::format("{{\"version\": {}}}", version));
    if (version == known) response.pause = kLookInterval;
    return response;
  }

  LiveEvaluation& live_;
  page::Editing& editing_;
  page::LivePage page_;
  std::string secret_;
  std::mutex mutex_;
  AnalysisRunner analyses_;
};

Error cannot_listen(std::optional<int> port, int cause) {
  const std::string reason = cause == EADDRINUSE ? "another program is using it"
                             : cause == EACCES   ? "it is kept for the system"
                                                 : std::generic_category().message(cause);
  if (port.value_or(0) == 0) return Error(error(fmt::format("cannot open a port: {}", reason)));
  return Error(error(fmt::format("cannot use port {}: {}", *port, reason))
                   .suggest("leave out `--port`, and a free one is picked"));
}

}  // namespace

void serve_page(LiveEvaluation& live, page::Editing& editing, page::WhatIfs what_ifs,
                std::optional<int> port,
                const std::function<void(const std::string& address)>& on_listening) {
  using http::tare_http_serve;
  const auto listen =
      TARE_MODULE_ENTRY(tare_http_serve, "tare_http", "the web server",
                        "`tare report` writes the same page as a file, without the sliders");

  const std::string secret = editing.may_write() ? new_secret() : "";
  const std::string query = secret.empty() ? "" : "?secret=" + secret;
  Routes routes(live, editing, std::move(what_ifs), secret);
  const auto answer = [&](const http::Request& request) -> http::Response {
    try {
      return routes.answer(request);
    } catch (const std::exception& failure) {
      return {.status = 500, .body = fmt::format("Tare could not answer: {}\n", failure.what())};
    }
  };
  const int cause = listen({
      .ports = port ? std::vector{*port} : std::vector{kUsualPort, 0},
      .most_body_bytes = kMostRequestBytes,
      .headers = security_headers(),
      .screen = screen_request,
      .answer = answer,
      .on_listening =
          [&](int taken) { on_listening(fmt::format("http://127.0.0.1:{}/{}", taken, query)); },
  });
  throw cannot_listen(port, cause);
}

}  // namespace tare::serve
