// What `libtare_http.so` offers: a server on this computer's loopback address.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tare::http {

struct Request {
  std::string_view method;
  std::string_view path;
  // Every value of a header, in any case.
  std::function<std::vector<std::string>(const std::string& name)> header;
  std::function<std::string(const std::string& name)> parameter;  // empty if it is not given
  std::string_view body;
};

struct Response {
  int status = 200;  // from 400 up, the connection is closed afterwards
  std::string type = "text/plain; charset=utf-8";
  std::string body;  // a refusal without one is given the usual words
  // A server with one thread holds it back this long, since `answer` cannot wait there.
  std::chrono::milliseconds pause{};
};

// The functions are called on many threads at once, and must not throw.
struct Site {
  std::vector<int> ports;  // the first free one is taken; 0 is any
  size_t most_body_bytes = 0;
  std::map<std::string, std::string> headers;  // sent with every response
  // Sees each request before its body is read, and refuses it by giving a status from 400 up.
  std::function<Response(const Request&)> screen;
  std::function<Response(const Request&)> answer;
  // Called once, on the caller's thread, which is given whatever it throws.
  std::function<void(int port)> on_listening;
};

// The module's only symbol. Returns only if it cannot listen, with the system's error number.
extern "C" [[gnu::visibility("default")]] int tare_http_serve(const Site& site);

}  // namespace tare::http
