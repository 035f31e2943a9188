// Gives each request to the page, one at a time.
#include "tools/serve/server.h"

#include <fmt/format.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <utility>

#include "runtime/analysis/records/fields.h"
#include "runtime/session/live/live_evaluation.h"
#include "support/diagnostics/diagnostic.h"
#include "support/json/json.h"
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
// After it the page is sent without results, so that it can show progress and be stopped.
constexpr auto kLongestBlankWindow = std::chrono::seconds(2);
// "Ask again", from a server whose only thread is in the middle of other work.
constexpr int kBusyStatus = 202;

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
  Routes(LiveEvaluation& live, PageWork& work, page::Editing& editing, page::WhatIfs what_ifs,
         std::string secret)
      : live_(live),
        work_(work),
        editing_(editing),
        page_(live, std::move(what_ifs), unused_version()),
        version_(page_.version()),
        secret_(std::move(secret)) {}

  http::Response answer(const http::Request& request) {
    const auto is = [&](std::string_view method, std::string_view path) {
      return (request.method == "HEAD" ? "GET" : request.method) == method && request.path == path;
    };
    if (is("GET", "/wait")) return wait(request.parameter("version"));
    if (is("GET", "/")) return {.type = "text/html; charset=utf-8", .body = html()};
    if (is("GET", "/analyses")) return json_response(page::analyses_json());
    if (is("GET", "/progress")) return progress();
    if (is("POST", "/stop") || is("POST", "/stop-all")) {
      analyses_.stop();
      if (request.path == "/stop-all") work_.stop();
      return json_response("{}");
    }
    if (request.method != "POST" || !request.path.starts_with('/')) return {.status = 404};
    if (is_inside_work()) return {.status = kBusyStatus, .pause = kLookInterval};
    const std::string_view route = request.path.substr(1);
    if (route == "state") return stoppable([&] { return page_.state(request.body); });
    if (route == "explain") return stoppable([&] { return page_.explain(request.body); });
    if (route == "analyze") return analyze(request.body);
    if (route == "note" || route == "report")
      return stoppable([&] { return editing_.answer(route, request.body, &page_); });
    if (route == "upload" || route == "shared" || page::Editing::answers(route))
      return edit(route, request);
    return {.status = 404};
  }

 private:
  bool is_inside_work() const { return !kHasThreads && work_.is_running(); }

  // The page is the caller's while it holds the lock, and reflects every save so far.
  std::unique_lock<std::mutex> up_to_date() {
    std::unique_lock lock(mutex_);
    if (live_.is_stale()) {
      rest_for(kTimeToFinishSave);
      page_.reload();
      version_ = page_.version();
    }
    return lock;
  }

  http::Response stoppable(const std::function<std::string()>& question) {
    const int64_t ticket = work_.ticket();
    const auto lock = up_to_date();
    return json_response(work_.run(ticket, question).value_or(R"({"stopped": true})"));
  }

  std::string html() {
    if (work_.is_running()) return page_.waiting_html(version_);
    const auto lock = up_to_date();
    auto whole = work_.run(
        work_.ticket(), [&] { return page_.html(); }, PageWork::Clock::now() + kLongestBlankWindow);
    return whole ? std::move(*whole) : page_.waiting_html(version_);
  }

  http::Response progress() {
    const std::optional<double> fraction =
        work_.is_running() ? work_.fraction() : analyses_.fraction();
    return json_response(to_json(Record{Field{"fraction", records::or_missing(fraction)}}));
  }

  http::Response edit(std::string_view route, const http::Request& request) {
    if (editing_.may_write() && !has_secret(request, secret_)) {
      return {
          .status = 403,
          .body = "to edit or save, open the whole address that `tare serve --write` printed\n"};
    }
    const auto lock = up_to_date();
    try {
      if (route == "shared")
        return {.type = "application/octet-stream",
                .body = editing_.shared_files(request.body, page_)};
      if (route != "upload") return json_response(editing_.answer(route, request.body, &page_));
      editing_.receive(request.parameter("name"),
                       std::strtoull(request.parameter("offset").c_str(), nullptr, 10),
                       request.body);
      return json_response("{}");
    } catch (const Error& problem) {
      return json_response(page::problem_json(problem));
    }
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
    if (!is_inside_work()) up_to_date().unlock();
    return std::to_string(version_);
  }

  http::Response wait(const std::string& known) {
    const auto end = std::chrono::steady_clock::now() + kLongestWait;
    std::string version = latest_version();
    while (kHasThreads && version == known && std::chrono::steady_clock::now() < end) {
      rest_for(kLookInterval);
      version = latest_version();
    }
    const std::vector<std::string> dropped = editing_.dropped_paths();
    http::Response response =
        json_response(fmt::format(R"({{"version": {}, "dropped": {}}})", version,
                                  to_json(List(dropped.begin(), dropped.end()))));
    if (version == known) response.pause = kLookInterval;
    return response;
  }

  LiveEvaluation& live_;
  PageWork& work_;
  page::Editing& editing_;
  page::LivePage page_;
  std::atomic<int64_t> version_;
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

void serve_page(LiveEvaluation& live, PageWork& work, page::Editing& editing,
                page::WhatIfs what_ifs, std::optional<int> port,
                const std::function<void(const std::string& address)>& on_listening) {
  using http::tare_http_serve;
  const auto listen =
      TARE_MODULE_ENTRY(tare_http_serve, "tare_http", "the web server",
                        "`tare report` writes the same page as a file, without the sliders");

  const std::string secret = editing.may_write() ? new_secret() : "";
  const std::string query = secret.empty() ? "" : "?secret=" + secret;
  Routes routes(live, work, editing, std::move(what_ifs), secret);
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
