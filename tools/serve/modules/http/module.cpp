// Serves a site with cpp-httplib.
#include <httplib.h>

#include <cerrno>
#include <limits>
#include <utility>

#include "tools/serve/modules/http/http_module.h"

namespace tare::http {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
// Each open connection holds a thread, and a browser opens up to six.
constexpr size_t kConnections = 32;

using Handled = httplib::Server::HandlerResponse;

Request request_of(const httplib::Request& request) {
  const auto header = [&request](const std::string& name) {
    std::vector<std::string> values;
    const auto [first, last] = request.headers.equal_range(name);
    for (auto entry = first; entry != last; ++entry) values.push_back(entry->second);
    return values;
  };
  const auto parameter = [&request](const std::string& name) {
    return request.get_param_value(name);
  };
  return {request.method, request.path, header, parameter, request.body};
}

void fill_in(httplib::Response& response, Response given) {
  response.status = given.status;
  response.set_header("Content-Type", given.type);
  response.body = std::move(given.body);
}

// The library has no switch for these, and compressing a page takes longer than making it.
void ask_for_plain_whole_body(const httplib::Request& request) {
  auto& changed = const_cast<httplib::Request&>(request);  // NOLINT(*-const-cast)
  changed.headers.erase("Accept-Encoding");
  changed.ranges.clear();
}

// The library's limit holds only for a plain body whose length is stated.
bool has_unbounded_body(const httplib::Request& request) {
  if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding"))
    return true;
  return request.method != "GET" && request.method != "HEAD" &&
         !request.has_header("Content-Length");
}

const char* usual_reason(int status) {
  if (status == 404) return "there is nothing at this address\n";
  return status == 413 ? "the request is too large\n" : "the request cannot be read\n";
}

// A body that was left unread would be taken for the next request. The only way to have the library
// close a connection is a provider that says it has failed.
Handled refuse_and_close(const httplib::Request& request, httplib::Response& response) {
  ask_for_plain_whole_body(request);
  std::string body = std::exchange(response.body, {});
  if (body.empty()) body = usual_reason(response.status);
  const std::string type = response.has_header("Content-Type")
                               ? response.get_header_value("Content-Type")
                               : Response().type;
  response.headers.erase("Content-Type");
  response.set_header("Connection", "close");
  response.set_content_provider(body.size(), type, [body](size_t, size_t, httplib::DataSink& sink) {
    sink.write(body.data(), body.size());
    return false;
  });
  return Handled::Handled;
}

// The library's own choice, `SO_REUSEPORT`, would share a port with another server.
void allow_quick_restart(socket_t socket) {
  const int yes = 1;
#ifdef _WIN32
  // There, `SO_REUSEADDR` would share it too.
  constexpr int kOption = SO_EXCLUSIVEADDRUSE;
#else
  constexpr int kOption = SO_REUSEADDR;
#endif
  setsockopt(socket, SOL_SOCKET, kOption, reinterpret_cast<const char*>(&yes), sizeof yes);
}

void route(httplib::Server& server, const Site& site) {
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    ask_for_plain_whole_body(request);
    Response verdict = site.screen(request_of(request));
    if (verdict.status < 400 && has_unbounded_body(request)) {
      verdict = {.status = 411, .body = "the request must be uncompressed and state its length\n"};
    }
    if (verdict.status < 400) return Handled::Unhandled;
    fill_in(response, std::move(verdict));
    return Handled::Handled;
  });
  const auto answer = [&](const httplib::Request& request, httplib::Response& response) {
    fill_in(response, site.answer(request_of(request)));
  };
  // Bounded, since matching recurses for each character.
  const std::string any_path = "/.{0,64}";
  server.Get(any_path, answer).Post(any_path, answer);
  server.set_error_handler(httplib::Server::HandlerWithResponse(refuse_and_close));
}

}  // namespace

int tare_http_serve(const Site& site) {
  httplib::Server server;
  server.new_task_queue = [] { return new httplib::ThreadPool(kConnections); };
  server.set_socket_options(allow_quick_restart)
      .set_tcp_nodelay(true)
      .set_keep_alive_max_count(std::numeric_limits<size_t>::max())
      .set_payload_max_length(site.most_body_bytes)
      .set_default_headers({site.headers.begin(), site.headers.end()});
  route(server, site);
  for (int port : site.ports) {
    if (port == 0) {
      port = server.bind_to_any_port(kLoopback);
      if (port < 0) continue;
    } else if (!server.bind_to_port(kLoopback, port)) {
      continue;
    }
    site.on_listening(port);
    server.listen_after_bind();
    break;
  }
#ifdef _WIN32
  return WSAGetLastError() == WSAEACCES ? EACCES : EADDRINUSE;
#else
  return errno;
#endif
}

}  // namespace tare::http
